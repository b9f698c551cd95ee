"""A world in continuous space: two armed ships drift, thrust and shoot, and see each other's missiles coming."""

import numpy as np

import gridvision as gv
from gridvision import NOBODY, Spec, Zone, setting

RADIUS, BOUNCE = 0.45, 0.5


@gv.compiled
def reset(world):
    for ship in world.bodies:
        gv.spawn_in(world, ship, Zone.ANYWHERE, world.settings.armour)
        ship.radius = RADIUS


@gv.compiled
def advance(world):
    settings = world.settings
    for ship in world.bodies:
        gv.turn(world, ship, settings.max_turn)
        gv.push(world, ship, settings.thrust, settings.drag)
        stopped_x, stopped_y = gv.slide(world, ship, ship.vx, ship.vy)
        ship.vx *= -BOUNCE if stopped_x else 1.0
        ship.vy *= -BOUNCE if stopped_y else 1.0
        world.facts.shots[ship.role] += gv.shoot(
            world, ship, settings.missile_speed, settings.sight, settings.reload_ticks
        )
    for missile in world.missiles:
        victim = gv.fly(world, missile)
        if victim != NOBODY:
            world.facts.hits[missile.role] += 1
            world.bodies[victim].health -= 1
            world.status.over |= world.bodies[victim].health == 0


class Dogfight(gv.World):
    """The first to hole the other's armour wins. Missiles are slow enough to be dodged."""

    roles = ("blue", "orange")
    role_facts = ("hits", "shots")
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("league")
    ticks: int = setting(300, "The longest that a fight lasts.", 1, 100_000)
    armour: int = setting(5, "The hits that destroy a ship.", 1, 1000)
    thrust: float = setting(0.02, "Speed gained in a tick.", 0, 1)
    drag: float = setting(0.07, "The share of its speed that a ship loses in a tick.", 0, 1)
    max_turn: float = setting(20.0, "Degrees a tick.", 0, 180)
    missile_speed: float = setting(0.7, "Cells a tick.", 0.2, 5)
    reload_ticks: int = setting(14, "Ticks between shots.", 8, 1000)
    sight: float = setting(16.0, "Cells that rays reach, and missiles too.", 1, 20)

    def spec(self, role):
        return Spec.of_fan(64, 360, self.sight, armed=True, max_turn=self.max_turn, speed=0.3, missile_radius=0.4)

    def fitness(self, facts, role):
        """A hit counts for twice as much as a wound, or hiding would pay."""
        return 2 * facts[f"{role}_hits"] - facts[f"{self.other(role)}_hits"]

    def headlines(self, facts, role):
        lead = facts[f"{role}_hits"] - facts[f"{self.other(role)}_hits"]
        return {"win_rate": (1 + np.sign(lead)) / 2, **super().headlines(facts, role)}

    def other(self, role):
        return "orange" if role == "blue" else "blue"
