"""Experiments: scenarios and their presets, runs, agents and scores."""

from scenarios.agents import Agent
from scenarios.evolving import Progress, evolve, resume
from scenarios.library import bundled_agents, load_agent, trust
from scenarios.loading import load_scenario, presets
from scenarios.runs import Run
from scenarios.scenario import Scenario
from scenarios.scoring import Score, evaluate, score

__all__ = [
    "Agent",
    "Progress",
    "Run",
    "Scenario",
    "Score",
    "bundled_agents",
    "evaluate",
    "evolve",
    "load_agent",
    "load_scenario",
    "presets",
    "resume",
    "score",
    "trust",
]
