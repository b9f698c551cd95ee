import sys

import numpy as np

import scenarios
from gridvision import Controller
from gridvision.engine.game import Game


def count(params, memory, view, action):
    memory[-1] += 1


def lines_run_in_a_new_game(memory):
    game, lines = Game(scenarios.load_scenario("room").levels[0], [Controller(count, memory=memory)]), [0]

    def trace(*_):
        lines[0] += 1
        return trace

    game.memory[0], outer = 7, sys.gettrace()
    sys.settrace(trace)
    try:
        game.begin([np.zeros(0)], 1)
        game.step()
    finally:
        sys.settrace(outer)
    assert game.memory[0].sum() == 1
    return lines[0]


def test_a_plain_controllers_memory_is_wiped_at_one_stroke():
    lines_run_in_a_new_game(1)  # which may compile
    assert lines_run_in_a_new_game(1_000_000) == lines_run_in_a_new_game(1)
