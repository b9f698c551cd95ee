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
SMALL = {"evolution.population": 4, "evolution.brood": 2, "evolution.generations": 2, "seed": 1}


def coins(folder, text=PLAIN, **controllers):
    """Write the world, and return the settings of a small run in it."""
    (folder / "coins.py").write_text(text, encoding="utf-8")
    roles = {f"roles.{role}.controller": name for role, name in (controllers or {"red": "action-rules"}).items()}
    return {"world.kind": f"{folder / 'coins.py'}:Coins", **roles, **SMALL}


def line_of(text, part):
    (number,) = [number for number, line in enumerate(text.splitlines(), 1) if part in line]
    return number
