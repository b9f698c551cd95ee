"""A world of your own: rabbits and hares look for food among poison, and foxes look for them."""

import gridvision as gv
from gridvision import NOBODY, Kind, Spec, Zone, setting

RABBITS, HARES, FOXES = range(3)  # as in `roles`
FOOD, POISON = range(len(Kind), len(Kind) + 2)  # as in `kinds`
MAX_TURN = 180.0


@gv.compiled  # take these lines off, and the same game runs as plain Python
def reset(world):
    for body in world.bodies:
        gv.spawn_in(world, body, Zone.ANYWHERE, 1)
        body.thinks = body.number % 2 == 0
    for plant in world.things:
        gv.place_in(world, plant, Zone.ANYWHERE)


@gv.compiled
def advance(world):
    settings, facts = world.settings, world.facts
    for body in world.bodies:
        gv.turn(world, body, MAX_TURN)
        gv.push(world, body, settings.force * (1.3 if body.role == HARES else 1.0), settings.viscosity)
        body.thinks = not body.thinks  # on every second tick
        if not gv.move(world, body):
            met = gv.occupant(world, body.x + body.vx, body.y + body.vy)
            if body.role == FOXES and met != NOBODY and world.bodies[met].role != FOXES:
                facts.catches[FOXES] += 1
                facts.catches[world.bodies[met].role] += 1
                gv.spawn_in(world, world.bodies[met], Zone.ANYWHERE, 1)
            gv.rebound(world, body)
    for plant in world.things:
        if not plant.present:
            if gv.uniform(world, 0.0, 1.0) < settings.regrowth:
                gv.place_in(world, plant, Zone.ANYWHERE)
            continue
        eater = gv.occupant(world, plant.x, plant.y)
        if eater != NOBODY and world.bodies[eater].role != FOXES:
            plant.present = False
            eaten = facts.food if plant.kind == FOOD else facts.poison
            eaten[world.bodies[eater].role] += 1


class Forage(gv.World):
    """Whoever steps on a plant eats it, unless it is a fox. An eaten plant grows again somewhere else.

    Rabbits see further, and hares run faster. One that a fox bumps into is caught, and starts afresh.
    """

    roles = ("rabbits", "hares", "foxes")
    teams = {"hares": "rabbits"}
    kinds = ("food", "poison")
    role_facts = ("food", "poison", "catches")
    reset, advance = reset, advance

    ticks: int = setting(300, "The length of a game.", 1, 100_000)
    foragers: int = setting(3, "How many rabbits there are, and how many hares.", 1, 100)
    foxes: int = setting(2, "How many foxes there are.", 1, 100)
    plants: int = setting(14, "How much food there is, and how much poison.", 0, 1000)
    regrowth: float = setting(0.05, "The chance a tick that an eaten plant returns.", 0, 1)
    force: float = setting(0.1, "Speed gained in a tick.", 0, 1)
    viscosity: float = setting(0.3, "The share of its speed that a body loses in a tick.", 0, 1)

    def counts(self):
        bodies = {"rabbits": self.foragers, "hares": self.foragers, "foxes": self.foxes}
        return bodies | {"food": self.plants, "poison": self.plants}

    def spec(self, role):
        return Spec.of_octagon(10 if role == "rabbits" else 7, max_turn=MAX_TURN, interval=2)

    def fitness(self, facts, role):
        if role == "foxes":
            return facts["foxes_catches"]
        return facts[f"{role}_food"] - facts[f"{role}_poison"] - 0.5 * facts[f"{role}_catches"]

    def headlines(self, facts, role):
        if role == "foxes":
            return {"catches": facts["foxes_catches"]}
        return {"food": facts[f"{role}_food"], "poison": facts[f"{role}_poison"], "caught": facts[f"{role}_catches"]}
