"""Experiments: scenarios and their presets, runs, agents and scores."""

from scenarios.agents import Agent
from scenarios.evolving import Progress, evolve, resume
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
    "evaluate",
    "evolve",
    "load_agent",
    "load_scenario",
    "presets",
    "resume",
    "score",
    "shipped_studies",
    "study",
    "trust",
]
