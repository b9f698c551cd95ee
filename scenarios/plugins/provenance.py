"""Whose a file is: the user's own, or part of a run or a study, which may have come from anybody."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gridvision.errors import GridvisionError
from gridvision.files import is_file, read_text
from scenarios.plugins.loading import up_to_date
from scenarios.plugins.read_records import held_to
from scenarios.plugins.sources import Source, bundled, read_python
from scenarios.plugins.trust_store import has_run_from, is_trusted, named_at, trust, trust_copy

SETTINGS, MANIFEST, STUDY_MANIFEST = "scenario.toml", "run.json", "study.json"
_cautious = False  # within a command that a user gives to look at a file, to name a scenario does not run its Python


@contextmanager
def cautious() -> Iterator[None]:
    """Within this, only a `.py` that is itself named gains trust. It holds for every thread."""
    global _cautious
    before, _cautious = _cautious, True
    try:
        yield
    finally:
        _cautious = before


def grants_trust(file: Path) -> bool:
    """Whether to name this file of settings is to ask for its Python to run. Every file on the way to some code must.

    One that is not called .toml looks like data. An agent's file is never asked about, and never does.
    """
    return file.suffix.lower() == ".toml" and not _cautious and not _is_stored(file)


def is_loose(source: Source) -> bool:
    """Whether a text and its imports are `.py` files of their own, outside any run, study or agent file."""
    files = [Path(each.origin) for each in (source, *dict(source.imports).values())]
    return all(file.suffix.lower() == ".py" and not _is_stored(file) for file in files)


def allow(source: Source) -> None:
    """Trust a text that the user has agreed to run."""
    (trust if is_loose(source) else trust_copy)(source)


def is_run(path: Path) -> bool:
    return is_file(path / SETTINGS) and is_file(path / MANIFEST)


def read_code(path: Path, asked: bool) -> Source:
    """Read a Python file with its imports. A loose one is trusted if it is asked for, or has run from this path."""
    path = path.absolute()
    if is_run(run := path.parent.parent) and (copy := code_of_run(run).get(f"{path.parent.name}/{path.name}")):
        name = f"code/{path.name}"
        return held_to(record_of_run(run), name, at_home(copy, origin_tags(run).get(name)))
    source = read_python(path)
    if (asked or is_trusted(source) or has_run_from(path)) and is_loose(source):
        trust(source)
    return up_to_date(source)


def code_of_run(run: Path) -> dict[str, Source]:
    """The Python files that a run carries, by their names in its settings. None of them is run."""
    paths = (path for path in sorted(run.glob("code/**/*.py")) if not path.name.startswith("."))
    saved = {path.relative_to(run).as_posix(): Source(read_text(path), str(path.absolute())) for path in paths}
    return {name: source for name, source in bundled(saved).items() if name.count("/") == 1}


def files_of_agent(path: Path, texts: Mapping[str, str], record: Any = None) -> dict[str, Source]:
    """The maps and the Python files that an agent's file carries."""
    tags = origin_tags(path.parent)
    files = bundled({name: Source(text, f"{path} ({name})") for name, text in texts.items()})
    code = {name: at_home(each, tags.get(name)) for name, each in files.items() if name.endswith(".py")}
    return files | {name: held_to(record, name, each) for name, each in code.items()}


def record_of_run(run: Path) -> Any:
    return _entry(run / MANIFEST, "reads")


def origin_tags(run: Path) -> dict[str, str]:
    """For each Python file of a run, the tag of the place that it came from."""
    if is_run(run) and isinstance(tags := _entry(run / MANIFEST, "origins"), dict):
        return {name: tag for name, tag in tags.items() if isinstance(tag, str) and re.fullmatch("[0-9a-f]+", tag)}
    return {}


def original_of(copy: Source, tag: str | None) -> Source | None:
    """What the user's file now holds, if a copy was made of it."""
    with suppress(GridvisionError):
        if origin := named_at(copy, tag):
            return read_python(Path(origin))
    return None


def at_home(copy: Source, tag: str | None) -> Source:
    """Messages and debuggers should name the user's own files, unless those have changed."""
    original = original_of(copy, tag)
    return original if original and original.digest == copy.digest else copy


def _is_stored(file: Path) -> bool:
    folders = {*Path(os.path.abspath(file)).parents, *file.resolve().parents}  # noqa: PTH100 (with and without links)
    return any(is_run(each) or _holds_study(each) for each in folders)


def _holds_study(folder: Path) -> bool:
    """A file of that name may be another program's, or a study's file in JSON."""
    return is_file(file := folder / STUDY_MANIFEST) and isinstance(_entry(file, "conditions"), list)


def _entry(manifest: Path, key: str) -> Any:
    """None if the file is damaged, which whoever opens the run or the study will say."""
    with suppress(GridvisionError, ValueError, RecursionError, AttributeError):
        return json.loads(read_text(manifest)).get(key)
    return None
