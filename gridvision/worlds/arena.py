"""Vardy's arena (section 2). The paper gives no numbers, so all of them are ours."""

import math
from typing import ClassVar

import numpy as np

import gridvision as gv
from gridvision import NOBODY, Facts, Map, MapNames, Mark, Record, Region, Spec, WorldState, inline, kernel, setting

ANIMALS, AVATAR = 0, 1  # the roles, and their start zones
NUDGE = 1e-9  # off the very middle of a cell, so that a missile's steps round as a ray's do


@kernel
def reset(world: WorldState) -> None:
    settings = world.settings
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        gv.spawn_in(world, body, body.role, settings.avatar_health if body.role == AVATAR else settings.animal_health)
        ammunition = settings.avatar_ammunition if body.role == AVATAR else settings.animal_ammunition
        body.energy = ammunition if ammunition else math.inf
        body.thinks = gv.integer(world, 2) == 0


@kernel
def advance(world: WorldState) -> None:
    settings, facts = world.settings, world.facts
    for index in range(len(world.bodies)):
        gv.turn(world, world.bodies[index], settings.max_turn)
    for index in range(len(world.bodies)):
        body = world.bodies[index]
        if body.health > 0:
            if body.thinks & body.ready & (world.actions[index].shoot > 0):
                _shoot(world, body)
            gv.push(world, body, settings.force, settings.viscosity)
            if not gv.move(world, body):
                gv.rebound(world, body)
                facts.bumps[body.role] += 1
            body.cooldown = max(body.cooldown - 1, 0)
            body.ready = body.cooldown == 0 and body.energy > 0
            body.thinks = not body.thinks
    for index in range(world.status.n_missiles - 1, -1, -1):
        if not _fly(world, world.missiles[index]):
            world.missiles[index].ticks_left = 0.0
    world.status.over = (
        facts.hits[ANIMALS] == settings.avatar_health
        or facts.hits[AVATAR] == settings.n_animals * settings.animal_health
    )


@inline
def _shoot(world: WorldState, body: Record) -> None:
    """A missile steps from cell to cell just as a ray does, so it hits what that ray shows."""
    settings = world.settings
    x, y = int(body.x) + 0.5 + NUDGE * body.ahead_x, int(body.y) + 0.5 + NUDGE * body.ahead_y
    speed = settings.missile_speed / max(abs(body.ahead_x), abs(body.ahead_y))
    gv.launch(world, body, x, y, speed, settings.missile_range)
    body.cooldown = settings.avatar_refractory if body.role == AVATAR else settings.animal_refractory
    body.energy -= 1
    world.facts.shots[body.role] += 1


@inline
def _fly(world: WorldState, missile: Record) -> bool:
    """Move a missile, and return whether it flies on. It also hits a foe that has stepped into its cell."""
    x, y = int(missile.x), int(missile.y)
    if _strike(world, missile, x, y):
        return False
    missile.x += missile.vx
    missile.y += missile.vy
    missile.ticks_left -= 1
    to_x, to_y = math.floor(missile.x), math.floor(missile.y)
    return not (gv.is_blocked(world, x, y, to_x, to_y) or _strike(world, missile, to_x, to_y))


@inline
def _strike(world: WorldState, missile: Record, x: int, y: int) -> bool:
    occupant = gv.occupant(world, x, y)
    if occupant == NOBODY or world.bodies[occupant].team == missile.team:
        return False
    world.bodies[occupant].health -= 1
    world.facts.hits[missile.role] += 1
    return True


class Arena(gv.World):
    """Copies of one animal start round the edge, and fight one avatar that starts near the middle.

    Every body fills a cell, sees a ring of rays, and thinks on every second tick. It pushes itself against
    viscosity, and its missiles hurt only the other role. A game ends when a role is wiped out or time is
    up, and is won by the role that removed the greater share of the other's health.
    """

    roles: ClassVar = ("animals", "avatar")
    role_facts: ClassVar = ("hits", "shots", "bumps")  # the hits that it scored, and its collisions
    reset, advance = reset, advance

    map: MapNames = gv.map_setting("arena")
    ticks: int = setting(400, "The longest that a game lasts.", 1, gv.MAX_TICKS)
    n_animals: int = setting(6, "How many copies of the animal play.", 1, 1000)
    animal_health: int = setting(2, "The hits that kill an animal.", 1, 1_000_000)
    avatar_health: int = setting(10, "The hits that kill the avatar.", 1, 1_000_000)
    animal_refractory: int = setting(12, "Ticks between an animal's shots.", 1, gv.MAX_TICKS)
    avatar_refractory: int = setting(6, "Ticks between the avatar's shots.", 1, gv.MAX_TICKS)
    animal_ammunition: int = setting(0, "The shots that each animal has; 0 for no limit.", 0, gv.MAX_TICKS)
    avatar_ammunition: int = setting(0, "The shots that the avatar has; 0 for no limit.", 0, gv.MAX_TICKS)
    force: float = setting(0.1, "Speed gained in a tick. No body reaches a cell a tick along an axis.", 0, 1)
    viscosity: float = setting(0.2, "The share of its speed that a body loses in a tick.", 0, 1)
    max_turn: float = setting(180.0, "Degrees that a body can turn each time it thinks.", 0, 180)
    missile_speed: float = setting(1.0, "Cells a tick, a diagonal step counting as one.", 0.05, 1)
    missile_range: float = setting(60.0, "Cells that a missile flies, if it hits nothing.", 1, 200)
    sight: int = setting(12, "The radius of the retina's octagon; 12 gives 68 rays.", 2, 40)
    defence: float = setting(0.0, "Fitness for keeping all of one's own health; the paper gives none.", 0, 1000)

    def spec(self, role: str | None = None) -> Spec:
        return Spec.of_octagon(self.sight, armed=True, max_turn=self.max_turn, speed=0.5)

    def counts(self) -> dict[str, int]:
        return {"animals": self.n_animals}

    def reload(self, role: str) -> int:
        return math.ceil((self.animal_refractory if role == "animals" else self.avatar_refractory) / 2)

    def max_missiles(self) -> int:
        flight = self.missile_range / self.missile_speed
        return (self.n_animals + 1) * (int(flight / min(self.animal_refractory, self.avatar_refractory)) + 2)

    def zones(self, grid: Map) -> list[np.ndarray]:
        region = Region(grid, self.n_animals + 1)
        animals, avatar = region.marked(Mark.ENEMY, self.n_animals), region.marked(Mark.START)
        if avatar is None:
            avatar = region.around(region.middle, min(24, len(region.all) - self.n_animals), taken=animals)
        return [region.edge(self.n_animals, taken=avatar) if animals is None else animals, avatar]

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
