"""Hold a world to the contract, by a few games of random players."""

from collections.abc import Callable
from typing import NoReturn

import numpy as np

from gridvision import Controller, Record, View, World, kernel, noise
from gridvision.engine.game import Game
from gridvision.engine.match import Match
from gridvision.errors import PluginError
from gridvision.jit.intrinsics import as_row
from gridvision.jit.kernels import plain
from gridvision.plugin_errors import where
from scenarios.checks.world_linter import WorldLinter
from scenarios.storage.loading import load_scenario

SEEDS = (1, 2, 3)
PLAIN_TICKS = 60  # of each game that is played in plain Python, which is slow
ROUNDING = 1e-9  # NumPy and numba may add and round in different orders
CURE = (
    "Keep whatever changes in world.state, not in globals, and draw random numbers from gridvision.uniform or integer."
)


@kernel
def flail(params: np.ndarray, memory: np.ndarray, view: View, action: Record) -> None:
    for slot in range(len(as_row(action))):
        as_row(action)[slot] = 2 * noise(view) - 1
    action.forward += 0.25
    action.turn, action.shoot = 90 * noise(view) - 45, noise(view) - 0.3


def check_world(candidate: World | type[World], name: str) -> str:
    match = load_scenario({"world": candidate}).match
    return "\n".join([f"{name}: a world that keeps the contract", *audit_world(match)])


def audit_world(match: Match) -> list[str]:
    """Describe a scenario's world. A breach is raised, with the line."""
    world, level = match.world, match.levels[0]
    owner, players = type(world), [Controller(flail)] * len(world.roles)
    game = Game(level, players)
    ticks = None if game.compiled else PLAIN_TICKS
    linter = WorldLinter(world, game.state)
    first = [_play(game, seed, ticks, linter.look) for seed in SEEDS]
    for seed, states in zip(SEEDS, first, strict=True):
        if not np.array_equal(_play(game, seed, ticks), states):
            _refuse(owner, "played a different game from the same seed.")
    outcomes = _outcomes(game, SEEDS if game.compiled else SEEDS[:1])
    facts = level.schema.name_facts(np.tile(outcomes, (2, 1)))  # an array of one would pass for a number
    for role in world.roles:
        match.fitness(facts, role)
        match.headlines(facts, role)
    speed = "plain Python, which @gridvision.compiled would speed up"
    if game.compiled:
        speed = "compiled, and the same in plain Python" + _compare_with_plain(match, players, first[0])
    return [
        *(_describe_role(match, role) for role in world.roles),
        *(_describe_npc(world, name) for name in world.npcs),
        f"kinds: {', '.join(world.kinds) or 'none of its own'}",
        *(f"{key}: {', '.join(names)}" for key in ("senses", "actions") if (names := world.declared(key))),
        f"facts: {', '.join(level.schema.fact_names)}",
        *linter.notes(),
        f"The world is {speed}. Its games repeat, its bodies stay on the map, and its facts and fitness are finite.",
    ]


def _play(game: Game, seed: int, ticks: int | None, look: Callable[[], None] = lambda: None) -> np.ndarray:
    """Return the bytes of the state on the first ticks and on the last."""
    game.begin([np.zeros(0)] * len(game.controllers), seed)
    states = [game.storage.heap.copy()]
    while not game.over and len(states) != ticks:
        look()
        game.step()
        states[PLAIN_TICKS:] = []
        states.append(game.storage.heap.copy())
    return np.array(states).view(np.uint64)


def _outcomes(game: Game, seeds: tuple[int, ...]) -> np.ndarray:
    roles = len(game.controllers)
    return game.play([np.zeros((1, 0))] * roles, np.zeros((len(seeds), roles)), np.array(seeds))


def _compare_with_plain(match: Match, players: list[Controller], compiled: np.ndarray) -> str:
    owner = type(match.world)
    game = Game(match.levels[0], players, plain_world=True)
    states = _play(game, SEEDS[0], PLAIN_TICKS)
    for tick, (one, other) in enumerate(zip(states, compiled, strict=False)):
        if not np.array_equal(one, other):
            with np.errstate(all="ignore"):
                near = (one == other) | np.isclose(one.view(float), other.view(float), ROUNDING, 0)
            if not near.all():
                _refuse(owner, f"played differently compiled and in plain Python, on tick {tick}.", tick)
            return " apart from rounding"
    return ""


def _describe_role(match: Match, role: str) -> str:
    spec, count, foes = match.spec(role), len(match.world.bodies_of(role)), match.world.foes_of(role)
    has = [f"{count} {'body' if count == 1 else 'bodies'}", f"{spec.n_rays} rays of {spec.radius:g} cells"]
    has += [words for words, so in {"a picture": spec.picture, "armed": spec.armed, "a goal": spec.goal}.items() if so]
    notes = [", ".join(has)]
    if spec.senses != tuple(match.world.declared("senses")):
        notes.append(f"it senses only {', '.join(spec.senses)}" if spec.senses else "it has none of the senses below")
    if spec.is_narrowed:
        notes.append(f"its only actions are {', '.join(spec.actions)}" if spec.actions else "it has no actions")
    return f"{role}: {'; '.join(notes)}" + (f"; against {' and '.join(foes)}" if foes else "")


def _describe_npc(world: World, name: str) -> str:
    count, teams = world.counts().get(name, 1), dict(zip((*world.roles, *world.npcs), world.role_teams(), strict=True))
    friends = [role for role in world.roles if teams[role] == teams[name]]
    seen = f"a friend to {' and '.join(friends)}" if friends else "a foe to every role"
    return f"{name}: {count} {'body' if count == 1 else 'bodies'} that the world moves; {seen}"


def _refuse(owner: type[World], breach: str, tick: int = 1) -> NoReturn:
    functions = [plain(owner.advance), plain(owner.reset)]
    drawing = [where(each, r"\brandom\.|\bglobal\b") for each in functions]
    place = next((found for found, each in zip(drawing, functions, strict=True) if found != where(each)), None)
    raise PluginError(f"{place or where(functions[tick == 0])}: {breach} {CURE}")
