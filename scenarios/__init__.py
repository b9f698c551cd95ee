"""Experiments: scenarios and their presets, runs, agents and scores. Each name is imported when it is first used."""

from typing import TYPE_CHECKING

from scenarios.lazy import lazily

if TYPE_CHECKING:
    from scenarios import envs as envs  # needs the `rl` extra
    from scenarios.checking.files import check
    from scenarios.evolving.loop import Progress, evolve, resume
    from scenarios.explaining.examination import examine
    from scenarios.exporting.writing import export
    from scenarios.library.agents import Agent
    from scenarios.library.finding import bundled_agents, load_agent
    from scenarios.library.runs import Run
    from scenarios.library.studies import Replicate, Study
    from scenarios.library.trusting import trust
    from scenarios.playing.scoring import Score, evaluate, score
    from scenarios.settings.loading import load_scenario, presets
    from scenarios.settings.scenario import Scenario
    from scenarios.studying.file import shipped_studies
    from scenarios.studying.running import StudyProgress, study
else:
    __getattr__, __dir__ = lazily(__name__)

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
