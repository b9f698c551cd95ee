"""Allowing the Python that a run, a study or an agent file carries. The rule itself is in `settings.plugins`."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from gridvision.errors import GridvisionError
from scenarios.settings import plugins
from scenarios.settings.arguments import checked
from scenarios.settings.documents import read_table
from scenarios.storage.agents import code_of_agent
from scenarios.storage.runs import named_in_run
from scenarios.storage.studies import Study, is_study


@checked
def trust(what: str | Path) -> None:
    """Allow the Python code inside a run, a study or an agent file to run on this machine. Read it first."""
    path = Path(what)
    for replicate in Study(path).replicates() if is_study(path) else ():
        if replicate.run:
            trust(replicate.path)
    for source in _code_carried(path).values():
        if plugins.trusted_origin(source) is None:  # resume looks there for a mend
            plugins.trust(source)


def _code_carried(path: Path) -> Mapping[str, plugins.Source]:
    with suppress(GridvisionError):  # whoever opens the file will name any fault
        if "controller" in (table := read_table(path)):
            return code_of_agent(path, table)
    named = named_in_run(path)
    return named.run.code if named else {}
