"""A paragraph of methods, made from the settings and from the versions that the runs recorded."""

from collections.abc import Iterable, Iterator
from typing import Any

from evolution import Algorithm
from evolution.algorithms.ecology import Ecology
from evolution.algorithms.genetic import GeneticAlgorithm
from evolution.algorithms.operators import USUAL_RATES
from evolution.algorithms.protocol import AlgorithmSettings
from scenarios import Scenario
from scenarios.analysis.comparisons import POPULATION
from scenarios.analysis.findings import Condition, Findings
from scenarios.analysis.run_metrics import LATE
from scenarios.config.layers import dotted_items
from scenarios.studies.sweeps import as_written, level_of

SOFTWARE = {"python": "Python", "numpy": "NumPy", "numba": "numba", "deap": "DEAP", "scipy": "SciPy"}
GENES = {"integers": "integer genes", "reals": "real genes", "bits": "bits"}
OPPONENTS = {
    "last-champion": "the other roles' latest champions",
    "hall-of-fame": "champions drawn from a hall of fame of {}",
    "recent": "champions drawn from the latest {}",
    "nash": "champions drawn from the Nash mixture of a memory of {}",
}


def methods(findings: Findings) -> str:
    first = findings.conditions[0]
    sentences = [_software(findings), *_design(findings), *_game(first.scenario), *_search(first.scenario)]
    sentences += [_length(findings, first), _scoring(first), *_other_conditions(findings), *_separate_genomes(findings)]
    return " ".join([*sentences, _statistics(findings)])


def _software(findings: Findings) -> str:
    recorded = [each for _, run in findings.runs() if isinstance(each := run.run.manifest.get("software"), dict)]

    def versions(name: str) -> str:
        return " or ".join(dict.fromkeys(str(each[name]) for each in recorded if name in each))

    others = ", ".join(f"{title} {versions(name)}" for name, title in SOFTWARE.items() if versions(name))
    return f"Agents were evolved with gridvision {versions('gridvision')}".rstrip() + f"{_aside(others)}."


def _design(findings: Findings) -> Iterator[str]:
    if not findings.is_study:
        return
    conditions = findings.conditions
    runs = _span(len(each.runs) for each in conditions)
    yield f"The study had {_count(len(conditions), 'condition')}, with {runs} independent {_noun(runs, 'run')} of each."
    if len(conditions) == 1:
        return
    if factors := findings.sweep.factors:
        crossed = (f"{key} ({', '.join(map(as_written, levels))})" for key, levels in factors.items())
        yield f"It swept {_listed(crossed)}."
    yield f"The condition {conditions[0].name} was as follows."


def _other_conditions(findings: Findings) -> Iterator[str]:
    """How each differs from the first. A sweep's factors have said that already."""
    first, *others = findings.conditions
    usual = _settings(first.scenario)
    for condition in () if findings.sweep.factors else others:
        own = _settings(condition.scenario)
        changes = [f"{key} = {as_written(level_of(value))}" for key, value in own.items() if usual.get(key) != value]
        changes += [f"no {key}" for key in usual if key not in own]
        how = f"differed from {first.name} in having {_listed(changes)}" if changes else "had the same settings"
        yield f"The condition {condition.name} {how}."


def _separate_genomes(findings: Findings) -> Iterator[str]:
    for role in findings.roles:
        separate = [each for each in findings.with_role(role) if each.has_separate_genomes(role)]
        if any(not each.scenario.is_ecology for each in separate):
            yield (
                f"In training with separate genomes, each body of {role} was played by another member, drawn at "
                "random, and scored by its own facts."
            )
        if separate:
            yield f"Each champion of {role} was scored in a group of its own clones."
    if any(measure == POPULATION for _, measure in findings.measures):
        yield f"A population's fitness was its mean in training over the last {LATE} generations."


def _game(scenario: Scenario) -> Iterator[str]:
    world = scenario.world
    maps = f"the {_noun(len(world.map_names), 'map')} {_listed(world.map_names)}"
    rules = f"version {world.version} of its rules"
    limit = "generations" if scenario.is_ecology else "a time limit"
    yield f"The world was {world.kind} ({rules}), on {maps}, with {limit} of {world.ticks:,} ticks."
    if not scenario.is_ecology and any(_is_generator(name, scenario) for name in world.map_names):
        yield "Each generation played newly generated levels, and scores came from levels not used in training."
    for name, role in scenario.roles.items():
        bodies, genome = _count(len(world.bodies_of(name)), "body", "bodies"), scenario.controllers[name].genome
        evolves = genome and name in scenario.evolving
        how = f"evolved {genome.size:,} {GENES[genome.kind]}" if genome and evolves else "did not evolve"
        judged = f", and was judged by {role.fitness}" if role.fitness and evolves else ""
        yield f"The role {name} ({bodies}) had the {role.controller} controller, which {how}{judged}."


def _is_generator(name: str, scenario: Scenario) -> bool:
    """Told from the name, so that no code of a user's is run."""
    return name not in scenario.files and "#" not in name


def _search(scenario: Scenario) -> Iterator[str]:
    search, maps = scenario.evolution, len(scenario.world.map_names)
    own = ", ".join(f"{key} = {as_written(level_of(value))}" for key, value in _own_settings(scenario, search).items())
    if scenario.is_ecology:
        yield f"Evolution was an ecology{_aside(own)}: one game, in which only births and deaths selected."
        return
    yield f"The algorithm was {search.algorithm}, with a population of {search.population:,}{_aside(own)}."
    less = f", minus {search.caution:g} standard deviations" * bool(search.caution)
    played = _count(search.trials, "episode") + " on each map" * (maps > 1)
    yield f"An individual's fitness was its {'mean over' if search.trials * maps > 1 else 'score in'} {played}{less}."
    if len(scenario.evolving) > 1:
        rivalry = f", and lost {search.rivalry:g} of their mean fitness" * bool(search.rivalry)
        yield f"Each role played its games with {OPPONENTS[search.opponents].format(search.hall_size)}{rivalry}."
    if search.shaping:
        yield (
            f"The difficulty began at 0, and rose by {search.shaping_step:g} of the whole after each generation whose "
            f"mean fitness reached {search.shaping_bar:g}."
        )


def _own_settings(scenario: Scenario, search: Algorithm) -> dict[str, Any]:
    """Those that not every algorithm has, with `auto` worked out."""
    own = search.model_dump(mode="json", exclude=set(AlgorithmSettings.model_fields))
    if isinstance(search, GeneticAlgorithm | Ecology) and search.mutation_rate == "auto":
        kinds = [genome.kind for role in scenario.evolving if (genome := scenario.controllers[role].genome)]
        own["mutation_rate"] = " and ".join(f"{USUAL_RATES[kind]:g} for {kind}" for kind in dict.fromkeys(kinds))
    return own


def _length(findings: Findings, condition: Condition) -> str:
    ends = [run.log[-1] for run in condition.runs]
    generations, episodes = (_span(end[name] for end in ends) for name in ("generation", "episodes"))
    who = "Each run" if findings.is_study else f"The run, with seed {condition.scenario.seed},"
    start = "given genomes" if condition.runs[0].run.manifest.get("founded") else "random genomes"
    if condition.scenario.is_ecology:
        return f"{who} began from {start}, and lasted until generation {generations}."
    return f"{who} bred {generations} {_noun(generations, 'generation')} from {start}, and played {episodes} episodes."


def _scoring(condition: Condition) -> str:
    episodes = _span(len(score.seeds) for run in condition.runs for score in run.scores.values())
    had_playoff = condition.runs[0].run.result and not condition.scenario.is_ecology
    picked = "picked by a play-off" if had_playoff else "taken from the last generation"
    rivals = ", with a scripted player in place of each other evolving role" * condition.coevolves
    hardest = " at full difficulty" * bool(condition.scenario.world.difficulty)
    return f"Each champion was {picked}, and scored{hardest} on {episodes} episodes not used in training{rivals}."


def _statistics(findings: Findings) -> str:
    if not findings.comparisons:
        unit = "runs" if len(findings.conditions[0].runs) > 1 else "episodes"
        return f"A mean's interval is Student's 95% interval over {unit}."
    control = f" Conditions were compared with {findings.control} only." * (findings.control is not None)
    return (
        "Intervals are 95%, with the run as the unit: Student's for a mean and Welch's for a difference. The "
        f"{_count(len(findings.comparisons), 'test')} had Holm's correction, weighted so that final fitness kept half "
        f"of the 5%.{control}"
    )


def _settings(scenario: Scenario) -> dict[str, Any]:
    return dict(dotted_items({name: scenario.table()[name] for name in ("world", "roles", "evolution")}))


def _aside(text: str) -> str:
    return f" ({text})" if text else ""


def _span(counts: Iterable[int]) -> str:
    ordered = sorted(counts)
    return " to ".join(f"{count:,}" for count in dict.fromkeys((ordered[0], ordered[-1])))


def _count(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {_noun(count, one, many)}"


def _noun(count: object, one: str, many: str = "") -> str:
    return one if str(count) == "1" else many or f"{one}s"


def _listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
