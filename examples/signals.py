"""Robots with lamps forage near food and poison that look alike (Floreano, Mitri, Magnenat and Keller, 2007)."""

import random

import gridvision as gv

LAMP = len(gv.Kind) + 1  # as in `kinds`
SPEED, TURN = 0.2, 39.0  # cells and degrees a tick
SECTORS = ("front_left", "front_right", "back_left", "back_right")
SENSES = (*(f"{light}_{sector}" for light in ("lamps", "sources") for sector in SECTORS), "at_food", "at_poison")


@gv.compiled
def reset(world):
    for robot in world.bodies:
        gv.spawn(robot, gv.uniform(world, 1.3, 10.7), gv.uniform(world, 1.3, 10.7), gv.uniform(world, 0.0, 360.0), 1)
        robot.radius = 0.2
    swapped = gv.integer(world, 2)
    for source in world.things:  # the food, and then the poison
        source.x = source.y = 4.0 if source.number == swapped else 8.0
        source.radius, source.present = 0.47, True


@gv.compiled
def advance(world):
    light, feeding = world.state.light, 0
    for robot in world.bodies:
        action, senses = world.actions[robot.number], world.senses[robot.number]
        gv.turn(world, robot, TURN)
        step = SPEED * gv.clamp(action.forward, -1.0, 1.0)
        gv.slide(world, robot, step * robot.ahead_x, step * robot.ahead_y)
        robot.looks = LAMP if action.lamp > 0 and world.settings.lamps else 0
        senses.at_food, senses.at_poison = gv.touching(robot, world.things[0]), gv.touching(robot, world.things[1])
        feeding += senses.at_food > 0
    for robot in world.bodies:
        senses = world.senses[robot.number]
        world.facts.food[robot.number] += senses.at_food * 8 / max(feeding, 8)  # there is enough for eight
        world.facts.poison[robot.number] += senses.at_poison
        light[:] = 0.0
        for other in world.bodies:
            if other.looks == LAMP and other.number != robot.number:
                ahead, right = gv.to_body(robot, other.x - robot.x, other.y - robot.y)
                light[2 * (ahead < 0) + (right > 0)] += 1 / max(gv.length(ahead, right), 1.0)
        total = max(light[0] + light[1] + light[2] + light[3], 1e-9)  # it senses each quarter's share of the lamps
        for source in world.things:
            ahead, right = gv.to_body(robot, source.x - robot.x, source.y - robot.y)
            light[4 + 2 * (ahead < 0) + (right > 0)] += 1 / max(gv.length(ahead, right), 1.0)
        senses.lamps_front_left, senses.lamps_front_right = light[0] / total, light[1] / total
        senses.lamps_back_left, senses.lamps_back_right = light[2] / total, light[3] / total
        senses.sources_front_left, senses.sources_front_right = light[4], light[5]
        senses.sources_back_left, senses.sources_back_right = light[6], light[7]


class Signals(gv.World):
    """A tick at the food is worth 1, and one at the poison -1. A robot senses the light in each quarter around it."""

    roles, kinds, senses, actions = ("robots",), ("source", "lamp"), SENSES, ("lamp",)
    body_facts = ("food", "poison")
    state = {"light": (float, 8)}
    reset, advance = reset, advance

    map: gv.MapNames = gv.map_setting("room")
    ticks: int = 100
    lamps: bool = gv.setting(True, "Whether the lamps work.")

    def counts(self):
        return {"robots": 10, "source": 2, "lamp": 0}

    def spec(self, role):
        return gv.Spec.of_fan(16, 360, 15, max_turn=TURN, speed=SPEED, actions=("forward", "turn", "lamp"))

    def fitness(self, facts, role):
        return (facts["robots_food"] - facts["robots_poison"]) / facts["ticks"]


@gv.compiled
def act(params, memory, view, action):
    """A network with no hidden layer. Each sense has a weight for each of three outputs, and the biases come last."""
    forward, turn, lamp = params[-3], params[-2], params[-1]
    for place in range(len(SENSES)):
        value = gv.own_sense(view, place)
        forward += params[3 * place] * value
        turn += params[3 * place + 1] * value
        lamp += params[3 * place + 2] * value
    action.forward, action.turn, action.lamp = 3 * forward, 3 * TURN * turn, lamp


network = gv.Controller(act, gv.Genome("reals", 3 * (len(SENSES) + 1)))


def best_fifth(members, count):
    return random.choices(sorted(members, key=lambda each: each.fitness.wvalues)[-len(members) // 5 :], k=count)


def mutate(genes):
    return ([gv.clamp(gene + random.gauss(0, 0.4), -1, 1) if random.random() < 0.1 else gene for gene in genes],)
