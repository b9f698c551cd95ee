"""The arena, with medkits: a body that steps on one gains health, and the medkit turns up somewhere else."""

import gridvision as gv


@gv.compiled
def reset(world):
    gv.Arena.reset(world)
    for medkit in world.things:
        gv.place_in(world, medkit, gv.Zone.ANYWHERE)


@gv.compiled
def advance(world):
    gv.Arena.advance(world)
    for body in world.bodies:
        found = gv.thing_at(world, body.x, body.y)
        if body.health > 0 and found != gv.NOBODY:
            body.health += 1
            world.facts.medkits[body.role] += 1
            gv.place_in(world, world.things[found], gv.Zone.ANYWHERE)


class Medkits(gv.Arena):
    kinds, role_facts = ("medkit",), ("medkits",)
    reset, advance = reset, advance

    def counts(self):
        return super().counts() | {"medkit": 8}
