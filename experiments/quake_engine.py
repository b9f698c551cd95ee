"""The room beside the real Quake II: do the same actions give the same game, and do champions keep their kills?"""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from kept import Experiment
from results import mean_of, print_table

import scenarios

sys.path.insert(0, str(Path(__file__).parents[1] / "examples" / "quake2"))

import fetching
from game_data import COLOURS
from play import as_module, frames, kills_in
from yamagi import HEIGHT, UNITS, Pose, Quake

PRESETS = ("room-quake", "room")
SCRIPTED_FRAMES = 200
HOME_EPISODES = 400
SEEDS_EACH = 1000  # set aside for each champion's episodes in the engine
PLACES = range(20, 320, 20)  # the columns at which the enemy's arrival is timed


class Twins(NamedTuple):
    """One script, played at home and then in the engine: those are each array's two rows."""

    paths: np.ndarray  # the shooter's x and y before each frame, in Quake's units
    columns: np.ndarray  # the middle of the enemy in each frame's picture, or NaN
    unlike: np.ndarray  # the share of each frame's pixels that differ


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=6, episodes=20)
    if not (engine := fetching.find()):
        raise SystemExit(f"This experiment needs Yamagi Quake II. {fetching.HOW_TO_GET}")
    episodes = experiment.options.episodes
    fewer = (episodes + 1) // 2
    print_agreement(engine, scripts=fewer)
    rows = [
        ["`room-quake`", *kills_row(engine, experiment, experiment.study("room-quake-paper")["cyclic"], episodes)],
        ["`room`", *kills_row(engine, experiment, experiment.runs("room"), fewer)],
    ]
    heading = ["Champions of", "Episodes each", "At home", "In the engine", "Kept", "Worst", "Blind"]
    print_table("Kills in an episode", heading, rows)


def play_twins(quake: Quake, seed: int, actions: np.ndarray) -> Twins:
    """Give both shooters the same actions, and both enemies the same whims. Nobody shoots."""
    home, rows = quake.scenario.start(seed, puppets=["shooter"]), []
    (shooter, enemy), whims = home.state.bodies, home.state.actions[1]
    with quake.episode(Pose.of(shooter), Pose.of(enemy)) as episode:
        for action in actions:
            pictures, place = (home.picture(0), episode.frame.pixels), (shooter.x, shooter.y)
            home.order(0, *action, 0)
            home.step()
            episode.step((*action, 0), (whims.forward, whims.strafe, whims.turn), Pose.of(enemy))
            places = place, episode.frame.shooter[:2]  # the server is a frame behind
            rows.append((places, [*map(enemy_column, pictures)], np.not_equal(*pictures).any(axis=-1).mean()))
    paths, columns, unlike = map(np.array, zip(*rows, strict=True))
    return Twins(UNITS * paths.swapaxes(0, 1), columns.T, unlike)


def enemy_column(pixels: np.ndarray) -> float:
    (columns,) = np.nonzero((pixels[HEIGHT // 2 + 1] == COLOURS["foe"]).all(axis=-1))
    return columns.mean() if len(columns) else np.nan


def walk(quake: Quake, seed: int) -> Twins:
    """The shooter walks and turns at random, and changes its mind twice a second."""
    choices = np.random.default_rng(seed).uniform((-1, -1, -5), (1, 1, 5), (SCRIPTED_FRAMES // 20, 3))
    return play_twins(quake, seed, choices.repeat(20, axis=0))


def delays(quake: Quake, seed: int) -> list[int]:
    """The shooter stands still. Whenever the engine shows the enemy pass a place: how much earlier our room did.

    Only an enemy that crosses a column or more a frame counts, since a slower one is at a place for several frames.
    """
    ours, theirs = play_twins(quake, seed, np.zeros((SCRIPTED_FRAMES, 3))).columns
    found = []
    for place in PLACES:
        for way in (1, -1):
            at_home = _passes(way * ours, way * place)
            for frame in _passes(way * theirs, way * place):
                if abs(theirs[frame + 1] - theirs[frame]) >= 1:
                    found.append(int(min(frame - at_home, key=abs, default=SCRIPTED_FRAMES)))
    return found


def _passes(columns: np.ndarray, place: float) -> np.ndarray:
    return np.flatnonzero((columns[:-1] < place) & (columns[1:] >= place))


def print_agreement(engine: Path, scripts: int) -> None:
    rows = []
    for preset in PRESETS:
        with Quake(engine, scenarios.load_scenario(preset)) as quake:
            walks = [walk(quake, seed) for seed in range(scripts)]
            late = np.array([delay for seed in range(scripts) for delay in delays(quake, seed)])
        gaps = [np.hypot(*np.subtract(*each.paths).T).max() for each in walks]
        timing = f"{np.median(late):.0f}; {(abs(late) <= 1).sum()} of {len(late)} within 1" if len(late) else ""
        unlike = np.median([each.unlike for each in walks])
        rows.append([f"`{preset}`", f"{np.median(gaps):.1f}; {max(gaps):.1f}", timing, f"{unlike:.2%}"])
    heading = ["Preset", "A path's widest gap: median; worst", "Frames later in the engine: median", "Pixels unlike"]
    print_table("The same scripts, at home and in the engine", heading, rows)


def kills_row(engine: Path, experiment: Experiment, runs: Iterable[scenarios.Run], episodes: int) -> list[object]:
    """Each champion plays at home, and in the engine: some episodes of its own, and the first again blindfolded."""
    home, away, blind = [], [], []
    for number, run in enumerate(runs):
        agent, seeds = run.champion(), range(SEEDS_EACH * number, SEEDS_EACH * number + episodes)
        exported = as_module(agent)
        with Quake(engine, agent.scenario) as quake:
            away.append(np.mean([kills_in(frames(quake, exported, seed)) for seed in seeds]))
            blind.append(kills_in(frames(quake, exported, seeds[0], blind=True)))
        home.append(
            scenarios.score(agent, episodes=HOME_EPISODES, workers=experiment.options.workers).summary()["kills"]
        )
        print(f"{run.path}: {home[-1]:.2f} at home, {away[-1]:.2f} in the engine, {blind[-1]} blind", file=sys.stderr)
    kept = np.divide(away, np.maximum(home, 1e-9))
    cells = mean_of(home, ".2f"), mean_of(away, ".2f"), mean_of(kept, ".1%"), f"{kept.min():.1%}"
    return [episodes, *cells, f"{np.mean(blind):.2f}"]


if __name__ == "__main__":
    main()
