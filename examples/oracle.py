"""A game that needs memory: an oracle says which berries are ripe, and then falls silent."""

import gridvision as gv

RED, BLUE = range(len(gv.Kind), len(gv.Kind) + 2)  # as in `kinds`
SEASON, CUE = 100, 4  # ticks for which one colour is ripe, and for which the oracle speaks


@gv.compiled
def reset(world):
    gv.spawn_in(world, world.bodies[0], gv.Zone.ANYWHERE, 1)
    for berry in world.things:
        gv.place_in(world, berry, gv.Zone.ANYWHERE)


@gv.compiled
def advance(world):
    picker, age = world.bodies[0], (world.status.tick - 1) % SEASON
    if age == 0:
        world.state.ripe = RED + gv.integer(world, 2)
    world.senses[0].cue = 0 if age >= CUE else 1 if world.state.ripe == RED else -1
    gv.turn(world, picker, 45.0)
    gv.push(world, picker, 0.12, 0.3)
    gv.slide(world, picker, picker.vx, picker.vy)
    for berry in world.things:
        if gv.touching(picker, berry):
            world.facts.ripe += berry.kind == world.state.ripe
            world.facts.sour += berry.kind != world.state.ripe
            gv.place_in(world, berry, gv.Zone.ANYWHERE)


class Oracle(gv.World):
    """The cue is 1 for red and -1 for blue as each season begins, and 0 for the rest of it."""

    roles = ("picker",)
    kinds = ("red", "blue")
    senses = ("cue",)
    facts = ("ripe", "sour")
    state = {"ripe": int}
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("league")

    def counts(self):
        return {"red": 8, "blue": 8}

    def spec(self, role):
        return gv.Spec.of_fan(48, 180, 12, max_turn=45, speed=0.4, actions=("forward", "turn"))

    def fitness(self, facts, role):
        return facts["ripe"] - facts["sour"]


@gv.compiled
def pick(params, memory, view, action):
    """Remember the cue. Make for the nearest ripe berry and go round a sour one, or else look about."""
    memory[0] = gv.own_sense(view, 0) or memory[0]
    found, angle, distance = gv.nearest(view, RED if memory[0] > 0 else BLUE)
    in_the_way, sour_angle, sour_distance = gv.nearest(view, BLUE if memory[0] > 0 else RED)
    if not found:
        angle = 40.0 if gv.look(view, 0.0)[1] < 3 else 8.0
    elif in_the_way and sour_distance < min(distance, 2.5) and abs(sour_angle - angle) < 35:
        angle = sour_angle + (40 if angle > sour_angle else -40)
    action.turn, action.forward = angle, 1.0


programmed = gv.Controller(pick, memory=1)
