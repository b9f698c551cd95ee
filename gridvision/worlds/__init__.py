"""The three worlds. Nothing outside a world's own file asks which world it is."""

from gridvision.world import World
from gridvision.worlds.arena import Arena
from gridvision.worlds.room import Room
from gridvision.worlds.xpilot import Xpilot

WORLDS: dict[str, type[World]] = {"arena": Arena, "room": Room, "xpilot": Xpilot}
