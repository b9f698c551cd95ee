"""A game in which nothing can be learnt: its fitness is pure chance."""

import gridvision as gv


@gv.compiled
def reset(world):
    gv.spawn_in(world, world.bodies[0], gv.Zone.ANYWHERE, 1)


@gv.compiled
def advance(world):
    for _ in range(int(abs(world.actions[0].turn) * 1e6) % 7):  # so that two players of one seed differ in their luck
        gv.integer(world, 2)
    world.facts.luck = gv.normal(world, 0.0, 1.0)


class Chance(gv.World):
    roles = ("gambler",)
    facts = ("luck",)
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("league")
    ticks: int = 4

    def spec(self, role):
        return gv.Spec.of_octagon(8)

    def fitness(self, facts, role):
        return facts["luck"]
