"""What an agent saw and did at each decision of some games, and which of the things in sight it heeded.

A decision heeds a kind of thing if hiding that kind changes its action. This is tried with the other kinds in sight,
and again with them hidden, since a thing may matter only by being in front of another.
Directions are complex numbers: 1 is straight ahead as the decision began, and 1j is to the right.
"""

from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from gridvision import NOBODY, Kind, Spec, WorldState
from gridvision.engine.game import Game
from gridvision.engine.match import Match
from gridvision.jit.records import field_names
from gridvision.senses import retina
from scenarios.behaviour.path_shapes import path_shapes
from scenarios.behaviour.searching import Search, place_map_of
from scenarios.behaviour.usage import EPISODES

MOST_BODIES, MOST_TICKS = 8, 600  # that are watched in a game
MOST_STEPS, MOST_PLAIN_STEPS = 20_000, 1400  # bodies × ticks in a game, compiled or not
STRETCH = 20  # ticks over which a body's headway is measured
AS_NEAR = 0.25  # cells within which rays are taken to end on the same thing

Result = TypeVar("Result")
Task = Generator[None, None, Result]  # work that can be put down after any tick, as a window needs


def finish(task: Task[Result]) -> Result:
    while True:
        try:
            next(task)
        except StopIteration as end:
            return end.value


@dataclass(frozen=True)
class Sightings:
    """One kind of thing, at each decision."""

    distance: np.ndarray  # of the nearest; infinite if none is in sight
    direction: np.ndarray  # of the nearest
    off_aim: np.ndarray  # degrees from the heading that was chosen, to whichever lies closest to it
    off_course: np.ndarray  # the same, from the way that the body went
    off_unseen: np.ndarray  # the same, from the way that it would have pushed with the kind hidden; NaN if no way
    heeded: np.ndarray
    pull: np.ndarray  # how much harder it pushes toward the nearest than it would with the kind hidden


@dataclass(frozen=True)
class Decisions:
    """Each array has a value for each decision."""

    spec: Spec
    turn: np.ndarray  # degrees
    aim: np.ndarray  # the heading after that turn
    course: np.ndarray  # its push; or if it coasts, its velocity as a share of a brisk one
    headway: np.ndarray  # how far it has come of late, as a share of what a brisk pace would give
    at_wall: np.ndarray  # these three are as `path_shapes` gives them
    along_wall: np.ndarray
    pacing: np.ndarray
    ready: np.ndarray
    shot: np.ndarray
    sightings: Mapping[int, Sightings]  # by kind. Where there is a goal, that is the foe
    parts: Mapping[str, np.ndarray]  # whether each part of the genome decided the action
    senses: Mapping[str, np.ndarray]  # these two are those that the world has added
    own_actions: Mapping[str, np.ndarray]
    off_route: np.ndarray  # degrees from its route to its push or its velocity, whichever is nearer; NaN with no route
    searches: Sequence[Search]  # one for each game, if it has such a memory

    def __len__(self) -> int:
        return len(self.turn)

    @property
    def needs_a_foe(self) -> bool:
        """Whether its weapon works only with a foe in sight."""
        return bool(self.spec.motion and self.spec.motion.reaction)


def observe(match: Match, role: str) -> Task[Decisions | None]:
    """Watch a role in the games of the first few seeds. None if it never thinks."""
    spec, notation, size = match.spec(role), match.notation(role), match.seats[role].controller.memory
    watched, notes = np.array(match.world.bodies_of(role)[:MOST_BODIES]), defaultdict(list)
    searches = list[Search]()
    for seed in range(EPISODES):
        game = match.start(seed)
        searches += [Search(game)] * (place_map_of(game, int(watched[0])) is not None)
        search = searches[-1] if searches and searches[-1].game is game else None
        bodies, places, thinkers = game.state.bodies, list[np.ndarray](), []
        ticks = min(MOST_TICKS, (MOST_STEPS if game.compiled else MOST_PLAIN_STEPS) / len(bodies))
        while not game.over and len(places) < ticks:
            places.append(bodies["x"] + 1j * bodies["y"])
            thinkers.append((bodies["thinks"] & ~sleepers(game.state))[watched])
            if len(thinking := watched[thinkers[-1]]):
                goal = int(game.state.status["goal"])
                noted = _think(game, thinking, spec.n_kinds) | {
                    "senses": game.state.senses[thinking],
                    "own_actions": game.state.actions[thinking],
                    "route": np.array([search.note(body) if search else 0j for body in thinking.tolist()]),
                    "memory": game.memory[thinking, :size],
                    "headway": np.abs(places[-1] - places[-min(STRETCH, len(places))])[thinking],
                    "goal": places[-1][goal] - places[-1][thinking] if goal != NOBODY else 0j * thinking,
                }
                for name, values in noted.items():
                    notes[name].append(values)
            else:
                game.step(advance=False)
            game.step(think=False)
            yield
        if np.any(thinkers):
            for name, flags in path_shapes(np.array(places)[:, watched], game.level.map.walls, spec.speed).items():
                notes[name].append(flags[np.array(thinkers)])
    if not notes:
        return None
    columns = {name: np.concatenate(values) for name, values in notes.items()}
    genes = match.seats[role].genes
    parts = notation.deciding(genes, columns["memory"]) if notation and genes is not None else {}
    return _tabulate(spec, columns, parts, searches)


def _think(game: Game, thinking: np.ndarray, n_kinds: int) -> dict[str, np.ndarray]:
    """Play the first half of a tick, after trying it without each kind that is in sight."""
    heap, memory, bodies = game.storage.heap.copy(), game.memory.copy(), game.state.bodies[thinking]
    kinds, distances = map(np.array, zip(*(_retina(game, body) for body in thinking.tolist()), strict=True))

    def actions_without(hidden: frozenset[int], blind: bool = False) -> np.ndarray:
        game.storage.heap[:], game.memory[:] = heap, memory
        for kind in hidden:
            _hide(game, kind, int(bodies["team"][0]))
        game.state.bodies["blind"] |= blind
        game.step(advance=False)
        actions = game.state.actions[thinking]
        actions["shoot"] = actions["shoot"] > 0
        return np.column_stack([actions[name] for name in field_names(actions.dtype)])

    every, heeded = frozenset(range(Kind.FOE, n_kinds)), np.zeros((len(thinking), n_kinds), bool)
    seen = every & {*np.unique(kinds).tolist(), *[Kind.FOE] * bool(game.state.status["goal"] != NOBODY)}
    bare = actions_without(every)
    heeded[:, Kind.OBSTACLE] = _differ(bare, actions_without(every, blind=True))  # walls cannot be hidden alone
    trials = {kind: (actions_without(frozenset([kind])), actions_without(every - {kind})) for kind in seen}
    actions = actions_without(frozenset())  # last, for the game goes on from this
    unseen = np.repeat(actions[:, np.newaxis], n_kinds, axis=1)
    for kind, (without, alone) in trials.items():
        heeded[:, kind], unseen[:, kind] = _differ(actions, without) & _differ(alone, bare), without
    sight = {"bodies": bodies, "kinds": kinds, "distances": distances}
    return sight | {"actions": actions, "unseen": unseen, "heeded": heeded}


def sleepers(state: WorldState) -> np.ndarray:
    """Whether each body is asleep. A world says so as the arena does, with that switch in its `body_state`."""
    layout = state.body_state.dtype
    says = "asleep" in (layout.names or ()) and layout["asleep"] == np.dtype(bool)
    return state.body_state["asleep"].copy() if says else np.zeros(len(state.bodies), bool)


def _retina(game: Game, body: int) -> tuple[np.ndarray, np.ndarray]:
    kinds, distances = retina(game.view(body))
    return kinds.copy(), distances.copy()


def _differ(actions: np.ndarray, others: np.ndarray) -> np.ndarray:
    return (np.abs(actions - others) > 1e-6).any(axis=1)


def _hide(game: Game, kind: int, team: int) -> None:
    """A body without health is not seen, though it still thinks."""
    state = game.state
    if kind in (Kind.FOE, Kind.FRIEND):
        of_kind = (state.bodies["team"] == team) == (kind == Kind.FRIEND)
        state.bodies["health"][of_kind & (state.bodies["looks"] == 0)] = 0
        if kind == Kind.FOE:
            state.status["goal"] = NOBODY
    elif kind in (Kind.FOE_MISSILE, Kind.FRIEND_MISSILE):
        flying = state.missiles[: state.status["n_missiles"]]
        kept = flying[(flying["team"] == team) != (kind == Kind.FRIEND_MISSILE)]
        state.missiles[: len(kept)], state.status["n_missiles"] = kept, len(kept)
    else:
        state.things["present"][state.things["kind"] == kind] = False
        state.bodies["health"][state.bodies["looks"] == kind] = 0


def _tabulate(
    spec: Spec, columns: Mapping[str, np.ndarray], parts: Mapping[str, np.ndarray], searches: Sequence[Search]
) -> Decisions:
    def turn_and_push(actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        forward, right, turn = actions.T[:3]
        turn = np.clip(turn, -spec.max_turn, spec.max_turn)
        push = np.clip(forward, -spec.reverses, 1) + 1j * np.clip(right, -spec.sidesteps, spec.sidesteps)
        return turn, push * _toward(turn)

    bodies, shoot, (turn, push) = columns["bodies"], columns["actions"][:, 3], turn_and_push(columns["actions"])
    aim, to_body = _toward(turn), _toward(-bodies["heading"])
    velocity = bodies["vx"] + 1j * bodies["vy"]
    course = velocity * to_body / spec.speed if spec.coasts else push
    rays = _toward(np.array(spec.angles)) * (to_body if spec.ring else np.ones(len(bodies)))[:, np.newaxis]

    def sightings(kind: int) -> Sightings:
        ways, distances = rays, np.where(columns["kinds"] == kind, columns["distances"], np.inf)
        if kind == Kind.FOE and spec.goal:
            ways = (columns["goal"] * to_body)[:, np.newaxis]
            distances = np.where(ways == 0, np.inf, np.abs(ways))
        nearest = distances.min(axis=1)
        direction = (ways * (distances <= nearest[:, np.newaxis] + AS_NEAR)).sum(axis=1)
        _, unseen = turn_and_push(columns["unseen"][:, kind])
        off_aim, off_course, off_unseen = (
            np.where(distances < np.inf, angle_between(ways, way[:, np.newaxis]), 180).min(axis=1)
            for way in (aim, course, np.where(unseen == 0, np.nan, unseen))
        )
        pull = ((push - unseen) * np.exp(-1j * np.angle(direction))).real
        return Sightings(nearest, direction, off_aim, off_course, off_unseen, columns["heeded"][:, kind], pull)

    ready, headway = bodies["ready"] & spec.armed, columns["headway"] / (STRETCH * spec.speed)
    seen = {kind: sightings(kind) for kind in range(Kind.OBSTACLE, spec.n_kinds)}
    if spec.motion and spec.motion.reaction:  # its weapon stops working as it loses sight of its foes
        ready &= (columns["kinds"] == Kind.FOE).any(axis=1)
    shapes = columns["at_wall"], columns["along_wall"], columns["pacing"]
    senses = {name: columns["senses"][name] for name in spec.senses}
    own_actions = {name: columns["own_actions"][name] for name in spec.own_actions}
    route = np.where(columns["route"] == 0, np.nan, columns["route"])
    off_route = np.minimum(angle_between(velocity, route), angle_between(push, route * to_body))
    shots = ready, ready & (shoot > 0)
    return Decisions(
        spec, turn, aim, course, headway, *shapes, *shots, seen, parts, senses, own_actions, off_route, searches
    )


def angle_between(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """In degrees, from 0 to 180."""
    return np.abs(np.angle(one * other.conj(), deg=True))


def _toward(degrees: np.ndarray) -> np.ndarray:
    return np.exp(1j * np.radians(degrees))
