"""A small world in plain Python, with senses, actions and looks of its own."""

from pathlib import Path

from scenarios import load_scenario

WORLD = """
import gridvision as gv

LAMP, GLOW = len(gv.Kind), len(gv.Kind) + 1

def reset(world):
    gv.spawn_in(world, world.bodies[0], gv.Zone.ANYWHERE, 1)
    for thing in world.things:
        gv.place_in(world, thing, gv.Zone.ANYWHERE)

def advance(world):
    body, action = world.bodies[0], world.actions[0]
    gv.turn(world, body, 45.0)
    gv.push(world, body, 0.15, 0.3)
    gv.slide(world, body, body.vx, body.vy)
    world.senses[0].oil += action.fill
    world.senses[0].night = world.status.tick // 10 % 2
    body.looks = GLOW if action.path > 0 else 0

class Lamps(gv.World):
    roles, kinds = ("lighter",), ("lamp", "glow")
    senses, actions = ("oil", "night"), ("fly", "fill", "path", "wave")
    reset, advance = reset, advance
    map: gv.MapNames = gv.map_setting("league")
    ticks: int = 30

    def counts(self):
        return {"lamp": 8, "glow": 0}

    def spec(self, role):
        return gv.Spec.of_ring(24, 8, max_turn=45, actions=("forward", "turn", "fill", "path", "wave"))

    def fitness(self, facts, role):
        return facts["ticks"]

def act(params, memory, view, action):
    found, _, distance = gv.nearest(view, LAMP)
    action.forward, action.turn = 1.0, 10.0
    action.path, action.fill = found and distance <= 3, gv.own_sense(view, 1)

lighter = gv.Controller(act)
"""


def lamplighter():
    """It writes its file in the current folder."""
    Path("lamps.py").write_text(WORLD, encoding="utf-8")
    return load_scenario(
        {"world": {"kind": "lamps.py:Lamps"}, "roles": {"lighter": {"controller": "lamps.py:lighter"}}}
    )
