"""A game with an action of its own: a collector must swing a net just when a moth is within reach."""

import gridvision as gv

MOTH = len(gv.Kind)  # as in `kinds`
REACH, RECOVERY = 1.8, 15  # cells that the net covers, and ticks for which a swing leaves the collector standing


@gv.compiled
def reset(world):
    gv.spawn_in(world, world.bodies[0], gv.Zone.ANYWHERE, 1)
    for moth in world.things:
        gv.place_in(world, moth, gv.Zone.ANYWHERE)


@gv.compiled
def advance(world):
    collector, state = world.bodies[0], world.state
    swings = world.actions[0].swing > 0 and state.recovering == 0
    state.recovering = RECOVERY if swings else max(state.recovering - 1, 0)
    world.facts.swings += swings
    world.senses[0].net_ready = state.recovering == 0
    gv.turn(world, collector, 60.0)
    gv.push(world, collector, 0.0 if state.recovering else 0.12, 0.3)
    gv.slide(world, collector, collector.vx, collector.vy)
    for moth in world.things:
        x, y = moth.x + gv.normal(world, 0.0, 0.15), moth.y + gv.normal(world, 0.0, 0.15)
        if not gv.is_wall(world, x, y):
            moth.x, moth.y = x, y
        if swings and gv.length(moth.x - collector.x, moth.y - collector.y) < REACH:
            world.facts.moths += 1
            gv.place_in(world, moth, gv.Zone.ANYWHERE)


class Moths(gv.World):
    """A swing catches every moth within reach. It costs a little, and the collector cannot move for a while."""

    roles = ("collector",)
    kinds = ("moth",)
    senses = ("net_ready",)
    actions = ("swing",)
    facts = ("moths", "swings")
    state = {"recovering": int}
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("league")

    def counts(self):
        return {"moth": 6}

    def spec(self, role):
        return gv.Spec.of_ring(64, 12, max_turn=60, speed=0.4)

    def fitness(self, facts, role):
        return facts["moths"] - 0.2 * facts["swings"]


@gv.compiled
def stalk(params, memory, view, action):
    """Make for the nearest moth, and swing when it is within reach. With none in sight, roam."""
    found, angle, distance = gv.nearest(view, MOTH)
    action.turn = angle if found else 50.0 if gv.look(view, 0.0)[1] < 3 else 0.0
    action.forward = 1.0
    action.swing = found and distance + 0.4 < REACH  # a ray ends at the moth's edge


programmed = gv.Controller(stalk)
