"""Experiments: scenarios and their presets, runs, agents and scores."""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from scenarios.checking.files import check
from scenarios.evolving.loop import Progress, evolve, resume
from scenarios.explaining.examination import examine
from scenarios.exporting.writing import export
from scenarios.library.agents import Agent
from scenarios.library.finding import bundled_agents, load_agent, trust
from scenarios.library.runs import Run
from scenarios.library.studies import Replicate, Study
from scenarios.playing.scoring import Score, evaluate, score
from scenarios.settings.loading import load_scenario, presets
from scenarios.settings.scenario import Scenario
from scenarios.studying.file import shipped_studies
from scenarios.studying.running import StudyProgress, study

__all__ = [
    "Agent",
    "Progress",
    "Replicate",
    "Run",
    "Scenario",
    "Score",
    "Study",
    "StudyProgress",
    "bundled_agents",
    "check",
    "evaluate",
    "evolve",
    "examine",
    "export",
    "load_agent",
    "load_scenario",
    "presets",
    "resume",
    "score",
    "shipped_studies",
    "study",
    "trust",
]


def __getattr__(name: str) -> _ModuleType:
    """`scenarios.envs` needs the `rl` extra, so it is imported when it is first used."""
    if name != "envs":
        raise AttributeError(f"module 'scenarios' has no attribute {name!r}")
    return _import_module("scenarios.envs")
