"""The engine: maps, senses, the three worlds, and the contract that every controller keeps."""

from gridvision.contract import Controller, Design, Genome
from gridvision.errors import GridvisionError
from gridvision.kernels import compiled
from gridvision.mind import Arcs, Bars, Blocks, Steps, Strip
from gridvision.scene import Kind
from gridvision.senses import bearing, colour, goal, grey, look, noise, retina, velocity, weapon_ready
from gridvision.settings import setting
from gridvision.sight.eye import Spec, View
from gridvision.version import __version__

__all__ = [
    "Arcs",
    "Bars",
    "Blocks",
    "Controller",
    "Design",
    "Genome",
    "GridvisionError",
    "Kind",
    "Spec",
    "Steps",
    "Strip",
    "View",
    "__version__",
    "bearing",
    "colour",
    "compiled",
    "goal",
    "grey",
    "look",
    "noise",
    "retina",
    "setting",
    "velocity",
    "weapon_ready",
]
