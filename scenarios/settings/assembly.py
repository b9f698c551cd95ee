"""Put a scenario's evolution together: its operators, its populations and its search."""

import inspect
import json
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from deap import tools

from evolution import Breeder, Plan, Search, operators
from evolution.opponents import OPPONENTS
from evolution.seeds import Stream, generator
from gridvision import Controller
from gridvision.blame import blame, where
from gridvision.errors import GridvisionError, SettingError, suggest
from gridvision.files import MAX_BYTES
from scenarios.settings.methods import OPERATORS, GenerationalMethod
from scenarios.settings.scenario import Scenario

MAX_POPULATION_BYTES = 4 * 2**30
MAX_BROODS = 10_000  # out at once
_SLOTS = {"selection": ("select", 2), "crossover": ("mate", 2), "mutation": ("mutate", 1)}  # and their arguments


def check_evolution(scenario: Scenario) -> None:
    """Refuse settings that are each fine alone, but not together."""
    method = scenario.evolution
    if method.shaping and scenario.world.difficulty is None:
        raise SettingError("evolution.shaping", f"the {scenario.world.kind} world has no difficulty to raise.")
    if method.order == "arrival":
        _check_arrival(scenario)
    for key in OPERATORS:
        if getattr(method, key) not in OPERATORS[key]:
            _outside_operator(scenario, key)
    _check_memory(scenario)


def check_evolvable(scenario: Scenario, name: str) -> None:
    """A run needs open genes. Its champion's file carries genes and maps, and must be small enough to be read."""
    if not scenario.evolving:
        raise GridvisionError(f"{name}: nothing evolves in it. Give a role a controller that has a genome.")
    genomes = [controller.genome for controller in scenario.controllers.values() if controller.genome]
    size = sum(genome.size * (24 if genome.kind == "reals" else len(str(genome.high)) + 3) for genome in genomes)
    size += sum(len(json.dumps(source.text)) for source in scenario.files.values())
    if size > MAX_BYTES - 2**16:  # the rest is for the settings
        raise GridvisionError(
            f"{name}: a champion's file would take {size / 2**20:.1f} MB, and the limit is "
            f"{MAX_BYTES // 2**20} MB. Use fewer or smaller maps, or fewer genes."
        )


def _check_memory(scenario: Scenario) -> None:
    """A whole population may be out being scored at once, and each brood carries its own rivals."""
    method, maps, controllers = scenario.evolution, len(scenario.stages), scenario.controllers
    broods = max(method.population, method.in_flight) // min(method.brood, method.in_flight)
    if broods > MAX_BROODS:
        raise SettingError(
            "evolution.brood",
            f"makes {broods:,} broods at once, over the limit of {MAX_BROODS:,}. Raise it, and in_flight with it.",
        )
    sizes = [genome.size * genome.dtype.itemsize for role in scenario.evolving if (genome := controllers[role].genome)]
    members, trials = method.peak + method.in_flight, method.trials * maps
    rivals = (broods + 1) * trials + 5 * method.hall_size if len(sizes) == 2 else 0
    evolving = sum(members * (4 * size + 300 * trials + 300) + rivals * size for size in sizes)
    playing = 8 * maps * len(scenario.world.sides()) * max(each.memory for each in controllers.values())
    for key, needed, cure in [
        ("evolution.population", evolving, "fewer members, trials or genes"),
        ("world", playing, "fewer bodies or maps, or controllers with less memory"),
    ]:
        if needed > MAX_POPULATION_BYTES:
            limit = MAX_POPULATION_BYTES // 2**30
            raise SettingError(key, f"would take {needed / 2**30:,.1f} GB, over the limit of {limit} GB. Use {cure}.")


def _check_arrival(scenario: Scenario) -> None:
    """Order of arrival gives up repeating, so it is refused where it gains nothing."""
    method = scenario.evolution
    if isinstance(method, GenerationalMethod):
        why = "a generational GA waits for every score in any case. Use the queue or the tournament"
    elif len(scenario.roles) == 1 and method.in_flight < 2 * method.brood:
        why = f"only one brood is out at a time. Raise evolution.in_flight to {2 * method.brood} or more"
    else:
        return
    raise SettingError("evolution.order", f'"arrival" cannot help, because {why}, or else "birth".')


def new_search(scenario: Scenario) -> Search:
    """Return the search for a scenario that has a seed. It has yet to `begin` or be restored."""
    method, seed = scenario.evolution, scenario.seed or 0
    species = [
        method.new_population(_breeder(scenario, scenario.controllers[role], generator(seed, Stream.BREEDING, index)))
        for index, role in enumerate(scenario.evolving)
    ]
    plan = Plan(
        trials=method.trials * len(scenario.stages),
        caution=method.caution,
        brood=method.brood,
        in_flight=method.in_flight,
        shaping_bar=method.shaping_bar if method.shaping else None,
        shaping_step=method.shaping_step,
    )
    return Search(species, plan, seed, OPPONENTS[method.opponents](method.hall_size))


def _breeder(scenario: Scenario, controller: Controller, rng: np.random.Generator) -> Breeder:
    method, genome = scenario.evolution, controller.genome
    assert genome
    breeder = Breeder(genome, rng, None if method.mutation_rate == "auto" else method.mutation_rate, method.jump_rate)
    sections = _blamed(controller.sections) if controller.sections else lambda genes: np.arange(len(genes))
    built_in = {
        "tournament": partial(tools.selTournament, tournsize=getattr(method, "tournament_size", 3)),
        "roulette": partial(operators.roulette, rng=rng),
        "random": tools.selRandom,
        "two-point": tools.cxTwoPoint,
        "uniform": partial(operators.cross_uniformly, rng=rng),
        "sections": partial(operators.cross_sections, sections=sections, rng=rng),
        "none": lambda one, other: (one,),
        "usual": breeder.toolbox.mutate,
    }
    for key, (slot, _) in _SLOTS.items():
        if (name := getattr(method, key)) in OPERATORS[key]:
            operator = built_in[name]
        else:
            outside = _outside_operator(scenario, key)
            operator = _blamed(outside if key == "selection" else operators.on_lists(outside, genome), outside.func)
        breeder.toolbox.register(slot, operator)
    return breeder


def _outside_operator(scenario: Scenario, key: str) -> partial[Any]:
    """Return one of DEAP's operators or the user's own, with its arguments from the settings."""
    value = getattr(scenario.evolution, key)
    arguments = dict(value) if isinstance(value, dict) else {"name": value}
    name = arguments.pop("name")
    if name.startswith("deap.tools:"):
        prefix = {"selection": "sel", "crossover": "cx", "mutation": "mut"}[key]
        known = {each: found for each, found in vars(tools).items() if each.startswith(prefix) and callable(found)}
        function = known.get(attribute := name.partition(":")[2])
        if function is None:
            raise SettingError(f"evolution.{key}", f"DEAP has no {key} {attribute!r}. {suggest(attribute, known)}")
    else:
        function = scenario.plugin(name)
    try:
        inspect.signature(function).bind(*range(_SLOTS[key][1]), **arguments)
    except (TypeError, ValueError) as error:
        raise SettingError(
            f"evolution.{key}", f'{name}: {error}. Give its arguments as {key} = {{ name = "{name}", ... }}.'
        ) from None
    return partial(function, **arguments)


def _blamed(function: Callable[..., Any], theirs: Callable[..., Any] | None = None) -> Callable[..., Any]:
    def guarded(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            raise blame(error, where(theirs or function)) from error

    return guarded
