"""The public names. Editors and mypy read this as it stands, and `lazy_loader` imports each on first use."""

from . import envs as envs
from .analysis.rating import Ratings as Ratings
from .analysis.rating import rate as rate
from .behaviour.examination import examine as examine
from .checks.files import check as check
from .config.scenario import Scenario as Scenario
from .exporting import export as export
from .play.evaluating import evaluate as evaluate
from .play.scoring import Score as Score
from .play.scoring import score as score
from .play.tracing import trace as trace
from .runs.evolving import Progress as Progress
from .runs.evolving import evolve as evolve
from .runs.evolving import resume as resume
from .storage.agents import Agent as Agent
from .storage.champions import bundled_agents as bundled_agents
from .storage.champions import load_agent as load_agent
from .storage.loading import load_scenario as load_scenario
from .storage.loading import presets as presets
from .storage.runs import Run as Run
from .storage.studies import Replicate as Replicate
from .storage.studies import Study as Study
from .storage.trusting import trust as trust
from .studies.file import shipped_studies as shipped_studies
from .studies.runner import StudyProgress as StudyProgress
from .studies.runner import study as study
