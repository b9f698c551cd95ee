"""Replay scenes.txt through the exported Python. benchmarks/exported.py describes the file and the result."""

import sys
import time
from pathlib import Path

import agent

numbers = map(float, Path("scenes.txt").read_text(encoding="utf-8").split())


def take(count):
    return [next(numbers) for _ in range(int(count))]


def read_thing():
    x, y, vx, vy, heading, radius, kind, team, ready, is_goal = take(10)
    thing = agent.Thing(x, y, vx, vy, heading, radius, int(kind), int(team), energy=100 * ready)
    thing.is_goal = is_goal
    return thing


def read_scene():
    newborn, body, count = map(int, take(3))
    decided, things = take(2), [read_thing() for _ in range(count)]
    level = agent.Level(width, height, walls, things)
    return newborn, things[body], decided, level, tuple(take(4)), take(rays), take(rays)


def play(is_checked):
    wrong_rays = wrong_actions = 0
    for newborn, body, decided, level, action, kinds, distances in scenes:
        if newborn:
            player.reset()
        (body.decided_x, body.decided_y), body.in_sight = decided, 1_000_000
        wrong_actions += player.think(level, body) != action
        for ray in range(rays * is_checked):
            wrong_rays += (player.senses.kinds[ray], player.senses.distances[ray]) != (kinds[ray], distances[ray])
    return wrong_rays, wrong_actions


width, height, rays, count = map(int, take(4))
walls, player = take(width * height), agent.Agent()
scenes = [read_scene() for _ in range(count)]
began = time.process_time()
wrong, decisions = play(True), count
while time.process_time() - began < float(sys.argv[1]):
    play(False)
    decisions += count
print(*wrong, (time.process_time() - began) / decisions)
