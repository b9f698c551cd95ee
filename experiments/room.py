"""Is the room as hard as the paper's, and do cyclic programs learn it as the paper's did?"""

from statistics import mean

import numpy as np
from kept import Experiment, print_table

import scenarios
from gridvision.maths import angle_of, wrap
from scenarios.explaining.usage import instruction_use

STILL = {"world.enemy_speed": 0}


def random_fitness(count: int) -> float:
    """The mean fitness of random programs against a still enemy."""
    room, rng = scenarios.load_scenario("room", STILL), np.random.default_rng(0)
    genes = rng.uniform(-1, 1, (count, room.controllers["shooter"].genome.size))
    return scenarios.evaluate(room, genes, rng.integers(2**62, size=(count, 1))).mean()


def marksman_kills(seed: int) -> float:
    """The kills of a shooter who is told where the still enemy is, turns the short way, and walks up as it fires."""
    game = scenarios.load_scenario("room", STILL).start(seed, puppets=["shooter"])
    shooter, enemy = game.scene.bodies
    while not game.over:
        turn = wrap(angle_of(enemy.x - shooter.x, enemy.y - shooter.y) - shooter.heading)
        aimed = enemy.health > 0 and abs(turn) <= 10
        game.order(0, float(aimed), 0, turn, float(aimed and not game.scene.status.n_missiles))
        game.step()
    return game.facts["kills"][0]


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=6)
    episodes = experiment.options.episodes
    print(f"Random programs' mean fitness: {random_fitness(10 * episodes):.1f}")
    print(f"A perfect marksman's kills: {mean(map(marksman_kills, range(1 + episodes // 10))):.1f}")
    rows = []
    for number, run in enumerate(experiment.study("room-paper")["cyclic"], 1):
        log, champion = run.log(), run.champion()
        full = next((row["generation"] for row in log if row["enemy_speed"] == 1), "never")
        kills = [f"{experiment.score(champion, blind=blind)['kills']:.1f}" for blind in (False, True)]
        use = instruction_use(champion)
        rows.append(
            [number, f"{log[0]['mean']:.0f}", f"{log[-1]['mean']:.0f}", full, *kills, use.used, f"{use.weak_share:.0%}"]
        )
    heading = ["Run", "First mean", "Last mean", "Full speed at generation", "Kills", "Blind", "Instructions", "Weak"]
    print_table("Six runs of the cyclic controller", heading, rows)


if __name__ == "__main__":
    main()
