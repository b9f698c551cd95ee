"""What a picture or a window is called."""

import os
from pathlib import Path

from scenarios import Agent, Run, Scenario
from scenarios.storage.finding import Watchable
from scenarios.storage.runs import is_run
from scenarios.storage.studies import is_study


def title_of(what: Watchable) -> str:
    """The name that the user gave, without its folders. A scenario's own is the same for all runs of one preset."""
    if isinstance(what, Agent):
        return f"{what.scenario.name}/{what.role}"
    if not isinstance(what, Run | str | Path):
        return what.name if isinstance(what, Scenario) else "your controller"
    path = Path(what)
    if is_run(path.parent) and not is_run(path):  # RUN/ROLE
        return f"{title_of(path.parent)}/{path.name}"
    if path.name in ("", ".."):
        return "this run"
    is_nested = is_study(path.parent.parent) or not os.path.isdir(path.parent)  # noqa: PTH112 (as PRESET/ROLE is)
    return "/".join(path.parts[-1 - is_nested :])
