"""Allowing the Python that a run, a study or an agent file carries. The rule itself is in `settings.plugins`."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from gridvision.errors import GridvisionError
from scenarios.library.agents import read_agent
from scenarios.library.runs import named_in_run
from scenarios.library.studies import Study, is_study
from scenarios.settings import plugins
from scenarios.settings.documents import read_table


def trust(what: str | Path) -> None:
    """Allow the Python code inside a run, a study or an agent file to run on this machine. Read it first."""
    path = Path(what)
    for replicate in Study(path).replicates() if is_study(path) else ():
        if replicate.run:
            trust(replicate.path)
    for name, source in _files_carried(path).items():
        if name.startswith("code/") and plugins.trusted_origin(source) is None:  # resume looks there for a mend
            plugins.trust(source)


def _files_carried(path: Path) -> Mapping[str, plugins.Source]:
    is_agent = False
    with suppress(GridvisionError):  # whoever opens the file will name any fault
        is_agent = "controller" in read_table(path)
    if is_agent:
        return read_agent(path).scenario.files
    named = named_in_run(path)
    return named.run.scenario.files if named else {}
