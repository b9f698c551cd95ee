"""Whether a scenario can evolve: settings that are each fine alone may not be so together."""

import json

import numpy as np

from evolution import Algorithm
from gridvision.errors import GridvisionError, PluginError, SettingError, brief, suggest
from gridvision.files import MAX_BYTES
from gridvision.plugin_errors import where_declared
from gridvision.world import BEHAVIOUR_FACTS
from scenarios.config.operators import check_operators
from scenarios.config.scenario import Scenario
from scenarios.plugins.sources import unbundled

MAX_POPULATION_BYTES = 4 * 2**30
MAX_BATCHES = 10_000  # out at once


def check_evolution(scenario: Scenario) -> None:
    algorithm = scenario.evolution
    if algorithm.shaping and scenario.world.difficulty is None:
        raise SettingError("evolution.shaping", f"the {scenario.world.kind} world has no difficulty to raise.")
    if algorithm.order == "arrival":
        _check_arrival(scenario)
    if algorithm.opponents == "nash" and len(scenario.evolving) > 2:
        raise SettingError("evolution.opponents", 'nash is for two evolving roles. Use "hall-of-fame".')
    if scenario.is_ecology:
        _check_ecology(scenario)
        return
    for name in ("ask", "tell"):
        if getattr(type(algorithm), name) is getattr(Algorithm, name):
            raise PluginError(f"{where_declared(type(algorithm), name)}: an algorithm needs a method called {name}.")
    for role in scenario.evolving:
        if (genome := scenario.controllers[role].genome) and genome.kind not in algorithm.genome_kinds:
            kinds = " or ".join(algorithm.genome_kinds)
            raise SettingError(
                "evolution.algorithm", f"{algorithm.algorithm} evolves {kinds}, but {role} has {genome}."
            )
        if scenario.group_size(role) > algorithm.population:
            raise SettingError(
                f"roles.{role}.genomes",
                f'"separate" needs a member for each of {scenario.group_size(role)} bodies, but evolution.population '
                f"is {algorithm.population}.",
            )
    check_operators(scenario)
    _check_needs(scenario)
    _check_memory(scenario)


def check_evolvable(scenario: Scenario, name: str) -> None:
    """A run needs open genes. Its champion's file carries genes and maps, and must be small enough to be read."""
    if not scenario.evolving:
        raise GridvisionError(f"{name}: nothing evolves in it. Give a role a controller that has a genome.")
    if scenario.is_ecology:
        _check_one_game(scenario, name)
    genomes = [controller.genome for controller in scenario.controllers.values() if controller.genome]
    size = sum(genome.size * (24 if genome.kind == "reals" else len(str(genome.high)) + 3) for genome in genomes)
    size += sum(len(json.dumps(item)) for item in unbundled(scenario.files).items())
    if size > MAX_BYTES - 2**16:  # the rest is for the settings
        raise GridvisionError(
            f"{name}: a champion's file would take {size / 2**20:.1f} MB, and the limit is "
            f"{MAX_BYTES // 2**20} MB. Use fewer or smaller maps, or fewer genes."
        )


def _check_one_game(scenario: Scenario, name: str) -> None:
    """These are no faults in the game of an agent, which may be scored on any maps and in any world."""
    world = scenario.world
    if "world" not in scenario.references:
        problem = (
            f"evolution.algorithm: an ecology needs a world that calls gridvision.breed, and {world.kind} does not"
        )
    elif len(world.map_names) > 1:
        problem = "world.map: an ecology is one game, so it has one map"
    elif world.behaviour:
        problem = "world.behaviour: is counted per episode, and an ecology has none. Set it for `score` instead"
    else:
        return
    raise GridvisionError(f"{name}: {problem}.")


def _check_ecology(scenario: Scenario) -> None:
    """Each body has its genes and their params, and both are copied to be saved."""
    genomes = {role: genome for role in scenario.evolving if (genome := scenario.controllers[role].genome)}
    needed = sum(len(scenario.world.bodies_of(role)) * 48 * genome.size for role, genome in genomes.items())
    _check_sizes([("world", needed, "fewer bodies or genes"), _memory_of_bodies(scenario)])


def _check_needs(scenario: Scenario) -> None:
    """The names of a world's headlines are known only by asking for them, so it is shown facts that are all 1."""
    for key, names in scenario.evolution.needs.items():
        for role in scenario.evolving:
            known = scenario.match.facts_of(dict.fromkeys(scenario.levels.schema.fact_names, np.ones(1)), role)
            if unknown := [name for name in names if name not in known]:
                own = [name for name in (*known, *BEHAVIOUR_FACTS) if not name.startswith(scenario.world.roles)]
                hint = suggest(unknown[0], dict.fromkeys(own))
                raise SettingError(f"evolution.{key}", f"{brief(unknown[0])} is not a fact of this world. {hint}")


def _check_memory(scenario: Scenario) -> None:
    """A whole population may be out being scored at once, and each batch carries its own rivals."""
    algorithm, maps, controllers = scenario.evolution, len(scenario.levels), scenario.controllers
    batches = max(algorithm.population, algorithm.in_flight) // min(algorithm.brood, algorithm.in_flight)
    if batches > MAX_BATCHES:
        raise SettingError(
            "evolution.brood",
            f"makes {batches:,} batches at once, over the limit of {MAX_BATCHES:,}. Raise it, and in_flight with it.",
        )
    sizes = [genome.size * genome.dtype.itemsize for role in scenario.evolving if (genome := controllers[role].genome)]
    members, trials = algorithm.peak + algorithm.in_flight, algorithm.trials * maps
    rivals = (batches + 1) * trials + 5 * algorithm.hall_size if len(sizes) > 1 else 0
    evolving = sum(members * (4 * size + 300 * trials + 300) + rivals * size for size in sizes)
    _check_sizes([("evolution.population", evolving, "fewer members, trials or genes"), _memory_of_bodies(scenario)])


def _memory_of_bodies(scenario: Scenario) -> tuple[str, int, str]:
    most = max(each.memory for each in scenario.controllers.values())
    needed = 8 * len(scenario.levels) * len(scenario.world.body_roles()) * most
    return "world", needed, "fewer bodies or maps, or controllers with less memory"


def _check_sizes(sizes: list[tuple[str, int, str]]) -> None:
    for key, needed, cure in sizes:
        if needed > MAX_POPULATION_BYTES:
            limit = MAX_POPULATION_BYTES // 2**30
            raise SettingError(key, f"would take {needed / 2**30:,.1f} GB, over the limit of {limit} GB. Use {cure}.")


def _check_arrival(scenario: Scenario) -> None:
    """Order of arrival gives up repeating, so it is refused where it gains nothing."""
    algorithm = scenario.evolution
    if algorithm.waits_for_all:
        why = f"the {algorithm.algorithm} algorithm waits for every score in any case. Use the queue or the tournament"
    elif len(scenario.roles) == 1 and algorithm.in_flight < 2 * algorithm.brood:
        why = f"only one batch is out at a time. Raise evolution.in_flight to {2 * algorithm.brood} or more"
    else:
        return
    raise SettingError("evolution.order", f'"arrival" cannot help, because {why}, or else "birth".')
