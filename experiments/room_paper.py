"""Parker and Bryant's paper: is the room as hard as theirs, and is it learnt as theirs was?"""

from itertools import pairwise

import numpy as np
from kept import Experiment
from results import curves, difference, draw_mean, mean_of, print_table

import scenarios
import viewer
from gridvision.physics.maths import angle_of, wrap
from scenarios.behaviour.usage import instruction_use
from viewer.figures.style import COLOURS, new_figure, save_figure

STILL = {"world.enemy_speed": 0}
RIVALS, OPEN = ("cyclic", "graduated", "uniform"), ("cyclic", "colour", "sections", "pillars")
SAMPLED = 5  # the last generations whose champions' instructions are counted, over a game each

Study = dict[str, list[scenarios.Run]]


def main(arguments: list[str] | None = None) -> None:
    experiment = Experiment(__doc__, arguments, runs=6)
    study = experiment.study("room-quake-paper")
    print_comparison(experiment, "room-quake", study)
    draw_learning(experiment, "room-quake-rivals", study, tuple(study))
    study = experiment.study("room-paper")
    print_comparison(experiment, "room", study)
    print_instructions(study)
    for name, conditions in (("room-rivals", RIVALS), ("room-open-questions", OPEN)):
        draw_learning(experiment, name, study, conditions)
    viewer.course(study["cyclic"][0].champion(), experiment.figure("room-course"))


def print_comparison(experiment: Experiment, preset: str, study: Study) -> None:
    episodes = experiment.options.episodes
    marksman = (marksman_kills(preset, seed) for seed in range(2 + episodes // 10))
    print(f"\nIn `{preset}`\n")
    print(f"Random programs' mean fitness: {mean_of(random_fitness(preset, 10 * episodes), '.0f')}")
    print(f"A perfect marksman's kills: {mean_of(marksman, '.1f')}")
    print_learning(study)
    print_champions(experiment, study)


def random_fitness(preset: str, count: int) -> np.ndarray:
    """The fitness of random programs against a still enemy."""
    room, rng = scenarios.load_scenario(preset, STILL), np.random.default_rng(0)
    genes = rng.uniform(-1, 1, (count, room.controllers["shooter"].genome.size))
    return scenarios.evaluate(room, genes, rng.integers(2**62, size=(count, 1))).ravel()


def marksman_kills(preset: str, seed: int) -> float:
    """The kills of a shooter who is told where the still enemy is, turns the short way, and walks up as it fires."""
    game = scenarios.load_scenario(preset, STILL).start(seed, puppets=["shooter"])
    shooter, enemy = game.state.bodies
    while not game.over:
        turn = wrap(angle_of(enemy.x - shooter.x, enemy.y - shooter.y) - shooter.heading)
        aimed = enemy.health > 0 and abs(turn) <= 10
        game.order(0, float(aimed), 0, turn, float(aimed and not game.state.status.n_missiles))
        game.step()
    return game.facts["kills"][0]


def learning(runs: list[scenarios.Run]) -> dict[str, np.ndarray]:
    """The curves of the paper's Figures 5 and 9 to 11."""
    fitness, speed = curves(runs, "mean"), curves(runs, "enemy_speed")
    return {"Mean fitness": fitness, "The enemy's speed": speed, "Fitness × (1 + speed)": fitness * (1 + speed)}


def print_learning(study: Study) -> None:
    rows = []
    for condition, runs in study.items():
        fitness, speed, combined = learning(runs).values()
        full = [np.argmax(run == 1) for run in speed if run[-1] == 1]
        when = f"{len(full)} of {len(runs)}" + (f", at {min(full)} to {max(full)}" if full else "")
        means = f"{fitness[:, 0].mean():.0f}", mean_of(fitness[:, -1], ",.0f"), f"{fitness[:, -1].min():,.0f}"
        ends = mean_of(speed[:, -1], ".0%", most=1), mean_of(combined[:, -1], ",.0f")
        rows.append([f"`{condition}`", *means, *ends, when])
    heading = ["First mean", "Last mean", "Worst run's", "Enemy's speed", "Fitness × (1 + speed)", "Reach full speed"]
    print_table("The populations", ["Condition", *heading], rows)
    for one, other in pairwise(RIVALS):
        ends = [learning(study[condition])["Fitness × (1 + speed)"][:, -1] for condition in (one, other)]
        print(f"\nFitness × (1 + speed), {one} less {other}: {difference(*ends, ',.0f')}")


def print_champions(experiment: Experiment, study: Study) -> None:
    def kills(runs: list[scenarios.Run], blind: bool = False) -> list[float]:
        return [experiment.score(run.champion(), blind=blind)["kills"] for run in runs]

    seeing = {condition: kills(runs) for condition, runs in study.items()}
    rows = []
    for condition, runs in study.items():
        gap = "" if condition == "cyclic" else difference(seeing[condition], seeing["cyclic"], ".1f")
        rows.append([f"`{condition}`", mean_of(seeing[condition], ".1f"), gap, mean_of(kills(runs, True), ".1f")])
    print_table("The champions, at full speed", ["Condition", "Kills", "Less `cyclic`", "Blind"], rows)
    print(f"\nGraduated less uniform: {difference(seeing['graduated'], seeing['uniform'], '.1f')}")


def print_instructions(study: Study) -> None:
    rows = []
    for condition in OPEN:
        uses = [
            [instruction_use(run.champion(generation=max(run.generation - ago, 0)), 1, ago) for ago in range(SAMPLED)]
            for run in study[condition]
        ]
        used, weak = (
            np.array([[getattr(use, name) for use in run] for run in uses]) for name in ("used", "weak_share")
        )
        rows.append(
            [f"`{condition}`", mean_of(used.mean(axis=1), ".0f"), used.max(), mean_of(weak.mean(axis=1), ".1%")]
        )
    print_table("Instructions", ["Condition", "Used in a game, of 91", "At most", "Weak actions"], rows)


def draw_learning(experiment: Experiment, name: str, study: Study, conditions: tuple[str, ...]) -> None:
    figure = new_figure(9.6, 3.4, 1, 3)
    for condition in conditions:
        for axes, (title, values) in zip(figure.axes, learning(study[condition]).items(), strict=True):
            draw_mean(axes, values, label=condition, color=COLOURS[list(study).index(condition)])
            axes.set_title(title)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(conditions), frameon=False)
    save_figure(figure, experiment.figure(name))


if __name__ == "__main__":
    main()
