"""A small world of a user's, as text that tests can put faults into."""

TEXT = """\
import math

import gridvision as gv

COIN = len(gv.Kind)


@gv.compiled
def reset(world):
    for body in world.bodies:
        gv.spawn_in(world, body, gv.Zone.ANYWHERE, 1)
    for coin in world.things:
        gv.place_in(world, coin, gv.Zone.ANYWHERE)


@gv.compiled
def collect(world, body):
    for coin in world.things:
        if gv.touching(body, coin):
            world.facts.coins[body.role] += 1
            gv.place_in(world, coin, gv.Zone.ANYWHERE)


@gv.compiled
def advance(world):
    for body in world.bodies:
        gv.turn(world, body, 90.0)
        gv.push(world, body, 0.2, 0.3)
        world.body_state[body.number].walked += gv.length(body.vx, body.vy)
        gv.move(world, body)
        if world.settings.greedy:
            collect(world, body)
    world.state.clock += 1


class Coins(gv.World):
    roles = ("red", "blue_ones")
    kinds = ("coin",)
    role_facts = ("coins",)
    state = {"clock": int}
    body_state = {"walked": float}
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("room")
    ticks: int = 12
    greedy: bool = True

    def counts(self):
        return {"blue_ones": 2, "coin": 8}

    def spec(self, role):
        return gv.Spec.of_octagon(4, max_turn=90) if role == "red" else gv.Spec.of_fan(12, 120, 6, max_turn=90)

    def fitness(self, facts, role):
        return facts[f"{role}_coins"]
"""
PLAIN = TEXT.replace("@gv.compiled", "# plain")
# A plain world with senses and actions of its own, and programmed players.
LAMPS = """\
import math

import gridvision as gv

LAMP = len(gv.Kind)


# plain
def reset(world):
    for body in world.bodies:
        gv.spawn_in(world, body, gv.Zone.ANYWHERE, 1)


# plain
def advance(world):
    keeper = world.bodies[0]
    world.senses[0].warmth = world.actions[0].light
    world.facts.lit += world.actions[0].light
    if world.actions[0].light > 0:
        keeper.looks = LAMP


class Lamps(gv.World):
    roles = ("keeper", "moths")
    kinds = ("lamp",)
    senses = ("warmth", "age")
    actions = ("light", "hum")
    facts = ("lit",)
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("league")
    ticks: int = 6

    def spec(self, role):
        if role == "moths":
            return gv.Spec.of_octagon(6, senses=("age",), actions=("forward", "hum"))
        return gv.Spec.of_octagon(6)

    def fitness(self, facts, role):
        return facts["lit"] if role == "keeper" else -facts["lit"]


# plain
def light(params, memory, view, action):
    action.forward = gv.own_sense(view, 1)
    action.light = 5.0


def rest(params, memory, view, action):
    pass


lighter = gv.Controller(light)
still = still_moths = gv.Controller(rest)
"""
SMALL = {"evolution.population": 4, "evolution.brood": 2, "evolution.generations": 2, "seed": 1}


def coins(folder, text=PLAIN, **controllers):
    """Write the world, and return the settings of a small run in it."""
    (folder / "coins.py").write_text(text, encoding="utf-8")
    roles = {f"roles.{role}.controller": name for role, name in (controllers or {"red": "action-rules"}).items()}
    return {"world.kind": f"{folder / 'coins.py'}:Coins", **roles, **SMALL}


def line_of(text, part):
    (number,) = [number for number, line in enumerate(text.splitlines(), 1) if part in line]
    return number


# A world in plain Python, to be given its names. Its senses vary, its bodies change their looks, and its actions count.
NAMED = """\
import gridvision as gv


def reset(world):
    for body in world.bodies:
        gv.spawn_in(world, body, gv.Zone.ANYWHERE, 1)
    for thing in world.things:
        gv.place_in(world, thing, gv.Zone.ANYWHERE)


def advance(world):
    for body in world.bodies:
        gv.turn(world, body, 30.0)
        gv.push(world, body, 0.1, 0.2)
        gv.slide(world, body, body.vx, body.vy)
        body.looks = len(gv.Kind) * gv.integer(world, 2)
        for name in Named.senses:
            world.senses[body.number][name] = gv.integer(world, 5) - 2
        world.facts.effort += sum(world.actions[body.number][name] for name in Named.actions)


class Named(gv.World):
    roles = ("player",)
    kinds, senses, actions = {kinds}, {senses}, {actions}
    facts = ("effort",)
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("room")
    ticks: int = 6

    def counts(self):
        return dict.fromkeys([*self.roles, *self.kinds], 2)

    def spec(self, role):
        return gv.Spec.{eye}

    def fitness(self, facts, role):
        return facts["effort"]
"""


def named_world(folder, kinds=("coin",), senses=(), actions=(), eye="of_ring(16, 12)"):
    path = folder / "named.py"
    path.write_text(NAMED.format(kinds=kinds, senses=senses, actions=actions, eye=eye), encoding="utf-8")
    return path
