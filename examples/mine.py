"""A first game: a miner gathers gold among traps."""

import gridvision as gv

GOLD, TRAP = range(len(gv.Kind), len(gv.Kind) + 2)  # a world's own kinds are numbered after the six of Kind


@gv.compiled
def reset(world):
    gv.spawn_in(world, world.bodies[0], gv.Zone.ANYWHERE, 1)
    for thing in world.things:
        gv.place_in(world, thing, gv.Zone.ANYWHERE)


@gv.compiled
def advance(world):
    miner = world.bodies[0]
    gv.turn(world, miner, 90.0)
    gv.push(world, miner, world.settings.force, 0.3)
    if not gv.move(world, miner):
        gv.rebound(world, miner)
    for thing in world.things:
        if gv.touching(miner, thing):
            if thing.kind == GOLD:
                world.facts.gold += 1
            else:
                world.facts.traps += 1
            gv.place_in(world, thing, gv.Zone.ANYWHERE)


class Mine(gv.World):
    """A trap costs the miner as much as a nugget gains it."""

    roles = ("miner",)
    kinds = ("nugget", "trap")
    facts = ("gold", "traps")
    reset, advance = reset, advance

    force: float = gv.setting(0.15, "Speed gained in a tick.", 0, 1)
    traps: int = gv.setting(20, "How many traps there are.", 0, 200)

    def counts(self):
        return {"nugget": 12, "trap": self.traps}

    def spec(self, role):
        return gv.Spec.of_octagon(8, max_turn=90)

    def fitness(self, facts, role):
        return facts["gold"] - facts["traps"]
