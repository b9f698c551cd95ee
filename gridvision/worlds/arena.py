"""Vardy's arena (section 2). The paper gives no numbers, so all of them are ours."""

import math
from enum import IntEnum
from typing import ClassVar

import numpy as np

from gridvision.chance import any_direction, below, uniform
from gridvision.kernels import Record, inline, kernel
from gridvision.maps import Map, Mark
from gridvision.maths import angle_of, clamp, length
from gridvision.places import Places
from gridvision.scene import NOBODY, Scene, draw_place, face, launch, remove_missile, spawn, to_world
from gridvision.settings import setting
from gridvision.sight.eye import MAX_RADIUS, Spec
from gridvision.sight.octagon import fit_octagon, rim
from gridvision.terrain import SKIN, bars_step
from gridvision.world import MAX_TICKS, Facts, Law, MapNames, World, map_setting

ANIMALS, AVATAR = 0, 1  # the sides, and their start zones


class Fact(IntEnum):
    ANIMALS_HITS = 0  # hits that the animals scored
    AVATAR_HITS = 1
    ANIMALS_SHOTS = 2
    AVATAR_SHOTS = 3
    ANIMALS_BUMPS = 4  # collisions
    AVATAR_BUMPS = 5


@kernel
def reset(scene: Scene) -> None:
    rules = scene.rules.view(RULES)[0]
    for body in scene.bodies:
        scene.occupants[int(body.y), int(body.x)] = NOBODY
    for index in range(len(scene.bodies)):
        body = scene.bodies[index]
        x, y = draw_place(scene, body.side)
        while scene.occupants[y, x] != NOBODY:
            x, y = draw_place(scene, body.side)
        scene.occupants[y, x] = index
        health = rules.avatar_health if body.side == AVATAR else rules.animal_health
        spawn(body, x + 0.5, y + 0.5, uniform(scene.status, 0.0, 360.0), health)
        ammunition = rules.avatar_ammunition if body.side == AVATAR else rules.animal_ammunition
        body.radius, body.energy, body.ready = 0.5, ammunition if ammunition else math.inf, True
        body.thinks = below(scene.status, 2) == 0


@kernel
def advance(scene: Scene) -> None:
    rules, facts = scene.rules.view(RULES)[0], scene.status.facts
    for index in range(len(scene.bodies)):
        body, turn = scene.bodies[index], scene.actions[index].turn
        if body.thinks and turn != 0:
            face(body, body.heading + clamp(turn, -rules.max_turn, rules.max_turn))
    for index in range(len(scene.bodies)):
        body = scene.bodies[index]
        if body.health > 0:
            if body.thinks & body.ready & (scene.actions[index].shoot > 0):
                _shoot(scene, rules, body)
            _push(rules, body, scene.actions[index])
            _move(scene, index)
            body.cooldown = max(body.cooldown - 1, 0)
            body.ready = body.cooldown == 0 and body.energy > 0
            body.thinks = not body.thinks
    for index in range(scene.status.n_missiles - 1, -1, -1):
        if not _fly(scene, scene.missiles[index]):
            remove_missile(scene, index)
    scene.status.over = (
        scene.status.tick >= rules.ticks
        or facts[Fact.ANIMALS_HITS] == rules.avatar_health
        or facts[Fact.AVATAR_HITS] == rules.n_animals * rules.animal_health
    )


@inline
def _shoot(scene: Scene, rules: Record, body: Record) -> None:
    """A missile steps from cell to cell just as a ray does, so it hits what that ray shows."""
    x, y = int(body.x) + 0.5 + SKIN * body.ahead_x, int(body.y) + 0.5 + SKIN * body.ahead_y
    speed = rules.missile_speed / max(abs(body.ahead_x), abs(body.ahead_y))
    launch(scene, body, x, y, speed, rules.missile_range)
    body.cooldown = rules.avatar_refractory if body.side == AVATAR else rules.animal_refractory
    body.energy -= 1
    scene.status.facts[Fact.ANIMALS_SHOTS + body.side] += 1


@inline
def _push(rules: Record, body: Record, action: Record) -> None:
    """Apply the force, at most of unit size. It lasts until the body thinks again."""
    x, y = to_world(body, clamp(action.forward, -1.0, 1.0), clamp(action.strafe, -1.0, 1.0))
    force = rules.force if action.strafe == 0 else rules.force / max(length(x, y), 1.0)
    body.vx = clamp((1 - rules.viscosity) * body.vx + force * x, -0.99, 0.99)
    body.vy = clamp((1 - rules.viscosity) * body.vy + force * y, -0.99, 0.99)


@inline
def _move(scene: Scene, index: int) -> None:
    """Move on, or, if the next cell is taken, stay and rebound at the same speed in a random direction."""
    body = scene.bodies[index]
    x, y = int(body.x), int(body.y)
    to_x, to_y = math.floor(body.x + body.vx), math.floor(body.y + body.vy)
    scene.occupants[y, x] = NOBODY
    if bars_step(scene.cells, x, y, to_x, to_y) or scene.occupants[to_y, to_x] != NOBODY:
        speed = length(body.vx, body.vy)
        across, down = any_direction(scene.status)
        body.vx, body.vy = speed * across, speed * down
        scene.status.facts[Fact.ANIMALS_BUMPS + body.side] += 1
        scene.occupants[y, x] = index
        return
    scene.occupants[to_y, to_x] = index
    body.x += body.vx
    body.y += body.vy


@inline
def _fly(scene: Scene, missile: Record) -> bool:
    """Move a missile, and return whether it flies on. It also hits a foe that has stepped into its cell."""
    x, y = int(missile.x), int(missile.y)
    if _strike(scene, missile, x, y):
        return False
    missile.x += missile.vx
    missile.y += missile.vy
    missile.ticks_left -= 1
    to_x, to_y = math.floor(missile.x), math.floor(missile.y)
    if bars_step(scene.cells, x, y, to_x, to_y):
        return False
    return not _strike(scene, missile, to_x, to_y) and missile.ticks_left > 0


@inline
def _strike(scene: Scene, missile: Record, x: int, y: int) -> bool:
    occupant = scene.occupants[np.uint64(y), np.uint64(x)]
    if occupant == NOBODY or scene.bodies[occupant].side == missile.side:
        return False
    victim = scene.bodies[occupant]
    victim.health -= 1
    scene.status.facts[Fact.ANIMALS_HITS + missile.side] += 1
    if victim.health == 0:
        scene.occupants[y, x] = NOBODY
        victim.thinks = False
    return True


class Arena(World):
    """Copies of one animal start round the edge, and fight one avatar that starts near the middle.

    Every body fills a cell, sees a ring of rays, and thinks on every second tick. It pushes itself against
    viscosity, and its missiles hurt only the other species. A game ends when a side is wiped out or time is
    up, and is won by the side that removed the greater share of the other's health.
    """

    kind: ClassVar = "arena"
    version: ClassVar = 1
    roles: ClassVar = ("animals", "avatar")
    facts: ClassVar = Fact
    law: ClassVar = Law(reset, advance)
    ticks_per_second: ClassVar = 20

    map: MapNames = map_setting("arena")
    ticks: int = setting(400, "The longest that a game lasts.", 1, MAX_TICKS)
    n_animals: int = setting(6, "How many copies of the animal play.", 1, 1000)
    animal_health: int = setting(2, "The hits that kill an animal.", 1, 1_000_000)
    avatar_health: int = setting(10, "The hits that kill the avatar.", 1, 1_000_000)
    animal_refractory: int = setting(12, "Ticks between an animal's shots.", 1, MAX_TICKS)
    avatar_refractory: int = setting(6, "Ticks between the avatar's shots.", 1, MAX_TICKS)
    animal_ammunition: int = setting(0, "The shots that each animal has; 0 for no limit.", 0, MAX_TICKS)
    avatar_ammunition: int = setting(0, "The shots that the avatar has; 0 for no limit.", 0, MAX_TICKS)
    force: float = setting(0.1, "Speed gained in a tick. No body reaches a cell a tick along an axis.", 0, 1)
    viscosity: float = setting(0.2, "The share of its speed that a body loses in a tick.", 0, 1)
    max_turn: float = setting(180.0, "Degrees that a body can turn each time it thinks.", 0, 180)
    missile_speed: float = setting(1.0, "Cells a tick, a diagonal step counting as one.", 0.05, 1)
    missile_range: float = setting(60.0, "Cells that a missile flies, if it hits nothing.", 1, 200)
    sight: int = setting(12, "The radius of the retina's octagon; 12 gives 68 rays.", 2, MAX_RADIUS)
    defence: float = setting(0.0, "Fitness for keeping all of one's own health; the paper gives none.", 0, 1000)

    def spec(self) -> Spec:
        return Spec(
            angles=tuple(angle_of(x, y) for x, y in rim(self.sight)),
            ring=True,
            radius=self.sight,
            picture=False,
            armed=True,
            goal=False,
            max_turn=self.max_turn,
            speed=0.5,
        )

    def eye(self) -> Record:
        eye = super().eye()
        fit_octagon(eye)
        return eye

    def sides(self) -> list[int]:
        return [ANIMALS] * self.n_animals + [AVATAR]

    def full_health(self) -> list[int]:
        return [self.animal_health] * self.n_animals + [self.avatar_health]

    def reload(self, role: str) -> int:
        return math.ceil((self.animal_refractory if role == "animals" else self.avatar_refractory) / 2)

    def max_missiles(self) -> int:
        flight = self.missile_range / self.missile_speed
        return (self.n_animals + 1) * (int(flight / min(self.animal_refractory, self.avatar_refractory)) + 2)

    def zones(self, grid: Map) -> list[np.ndarray]:
        places = Places(grid, self.n_animals + 1)
        animals, avatar = places.marked(Mark.ENEMY, self.n_animals), places.marked(Mark.START)
        if avatar is None:
            avatar = places.around(places.middle, min(24, len(places.all) - self.n_animals), taken=animals)
        return [places.edge(self.n_animals, taken=avatar) if animals is None else animals, avatar]

    def fitness(self, facts: Facts, role: str) -> np.ndarray:
        """100 × the share of health removed, plus up to 10 for a quick win or a long life, plus any defence."""
        dealt, taken = self._shares(facts, role)
        early = 1 - facts["ticks"] / self.ticks
        return 100 * dealt + 5 + 5 * early * ((dealt == 1) * 1.0 - (taken == 1)) + self.defence * (1 - taken)

    def headlines(self, facts: Facts, role: str) -> Facts:
        dealt, taken = self._shares(facts, role)
        return {"win_rate": (1 + np.sign(dealt - taken)) / 2, "damage_dealt": dealt, "damage_taken": taken}

    def _shares(self, facts: Facts, role: str) -> tuple[np.ndarray, np.ndarray]:
        by_animals = facts["animals_hits"] / self.avatar_health
        by_avatar = facts["avatar_hits"] / (self.n_animals * self.animal_health)
        return (by_animals, by_avatar) if role == "animals" else (by_avatar, by_animals)


RULES = Arena.layout()
