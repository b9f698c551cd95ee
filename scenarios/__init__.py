"""Experiments: scenarios and their presets, runs, agents and scores. Each name is imported when it is first used."""

import logging
from typing import TYPE_CHECKING

from scenarios.hiding import hidden, refuse_hidden
from scenarios.lazy import lazily

refuse_hidden("gridvision", "controllers", "evolution")

if TYPE_CHECKING:
    from scenarios import envs as envs  # needs the `rl` extra
    from scenarios.analysis.rating import Ratings, rate
    from scenarios.behaviour.examination import examine
    from scenarios.checks.files import check
    from scenarios.evaluation.genomes import evaluate
    from scenarios.evaluation.scoring import Score, score
    from scenarios.evaluation.tracing import trace
    from scenarios.exports.writing import export
    from scenarios.runs.loop import Progress, evolve, resume
    from scenarios.settings.scenario import Scenario
    from scenarios.storage.agents import Agent
    from scenarios.storage.champions import bundled_agents, load_agent
    from scenarios.storage.loading import load_scenario, presets
    from scenarios.storage.runs import Run
    from scenarios.storage.studies import Replicate, Study
    from scenarios.storage.trusting import trust
    from scenarios.studies.file import shipped_studies
    from scenarios.studies.runner import StudyProgress, study
else:
    __getattr__, __dir__ = lazily(__name__)

if _clash := hidden("viewer"):  # only pictures need that one
    logging.getLogger("gridvision").warning(_clash)

__all__ = [
    "Agent",
    "Progress",
    "Ratings",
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
    "rate",
    "resume",
    "score",
    "shipped_studies",
    "study",
    "trace",
    "trust",
]
