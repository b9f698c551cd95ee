"""The course's movie: what a dummy sees as it is carried along, and what an agent makes of that.

The world never advances. Bodies and missiles are posed for each frame, and the dummy thinks once in it. Its
shots only start its refractory period. So every agent of a role meets exactly the same retinas.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from controllers.programmed.scripted import Idle
from gridvision import Facts, Map, kernel
from gridvision.engine.game import Game
from gridvision.engine.level import Level
from gridvision.jit.records import field_names
from gridvision.mind import Panel
from gridvision.physics.state import NOBODY, WorldState, face
from gridvision.senses import retina
from gridvision.spec import Spec
from gridvision.world import World
from gridvision.worlds.arena import Arena
from scenarios.behaviour.course import Course
from scenarios.storage.agents import Agent
from scenarios.storage.outputs import output_file

FORMAT = 1
DUMMY = 0  # its body
TEAMS = ("animals", "avatar")  # of a course's things


@dataclass(frozen=True, eq=False)
class Movie:
    """Everything has a row for each frame."""

    course: Course
    spec: Spec
    role: str  # the dummy's, from whose team the kinds are named
    team: int
    kinds: np.ndarray
    distances: np.ndarray
    pictures: np.ndarray | None  # the first-person frames in grey, at half size, where there are any
    minds: Sequence[Sequence[Panel]]
    actions: np.ndarray  # as the world has them

    def save(self, path: Path) -> None:
        """Write the retinas and the actions as a NumPy archive."""
        arrays = {"kinds": self.kinds, "distances": self.distances, "path": self.course.path}
        taken = {*arrays, "format", "role", "angles", "file", "allow_pickle"}
        arrays |= {"action_" * (name in taken) + name: self.actions[name] for name in field_names(self.actions.dtype)}
        with output_file(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, format=FORMAT, role=self.role, angles=self.spec.angles, **arrays)  # type: ignore[arg-type]


def _film_set(course: Course, seen: Spec, team: int) -> Level:
    """A world of the dummy and the course's bodies, in which nothing happens."""
    bodies = [thing.team for thing in course.things if not thing.missile]

    class FilmSet(World):
        roles, npcs, teams, kinds = ("dummy",), TEAMS, {"dummy": TEAMS[team]}, seen.kinds
        senses, actions = seen.senses, seen.own_actions
        reset = advance = _stand_still
        inspected = False  # its things may be posed within walls

        def spec(self, role: str) -> Spec:
            return seen

        def fitness(self, facts: Facts, role: str) -> np.ndarray:
            return facts["ticks"]

        def counts(self) -> dict[str, int]:
            return dict.fromkeys(seen.kinds, 0) | {name: bodies.count(index) for index, name in enumerate(TEAMS)}

        def zones(self, grid: Map) -> list[np.ndarray]:
            return [course.path[:1]]

        def max_missiles(self) -> int:
            return len(course.things)

    return Level(FilmSet(), course.map)


@kernel
def _stand_still(world: WorldState) -> None:
    return


def record(course: Course, agent: Agent | None = None) -> Movie:
    """Carry an agent through a course, with its own world's senses; or else a dummy animal."""
    world = agent.scenario.world if agent else Arena()
    role = agent.role if agent else world.roles[0]
    spec, team = world.spec_of(role), min(world.role_teams()[world.roles.index(role)], 1)
    game = Game(_film_set(course, spec, team), [agent.controller if agent else Idle().build(spec)])
    game.begin([agent.scenario.match.params(role)[0] if agent else np.zeros(0)], seed=0)
    if agent:
        game.state.bodies["radius"] = _radius(agent)
    velocities = np.gradient(course.path, axis=0)
    velocities /= np.maximum(np.linalg.norm(velocities, axis=1, keepdims=True) / spec.speed, 1)  # no more than brisk
    kinds, distances, pictures, minds, actions = [], [], [], [], []
    ready_at = 0
    for frame, heading in enumerate(course.headings):
        game.state.status.tick = frame  # on which an eye's noise depends
        _pose_things(game, course, frame)
        _pose_dummy(game.state, course.path[frame], velocities[frame], heading, spec)
        game.state.bodies[DUMMY].ready = ready = spec.armed and frame >= ready_at
        game.step(advance=False)
        if ready and game.state.actions[DUMMY].shoot > 0:
            ready_at = frame + world.reload(role)
        minds.append(game.mind(DUMMY))
        actions.append(game.state.actions[DUMMY].copy())
        seen, far = retina(game.view(DUMMY))
        kinds.append(seen.copy())
        distances.append(far.copy())
        if spec.picture:
            pictures.append(game.picture(DUMMY, colour=False)[::2, ::2].copy())
    film, acted = np.array(pictures) if pictures else None, np.array(actions, game.state.actions.dtype)
    return Movie(course, spec, role, team, np.array(kinds), np.array(distances), film, minds, acted)


def _radius(agent: Agent) -> float:
    """That of the agent's body in its own world."""
    match = agent.scenario.match
    return float(match.start(0, puppets=match.roles).state.bodies[match.world.bodies_of(agent.role)[0]].radius)


def _pose_things(game: Game, course: Course, frame: int) -> None:
    state, teams = game.state, game.world.role_teams()[1:]
    state.bodies["health"], state.status.n_missiles = 0, 0
    bodies = [iter([body for body in state.bodies if body.role == role]) for role in (1, 2)]
    for thing in course.things:
        (x, y), body = thing.places[frame], None if thing.missile else next(bodies[thing.team])
        if np.isnan(x):
            continue
        if body is None:
            missile = state.missiles[state.status.n_missiles]
            missile.x, missile.y, missile.team = x, y, teams[thing.team]
            state.status.n_missiles += 1
        else:
            body.x, body.y, body.health = x, y, 1


def _pose_dummy(state: WorldState, place: np.ndarray, velocity: np.ndarray, heading: float, spec: Spec) -> None:
    """In a world that has a goal, the nearest foe stands for it."""
    bodies, dummy = state.bodies, state.bodies[DUMMY]
    (dummy.x, dummy.y), (dummy.vx, dummy.vy) = place, velocity
    face(dummy, heading)
    dummy.health, dummy.thinks = 1, True
    foes = np.flatnonzero((bodies["health"] > 0) & (bodies["team"] != dummy.team))
    gaps = np.hypot(bodies["x"][foes] - dummy.x, bodies["y"][foes] - dummy.y)
    state.status.goal = foes[gaps.argmin()] if spec.goal and len(foes) else NOBODY
