"""Experiments: scenarios and their presets, runs, agents and scores. Each name is imported when it is first used."""

import logging

import lazy_loader

from scenarios.hiding import hidden, refuse_hidden

refuse_hidden("gridvision", "controllers", "evolution")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("envs")  # it needs the `rl` extra

if _clash := hidden("viewer"):  # only pictures need that one
    logging.getLogger("gridvision").warning(_clash)
