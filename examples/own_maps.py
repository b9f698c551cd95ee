"""Evolve on two maps, and score the champion on those and on two that it has never met."""

from pathlib import Path

import scenarios

maps = Path(__file__).with_name("maps")
known, unknown = [maps / "yard.txt", maps / "lanes.txt"], [maps / "posts.map", "pillars"]

settings = {"world.map": known, "evolution.population": 64, "evolution.shaping": False}
run = scenarios.evolve("room", seed=1, generations=30, settings=settings)

for name in known + unknown:
    score = scenarios.score(run.champion(), settings={"world.map": name}, episodes=100)
    print(f"{Path(name).name:10} {'known' if name in known else 'new':6} {score.summary()['kills']:.2f} kills")
