"""The built-in worlds. Each uses only what `gridvision` offers to any world."""

from gridvision.world import World
from gridvision.worlds.arena import Arena
from gridvision.worlds.room import Room
from gridvision.worlds.xpilot import Xpilot

WORLDS: dict[str, type[World]] = {"arena": Arena, "room": Room, "xpilot": Xpilot}
