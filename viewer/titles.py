"""What a picture or a window is called."""

from pathlib import Path

from scenarios import Agent, Scenario
from scenarios.storage.finding import Watchable

LONGEST = 32  # letters of a path, beyond which only its end is shown


def title_of(what: Watchable) -> str:
    """The name that the user gave. A scenario's own would be the same for all the runs of one preset."""
    if isinstance(what, Scenario):
        return what.name
    if isinstance(what, Agent):
        return f"{what.scenario.name}/{what.role}"
    path = Path(what)
    name = path.as_posix() if path.name else path.resolve().name
    return name if len(name) <= LONGEST else Path(*path.parts[-2:]).as_posix()
