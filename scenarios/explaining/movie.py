"""The course's movie: what a dummy sees as it is carried along, and what an agent makes of that.

The world never advances. Bodies and missiles are posed for each frame, and the dummy thinks once in it. Its
shots only start its refractory period. So every agent of a role meets exactly the same retinas.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from controllers.scripted import Idle
from gridvision.files import replacing
from gridvision.game import Game
from gridvision.mind import Panel
from gridvision.scene import ACTION, NOBODY, Scene, face
from gridvision.senses import retina
from gridvision.sight.eye import Spec
from gridvision.stage import Stage
from gridvision.world import World
from gridvision.worlds.arena import Arena
from scenarios.explaining.course import Course
from scenarios.library.agents import Agent

FORMAT = 1
DUMMY = 0  # its body


@dataclass(frozen=True, eq=False)
class Movie:
    """Everything has a row for each frame."""

    course: Course
    spec: Spec
    role: str  # the dummy's, from whose side the kinds are named
    side: int
    kinds: np.ndarray
    distances: np.ndarray
    pictures: np.ndarray | None  # the first-person frames in grey, at half size, where there are any
    minds: Sequence[Sequence[Panel]]
    actions: np.ndarray  # of ACTION

    def save(self, path: Path) -> None:
        """Write the retinas and the actions as a NumPy archive."""
        arrays = {"kinds": self.kinds, "distances": self.distances, "path": self.course.path}
        arrays |= {name: self.actions[name] for name in ("forward", "strafe", "turn", "shoot")}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, format=FORMAT, role=self.role, angles=self.spec.angles, **arrays)  # type: ignore[arg-type]


class _FilmSet(Stage):
    """A stage whose cast is the course's. Nobody plays on it, so any open cell will do for a start."""

    def __init__(self, world: World, course: Course, side: int) -> None:
        self.world, self.map = world, course.map
        cells = np.argwhere(~course.map.walls)[:, ::-1].astype(np.int32)
        self._places, self._zones = np.concatenate([cells, cells]), np.arange(3) * len(cells)
        self._sides = [side, *(thing.side for thing in course.things if not thing.missile)]
        self._n_missiles = sum(thing.missile for thing in course.things)

    def company(self) -> tuple[list[int], int]:
        """Every world's `reset` places at least two bodies."""
        return self._sides + [1] * (len(self._sides) < 2), self._n_missiles


def record(course: Course, agent: Agent | None = None) -> Movie:
    """Carry an agent through a course, with its own world's senses; or else a dummy animal."""
    world = agent.scenario.world if agent else Arena()
    spec, role = world.spec(), agent.role if agent else world.roles[0]
    controller = agent.controller if agent else Idle().build(spec)
    params = agent.scenario.params(role)[0] if agent else np.zeros(0)
    side = world.roles.index(role)
    game = Game(_FilmSet(world, course, side), [controller] * len(world.roles))
    game.begin([params], seed=0)
    velocities = np.gradient(course.path, axis=0)
    velocities /= np.maximum(np.linalg.norm(velocities, axis=1, keepdims=True) / spec.speed, 1)  # no more than brisk
    kinds, distances, pictures, minds, actions = [], [], [], [], []
    ready_at = 0
    for frame, heading in enumerate(course.headings):
        _pose_things(game.scene, course, frame)
        _pose_dummy(game.scene, course.path[frame], velocities[frame], heading, spec)
        game.scene.bodies[DUMMY].ready = ready = spec.armed and frame >= ready_at
        game.step(advance=False)
        if ready and game.scene.actions[DUMMY].shoot > 0:
            ready_at = frame + world.reload(role)
        minds.append(game.mind(DUMMY))
        actions.append(game.scene.actions[DUMMY].copy())
        seen, far = retina(game.view(DUMMY))
        kinds.append(seen.copy())
        distances.append(far.copy())
        if spec.picture:
            pictures.append(game.picture(DUMMY, colour=False)[::2, ::2].copy())
    film = np.array(pictures) if pictures else None
    return Movie(course, spec, role, side, np.array(kinds), np.array(distances), film, minds, np.array(actions, ACTION))


def _pose_things(scene: Scene, course: Course, frame: int) -> None:
    scene.bodies["health"], scene.bodies["thinks"], scene.bodies["radius"] = 0, False, scene.bodies[DUMMY].radius
    scene.status.n_missiles = 0
    bodies = iter(scene.bodies[DUMMY + 1 :])
    for thing in course.things:
        (x, y), body = thing.places[frame], None if thing.missile else next(bodies)
        if np.isnan(x):
            continue
        if body is None:
            missile = scene.missiles[scene.status.n_missiles]
            missile.x, missile.y, missile.side = x, y, thing.side
            scene.status.n_missiles += 1
        else:
            body.x, body.y, body.health = x, y, 1


def _pose_dummy(scene: Scene, place: np.ndarray, velocity: np.ndarray, heading: float, spec: Spec) -> None:
    """In a world that has a goal, the nearest foe stands for it."""
    bodies, dummy = scene.bodies, scene.bodies[DUMMY]
    (dummy.x, dummy.y), (dummy.vx, dummy.vy) = place, velocity
    face(dummy, heading)
    dummy.health, dummy.thinks = 1, True
    foes = np.flatnonzero((bodies["health"] > 0) & (bodies["side"] != dummy.side))
    gaps = np.hypot(bodies["x"][foes] - dummy.x, bodies["y"][foes] - dummy.y)
    scene.status.goal = foes[gaps.argmin()] if spec.goal and len(foes) else NOBODY
