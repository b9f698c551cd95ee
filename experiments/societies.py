"""Measure the two examples of docs/societies.md: signalling among kin and strangers, and the meadow's ecology.

All of it runs on one core, and time is the processor's. With no --seed, one is drawn.
"""

import argparse
import gc
import math
import re
import secrets
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from results import difference, mean_of, print_table

import scenarios
from scenarios.analysis.run_metrics import population_fitness
from scenarios.play.jobs import Job
from scenarios.play.lineups import lineup
from scenarios.play.scoring import fresh_seeds
from scenarios.runs.ecosystem import Ecosystem

EXAMPLES = Path(__file__).parents[1] / "examples"
CELLS_EACH = 46  # of ground for each body, as in the example


def main(arguments: list[str] | None = None) -> None:
    parts = {each.__name__: each for each in (signals, meadow, predators, speed, memory, yardstick)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/societies"), help="a new folder")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--runs", type=int, default=10, help="of each condition")
    parser.add_argument("--generations", type=int, help="in place of each example's own")
    parser.add_argument("--bodies", type=int, default=1000, help="in the smaller meadow that is timed")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args(arguments)
    options.settings = {} if options.generations is None else {"evolution.generations": options.generations}
    options.out.mkdir(parents=True, exist_ok=True)
    print(f"Seed {options.seed}")
    for name in options.parts:
        parts[name](options)


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def late(run: scenarios.Run, role: str) -> float:
    return population_fitness(run.log(), role)


def yardstick(options: argparse.Namespace) -> None:
    evolve = partial(scenarios.evolve, "arena-steering", seed=options.seed, settings=options.settings, workers=1)
    print(f"\n`evolve arena-steering` takes {timed(partial(evolve, options.out / 'yardstick'))[1]:.0f} s.")


def signals(options: argparse.Namespace) -> None:
    text = (EXAMPLES / "signals-study.toml").read_text(encoding="utf-8")
    file = options.out / "signals-study.toml"
    text = text.replace('"signals.toml"', repr((EXAMPLES / "signals.toml").as_posix()))
    file.write_text(re.sub(r"(?m)^seed = .*", f"seed = {options.seed}", text), encoding="utf-8")
    scenarios.trust(file)
    size = {"replicates": options.runs, "settings": options.settings, "workers": 1}
    study, seconds = timed(partial(scenarios.study, file, options.out / "signals", **size))
    runs = {name: [each.run for each in study.replicates() if each.condition == name] for name in study.conditions}
    measures = {"The population": partial(late, role="robots"), "Its champion, cloned": champions_score}
    rows = []
    for title, measure in measures.items():
        for name in ("kin", "unrelated"):
            lit, dark = ([measure(run) for run in runs[each]] for each in (name, f"{name}-without-lamps"))
            cells = (f"{np.mean(each):.3f} ({min(each):.3f} to {max(each):.3f})" for each in (lit, dark))
            rows.append([title, name, *cells, difference(lit, dark, ".3f")])
    heading = ["Score a tick of", "Robots", "With lamps: mean (range)", "Without", "Difference (95% interval)"]
    print_table(f"Signals, which took {seconds:.0f} s", heading, rows)
    rows = [lamps_cut(name, runs[name]) for name in ("kin", "unrelated")]
    print_table("Champions that evolved with lamps", ["Robots", "Lamps cut", "Share lost", "Least lost"], rows)


def champions_score(run: scenarios.Run) -> float:
    return run.result["scores"]["robots"]["fitness"]


def lamps_cut(name: str, runs: list[scenarios.Run]) -> list[object]:
    lit, cut = (
        np.array([scenarios.score(run.champion(), settings={"world.lamps": on}, workers=1).fitness for run in runs])
        for on in (True, False)
    )
    lost = 1 - cut / lit
    return [name, f"{lit.mean():.3f} to {cut.mean():.3f}", mean_of(lost, ".0%", -np.inf), f"{lost.min():.0%}"]


def ecology(options: argparse.Namespace, name: str, folder: str, number: int, **evolution: Any) -> scenarios.Run:
    settings = options.settings | {f"evolution.{key}": value for key, value in evolution.items()}
    out, seed = options.out / f"{folder}-{number + 1}", options.seed + number
    return scenarios.evolve(EXAMPLES / f"{name}.toml", out, seed=seed, settings=settings, workers=1)


def meadow(options: argparse.Namespace) -> None:
    rows = []
    for number in range(options.runs):
        run, seconds = timed(partial(ecology, options, "meadow", "meadow", number))
        control = ecology(options, "meadow", "control", number, heredity=False, lineage=False)
        first, last, random = run.log()[0]["mean"], late(run, "grazers"), late(control, "grazers")
        rows.append([first, last, random, last / first, last / random, seconds])
    figures = np.array(rows)
    summaries = {"Mean": figures.mean(axis=0), "Lowest": figures.min(axis=0), "Highest": figures.max(axis=0)}
    heading = ["", "Founders", "At the end", "With no heredity", "Times the founders", "Times the control", "Seconds"]
    table = [[name, *(f"{each:.1f}" for each in row)] for name, row in summaries.items()]
    print_table(f"The meadow: meals in 1,000 ticks, over {options.runs} runs", heading, table)


def predators(options: argparse.Namespace) -> None:
    runs = [ecology(options, "meadow-predators", "predators", number, lineage=False) for number in range(options.runs)]
    rows = []
    for index, role in enumerate(runs[0].roles):
        alive, first = [run.result["alive"][role] for run in runs], [run.log()[index]["mean"] for run in runs]
        meals = (f"{np.mean(each):.1f}" for each in (first, [late(run, role) for run in runs]))
        rows.append([role, f"{min(alive)} to {max(alive)}", *meals])
    title = f"Both were alive at the end of {sum(not run.extinctions() for run in runs)} of {len(runs)} runs"
    print_table(title, ["Role", "Alive at the end", "Founders' meals in 1,000 ticks", "At the end"], rows)


def speed(options: argparse.Namespace, rounds: int = 3) -> None:
    """The arena and two meadows take turns. The meadows' figures include births, measuring and copying the state."""
    small, large = (full_meadow(options, bodies) for bodies in (options.bodies, 10 * options.bodies))
    match = lineup("arena").match
    job = Job(match, fresh_seeds(match, 0, options.bodies))
    timers = [lambda: match.facts(job.run())["steps"].sum(), partial(steps_in, small, 4), partial(steps_in, large, 1)]
    for timer in timers:
        timer()
    rates = np.array([[np.divide(*timed(timer)) for timer in timers] for _ in range(rounds)])
    arena, one, ten = np.median(rates, axis=0)
    alive = [each.play_generation(lambda: None).census[0].alive for each in (small, large)]
    share, cost = (median(rates[:, 1] / rates[:, other]) for other in (0, 2))
    rows = [
        ["`arena`", f"{arena:,.0f}", ""],
        [f"The meadow, {alive[0]:,} alive", f"{one:,.0f}", f"{share:.2f} of the arena's"],
        [
            f"The meadow, {alive[1]:,} alive",
            f"{ten:,.0f}",
            f"a step costs {cost:.2f} times",
        ],
    ]
    print_table("Speed", ["", "Steps a second", "Ratio"], rows)


def full_meadow(options: argparse.Namespace, bodies: int) -> Ecosystem:
    """An open square with the example's densities, whose founders are the bodies of one that has evolved a while."""
    side, file = round(math.sqrt(CELLS_EACH * bodies)), options.out / f"field-{bodies}.txt"
    file.write_text("\n".join(["#" * (side + 2), *["#" + "." * side + "#"] * side, "#" * (side + 2)]), encoding="utf-8")
    usual = {"seed": options.seed, "evolution.lineage": False}
    source = Ecosystem(scenarios.load_scenario(EXAMPLES / "meadow.toml", usual))
    source.begin()
    steps_in(source, 30 if options.generations is None else 1)
    size = {"world.map": str(file), "world.plants": bodies, "world.roles.grazers.count": bodies}
    ecosystem = Ecosystem(scenarios.load_scenario(EXAMPLES / "meadow.toml", usual | size))
    ecosystem.begin(source.ranked)
    return ecosystem


def steps_in(ecosystem: Ecosystem, generations: int) -> float:
    steps = 0.0
    for _ in range(generations):
        ecosystem.play_generation(lambda: None)
        steps += ecosystem.game.facts["steps"][0]
    return steps


def memory(options: argparse.Namespace) -> None:
    """What Python and NumPy hold, in a run that keeps its lineage. Kernels allocate nothing."""
    held: list[int] = []

    def note(progress: scenarios.Progress) -> None:
        if progress.generation.number % 10 == 0:
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    settings = {"evolution.generations": 400} | options.settings
    scenarios.evolve(EXAMPLES / "meadow.toml", options.out / "memory", settings=settings, workers=1, progress=note)
    tracemalloc.stop()
    peaks = [f"{max(quarter, default=0) / 2**20:.1f}" for quarter in np.array_split(held, 4)]
    print(f"\nThe most memory held in each quarter of a run, in MB: {', '.join(peaks)}")


if __name__ == "__main__":
    main()
