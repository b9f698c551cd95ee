"""Two tiny worlds in plain Python, in which all that a body does is to show its genes. Nothing here is compiled."""

import gridvision as gv


def show(params, memory, view, action):
    action.forward, action.strafe = params[0], memory[0]
    memory[0] += 1


shower = gv.Controller(show, gv.Genome("reals", 2), memory=1)


def place(world):
    for body in world.bodies:
        gv.spawn_in(world, body, gv.Zone.ANYWHERE, 1)


def count(world):
    for body in world.bodies:
        world.facts.gene[body.number] = world.actions[body.number].forward
        world.facts.total[body.role] += world.actions[body.number].forward


class Parade(gv.World):
    """A body's fitness is its own first gene."""

    roles, role_facts, body_facts = ("judges", "marchers"), ("total",), ("gene",)
    reset, advance = place, count

    map: gv.MapNames = gv.map_setting("room")
    ticks: int = 1

    def counts(self):
        return {"judges": 2, "marchers": 3}

    def spec(self, role):
        return gv.Spec.of_fan(2, 90, 3)

    def fitness(self, facts, role):
        return facts[f"{role}_gene"]


def settle(world):
    for body in world.bodies:
        if body.number % 2 == 0:
            gv.spawn_in(world, body, gv.Zone.ANYWHERE, 1)


def live(world):
    living = [body for body in world.bodies if body.health > 0]
    for body in living:
        action, own = world.actions[body.number], world.body_state[body.number]
        world.facts.confused[body.number] += action.strafe != own.age  # its memory is not that of its own life
        own.age += 1
        world.facts.gene[body.number] += action.forward
        world.facts.lived[body.number] += 1
    for body in living:
        free = [each for each in world.bodies if each.health <= 0 and each.role == body.role]
        chance = 0.5 + 0.5 * gv.tanh(2 * world.actions[body.number].forward)
        if free and world.status.tick < world.settings.fertile[body.role] and gv.uniform(world, 0.0, 1.0) < chance:
            gv.breed(world, body, free[0])
            world.body_state[free[0].number].age = 0
        if world.body_state[body.number].age >= 4:
            body.health = 0
    if world.status.tick == world.settings.fault:
        gv.breed(world, world.bodies[0], world.bodies[0])


class Breed(gv.RoleSettings):
    count: int = 12
    fertile: int = 10**6  # the tick from which nobody is born


class Hutch(gv.RoleWorld):
    """A body lives for four ticks. The higher its first gene, the likelier it is to breed on each."""

    roles, role_settings = ("mice", "voles"), Breed
    body_facts, body_state = ("gene", "lived", "confused"), {"age": int}
    reset, advance = settle, live

    map: gv.MapNames = gv.map_setting("room")
    ticks: int = 5
    fault: int = 0  # the tick on which it breaks a rule

    def spec(self, role):
        return gv.Spec.of_fan(2, 90, 3)

    def fitness(self, facts, role):
        return facts[f"{role}_gene"] / facts[f"{role}_lived"]
