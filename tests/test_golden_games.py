"""Golden games: a seed gives the same game as it did in the release, for every preset and programmed player.

Running this file adds the digests of new presets and players to `golden.json`, and never changes one that is there.
"""

import hashlib
import json
import tempfile
from functools import partial
from pathlib import Path

import pytest

import scenarios
from controllers import DESIGNS

GOLDEN = Path(__file__).with_name("fixtures") / "golden.json"
EPISODES, SEED = 12, 2027
SHORT = {"world.ticks": 120, "evolution.population": 8, "evolution.brood": 4, "evolution.in_flight": 8}
WORLDS = {"arena": ("animals", "avatar"), "room": ("shooter",), "xpilot": ("ship",)}


def digest(data):
    return hashlib.sha256(data).hexdigest()[:12]


def facts_of(agent, **options):
    score = scenarios.score(agent, episodes=EPISODES, seed=SEED, workers=1, **options)
    return {name: digest(values.astype("<f8").tobytes()) for name, values in score.facts.items()}


def programmed(preset, role, settings):
    """A programmed player in one role. Any other role has the preset's champion."""
    rival = next((f"{preset}/{other}" for other in WORLDS[preset] if other != role), None)
    scenario = scenarios.load_scenario(preset, {f"roles.{role}.{key}": value for key, value in settings.items()})
    return facts_of(scenarios.Agent(scenario, role), against=rival)


def as_written(preset):
    """A preset in which nothing evolves."""
    scenario = scenarios.load_scenario(preset)
    return facts_of(scenarios.Agent(scenario, scenario.world.roles[0]))


def log_of(preset):
    with tempfile.TemporaryDirectory() as folder:
        run = scenarios.evolve(preset, Path(folder, "run"), seed=SEED, generations=2, settings=SHORT, workers=1)
        return {"log.csv": digest((run.path / "log.csv").read_bytes())}


def games():
    """Each game's name, and the function that plays it."""
    found = {f"champion {name}": partial(facts_of, name) for name in scenarios.bundled_agents() if "/" in name}
    for preset in scenarios.presets():
        evolves = scenarios.load_scenario(preset).evolving
        found[f"{'run' if evolves else 'preset'} {preset}"] = partial(log_of if evolves else as_written, preset)
    spec = scenarios.load_scenario("arena").world.spec_of("avatar")
    players = {name: {"controller": name} for name, design in DESIGNS.items() if not design().build(spec).genome}
    players["sidestep"] = {"controller": "scripted", "sidestep": True}
    for name, settings in players.items():
        for preset, roles in WORLDS.items():
            found |= {f"{name} as {role}": partial(programmed, preset, role, settings) for role in roles}
    return found


GAMES = games()


@pytest.mark.parametrize("name", GAMES)
def test_a_game_is_as_it_was(name):
    kept, played = json.loads(GOLDEN.read_bytes())[name], GAMES[name]()
    assert {fact: played[fact] for fact in kept} == kept


def test_no_game_has_been_dropped():
    assert json.loads(GOLDEN.read_bytes()).keys() == GAMES.keys()


def win_rate(player, against):
    """The mean over both sides of the arena. `player` is a preset's champions, or a programmed player."""
    rates = []
    for role in WORLDS["arena"]:
        agent = f"{player}/{role}"
        if player in DESIGNS:
            agent = scenarios.Agent(scenarios.load_scenario("arena", {f"roles.{role}.controller": player}), role)
        rates.append(scenarios.score(agent, against=against, episodes=500).headlines["win_rate"].mean())
    return sum(rates) / 2


@pytest.mark.parametrize(
    ("player", "against", "least"),
    [
        ("arena-steering", "hunter", 0.95),  # these two are the README's headline
        ("arena-steering", "veteran", 0.6),
        ("veteran", "hunter", 0.95),  # and these are the strength of its judges
        ("veteran", "sidestep", 0.95),
        ("hunter", "scripted", 0.95),
    ],
)
def test_a_player_is_as_strong_as_the_manual_says(player, against, least):
    assert win_rate(player, against) >= least


if __name__ == "__main__":
    kept = json.loads(GOLDEN.read_bytes()) if GOLDEN.exists() else {}
    kept |= {name: play() for name, play in GAMES.items() if name not in kept}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in sorted(kept.items()))
    GOLDEN.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
