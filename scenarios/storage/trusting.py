"""Allowing the Python that a file or a folder holds or names. The rule itself is in `scenarios.plugins`."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError
from gridvision.files import is_file, locate
from scenarios.config.arguments import checked
from scenarios.config.documents import read_table
from scenarios.plugins.loading import split_reference
from scenarios.plugins.provenance import allow, code_of_run, files_of_agent, grants_trust, is_loose, read_code
from scenarios.plugins.sources import Source
from scenarios.plugins.trust_store import is_trusted
from scenarios.storage.rosters import is_roster, picks_of
from scenarios.storage.runs import named_in_run
from scenarios.storage.studies import Study, is_study

_LEADING_ON = ("extends", "scenario", "agent")  # the keys that name another file


@checked
def trust(what: str | Path) -> None:
    """Allow the Python in a run, a study, an agent or a scenario to run on this machine. Read it first."""
    for source in _code_in(_file_of(what), False, set()):
        allow(source)


def untrusted_code(what: str | Path) -> list[Source]:
    """The Python that a name leads to, and that would be refused."""
    return [source for source in _code_in(_file_of(what), True, set()) if not is_trusted(source)]


def _file_of(what: str | Path) -> Path:
    file, _ = split_reference(str(what)) or (what, "")
    return locate(file)


def _code_in(path: Path, asked: bool, seen: set[Path]) -> Iterator[Source]:
    """All of it but what is `asked` for, which needs no more trust. None of it is run."""
    if is_study(path):
        for replicate in Study(path).replicates():
            yield from code_of_run(replicate.path).values()
    elif is_roster(path):
        for pick in picks_of(path):
            yield from _code_in(pick, False, seen)
    elif not is_file(path):
        yield from code_of_run(named.run.path).values() if (named := named_in_run(path)) else ()
    elif path.suffix.lower() == ".py":
        source = read_code(path, asked=False)
        yield from () if asked and is_loose(source) else [source]
    elif path.resolve() not in seen:
        seen.add(path.resolve())
        with suppress(GridvisionError):  # whoever opens the file will name any fault
            table = read_table(path)
            if "controller" in table and isinstance(texts := table.get("files"), dict) and texts:
                files = files_of_agent(path, {name: str(text) for name, text in texts.items()})
                yield from (source for name, source in files.items() if name.lower().endswith(".py"))
            else:
                asked = asked and grants_trust(path) and "controller" not in table
                for name in _files_named("", table):
                    yield from _code_in(locate(name, path.parent), asked, seen)


def _files_named(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.items() if isinstance(value, dict) else ((key, each) for each in value):
            yield from _files_named(*inner)
    elif reference := split_reference(value):
        yield reference[0]
    elif isinstance(value, str) and key.rpartition(".")[2] in _LEADING_ON:
        yield value
