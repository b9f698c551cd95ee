"""Experiments: scenarios and their presets, runs, agents and scores."""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from scenarios.agents import Agent
from scenarios.checking import check
from scenarios.evolving import Progress, evolve, resume
from scenarios.examination import examine
from scenarios.exporting import export
from scenarios.library import bundled_agents, load_agent, trust
from scenarios.loading import load_scenario, presets
from scenarios.runs import Run
from scenarios.scenario import Scenario
from scenarios.scoring import Score, evaluate, score
from scenarios.study_file import shipped_studies
from scenarios.study_folder import Replicate, Study
from scenarios.studying import StudyProgress, study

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
