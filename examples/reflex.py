"""A controller of your own: each ray votes for a turn, a push and a shot, by what it hits and how near that is."""

import gridvision
from gridvision import Controller, Genome, Kind

TURN, FORWARD, SHOOT = 0, 1, 2


@gridvision.compiled  # take this line off to step through `act` in a debugger
def act(params, memory, view, action):
    weights = params.reshape(len(params) // 3, 3)  # a row for each kind of thing, and a last row of biases
    kinds, distances = gridvision.retina(view)
    turn, forward, shoot = weights[-1, TURN], weights[-1, FORWARD], weights[-1, SHOOT]
    for ray in range(len(kinds)):
        angle, vote = gridvision.bearing(view, ray), 1 / (1 + distances[ray])
        turn += weights[kinds[ray], TURN] * vote * angle / 10
        if abs(angle) < 10:
            forward += weights[kinds[ray], FORWARD] * vote
            shoot += weights[kinds[ray], SHOOT] * vote
    memory[0] = 0.5 * memory[0] + turn  # memory lasts from tick to tick, and is the body's own
    action.turn = memory[0]
    action.forward = forward
    action.shoot = shoot


reflex = Controller(act, Genome("reals", 3 * (len(Kind) + 1)), memory=1)
