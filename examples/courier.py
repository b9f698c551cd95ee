"""A game with a sense of its own: a courier brings food to its nest, one piece at a time, past poison."""

import gridvision as gv

FOOD, POISON, NEST = range(len(gv.Kind), len(gv.Kind) + 3)  # as in `kinds`


@gv.compiled
def reset(world):
    gv.spawn_in(world, world.bodies[0], gv.Zone.ANYWHERE, 1)
    for thing in world.things:
        gv.place_in(world, thing, gv.Zone.ANYWHERE)


@gv.compiled
def advance(world):
    courier, senses = world.bodies[0], world.senses[0]
    gv.turn(world, courier, 180.0)
    gv.push(world, courier, 0.15, 0.3)
    if not gv.move(world, courier):
        gv.rebound(world, courier)
    for thing in world.things:
        if gv.touching(courier, thing):
            if thing.kind == NEST:
                world.facts.deliveries += senses.carrying
                senses.carrying = 0
            elif thing.kind == POISON:
                world.facts.poison += 1
                gv.place_in(world, thing, gv.Zone.ANYWHERE)
            elif not senses.carrying:
                senses.carrying = 1
                gv.place_in(world, thing, gv.Zone.ANYWHERE)


class Courier(gv.World):
    """The courier picks up food by touching it, and delivers it by touching the nest."""

    roles = ("courier",)
    kinds = ("food", "poison", "nest")
    senses = ("carrying",)
    facts = ("deliveries", "poison")
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("league")

    def counts(self):
        return {"food": 12, "poison": 12}

    def spec(self, role):
        return gv.Spec.of_octagon(16, max_turn=180)

    def fitness(self, facts, role):
        return facts["deliveries"] - facts["poison"]


@gv.compiled
def fetch(params, memory, view, action):
    """Make for the nearest thing that is wanted, or else keep going. Shy away from poison and walls."""
    kinds, distances = gv.retina(view)
    wanted = NEST if gv.own_sense(view, 0) else FOOD
    found, angle, _ = gv.nearest(view, wanted)
    ahead, right = gv.direction(angle if found else 20 * (gv.noise(view) - 0.5))
    for ray in range(len(kinds)):
        reach = 2.5 if kinds[ray] == POISON else 2.0 if kinds[ray] == gv.Kind.OBSTACLE else 0.0
        if distances[ray] < reach:
            x, y = gv.direction(gv.bearing(view, ray))
            strength = (0.12 if kinds[ray] == POISON else 0.03) * (reach - distances[ray])
            ahead, right = ahead - strength * x, right - strength * y
    action.turn, action.forward = gv.angle_of(ahead, right), 1.0


programmed = gv.Controller(fetch)
