"""Experiments: scenarios and their presets, runs, agents and scores. Each name is imported when it is first used."""

import logging

import lazy_loader

from scenarios.shadowing import refuse_shadowed, shadowed

refuse_shadowed("gridvision", "controllers", "evolution")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("envs")  # it needs the `rl` extra

if _clash := shadowed("viewer"):  # only pictures need that one
    logging.getLogger("gridvision").warning(_clash)
