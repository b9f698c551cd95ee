"""An ecology: grazers eat, breed and die, and so may predators. No fitness function selects them."""

import numpy as np

import gridvision as gv

GRAZERS, PREDATORS = range(2)  # as in `roles`
TURN = 60.0  # degrees a decision


@gv.compiled
def reset(world):
    for body in world.bodies:
        if gv.uniform(world, 0.0, 1.0) < world.settings.founders[body.role]:
            gv.spawn_in(world, body, gv.Zone.ANYWHERE, world.settings.fullness[body.role] / 2)
    for plant in world.things:
        gv.place_in(world, plant, gv.Zone.ANYWHERE)


@gv.compiled
def advance(world):
    settings = world.settings
    for body in world.bodies:
        if body.health > 0:  # its health is its store of energy
            role, own = body.role, world.body_state[body.number]
            gv.turn(world, body, TURN)
            gv.push(world, body, settings.speed[role] / 2, 0.5)
            gv.slide(world, body, body.vx, body.vy)
            gv.enter_cell(world, body)
            body.thinks = not body.thinks  # on every second tick
            meals = graze(world, body) if role == GRAZERS else hunt(world, body)
            world.facts.food[body.number] += meals
            world.facts.lived[body.number] += 1
            own.age += 1
            body.health = body.health + meals - settings.hunger[role] if own.age < settings.lifespan[role] else 0.0
            if body.health >= settings.fullness[role]:
                split(world, body)
    for plant in world.things:
        if not plant.present and gv.uniform(world, 0.0, 1.0) < settings.regrowth:
            gv.place_in(world, plant, gv.Zone.ANYWHERE)


@gv.compiled
def graze(world, body):
    plant = gv.thing_at(world, body.x, body.y)
    if plant != gv.NOBODY:
        world.things[plant].present = False
    return plant != gv.NOBODY


@gv.compiled
def hunt(world, body):
    prey = gv.occupant(world, body.x + body.ahead_x, body.y + body.ahead_y)
    caught = prey != gv.NOBODY and world.bodies[prey].role == GRAZERS
    if caught:
        world.bodies[prey].health = 0
    return caught


@gv.compiled
def split(world, parent):
    """Half of its energy goes to a child. That needs a free body, so the fuller the meadow, the fewer survive birth."""
    parent.health /= 2
    first = 0 if parent.role == GRAZERS else world.settings.count[GRAZERS]
    child = world.bodies[first + gv.integer(world, world.settings.count[parent.role])]
    if child.health <= 0:
        gv.breed(world, parent, child)
        gv.face(child, gv.uniform(world, 0.0, 360.0))
        world.body_state[child.number].age = 0


class Species(gv.RoleSettings):
    count: int = gv.setting(200, "The most that can be alive at once; 0 to leave it out.", 0, 10_000)
    founders: float = gv.setting(0.8, "The share of those that are alive at the start.", 0, 1)
    speed: float = gv.setting(0.5, "Cells a tick, at the most.", 0.01, 0.9)
    hunger: float = gv.setting(0.0005, "The energy that a tick takes. A meal gives 1.", 0, 1)
    fullness: float = gv.setting(2.0, "The energy at which a body splits in two.", 0.1, 1000)
    lifespan: int = gv.setting(1000, "The tick of its life at which a body dies of old age.", 1, 1_000_000)


class Meadow(gv.RoleWorld):
    """A grazer eats the plant in its cell, and a predator the grazer in the cell ahead. Plants regrow anywhere."""

    roles = ("grazers", "predators")
    role_settings = Species
    kinds = ("plant",)
    body_facts = ("food", "lived")
    body_state = {"age": int}
    respawns = True
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("generated:pillars:96x96#1")
    ticks: int = 500
    plants: int = gv.setting(200, "The most plants that there can be.", 0, 10_000)
    regrowth: float = gv.setting(0.5, "The chance a tick that an eaten plant grows again.", 0, 1)

    def role_defaults(self, role):
        return {"count": 0} if role == "predators" else {}

    def counts(self):
        return super().counts() | {"plant": self.plants}

    def spec(self, role):
        speed = self.settings_of(role).speed
        return gv.Spec.of_octagon(7, max_turn=TURN, speed=speed, interval=2, actions=("forward", "turn"))

    def fitness(self, facts, role):
        """Meals in 1,000 ticks of life. In an ecology this is only measured."""
        return 1000 * facts[f"{role}_food"] / np.maximum(facts[f"{role}_lived"], 1e-9)

    def headlines(self, facts, role):
        return {"meals_in_1000_ticks": self.fitness(facts, role)}
