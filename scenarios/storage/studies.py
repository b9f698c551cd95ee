"""A study's folder, for reading: `study.json`, and an ordinary run at CONDITION/NUMBER for each replicate."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gridvision.errors import GridvisionError, SettingError, brief, within
from gridvision.files import is_file
from gridvision.settings import Settings, setting
from scenarios.config.arguments import checked
from scenarios.config.documents import read_versioned
from scenarios.config.resolving import MAX_SEED
from scenarios.plugins.provenance import STUDY_MANIFEST as MANIFEST
from scenarios.storage.columns import Columns, from_rows, with_facts
from scenarios.storage.runs import Run, failure, is_run

FORMAT = 1
MAX_CONDITIONS, MAX_REPLICATES = 1000, 10_000

FactorLevel = str | int | float  # of a factor in a sweep


class Outline(Settings):
    """What a study's file and its folder both say, beside the conditions."""

    name: str = setting("study", "What the study is called. By default the file's name.")
    description: str = setting("", "A line for `gridvision list` and the report.")
    replicates: int = setting(5, "Runs of each condition.", 1, MAX_REPLICATES)
    seed: int = setting(0, "Decides every run. If none is given, one is drawn and saved.", 0, MAX_SEED)


@dataclass(frozen=True)
class Replicate:
    """One run of one condition. It has either a finished `run` or a `problem`."""

    condition: str
    number: int  # from 1
    seed: int
    path: Path
    run: Run | None
    problem: str | None
    factors: Mapping[str, FactorLevel] = field(default_factory=dict, hash=False)  # in a sweep, its level of each


def is_study(path: str | Path) -> bool:
    return is_file(Path(path) / MANIFEST)


class Study:
    """The folder that `study` writes. It may have been moved, and it may be unfinished."""

    @checked
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not is_study(self.path):
            raise GridvisionError(f"{self.path}: is not a study. A study is a folder with {MANIFEST} in it.")
        file = self.path / MANIFEST
        table = read_versioned(file, FORMAT)
        names = table.get("conditions")
        with within(file, file=True):
            if not (isinstance(names, list) and names and all(isinstance(name, str) for name in names)):
                raise SettingError("conditions", f"must be a list of names, but is {brief(names)}.")
            if not _are_factors(factors := table.get("factors", {}), names):
                raise SettingError("factors", "must give every condition a level of each factor.")
            outline = Outline.read({key: table.get(key) for key in Outline.model_fields}, "")
        self.name, self.description, self.seed = outline.name, outline.description, outline.seed
        self.conditions: tuple[str, ...] = tuple(dict.fromkeys(names))
        self.factors: Mapping[str, Mapping[str, FactorLevel]] = factors  # in a sweep, each condition's levels
        self._numbers = range(1, outline.replicates + 1)

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    def replicates(self) -> list[Replicate]:
        """Return every replicate as it stands now, condition by condition, whether it finished or not."""
        return [self._replicate(condition, number) for condition in self.conditions for number in self._numbers]

    def scores(self) -> Columns:
        """Return a row for each finished run's champion: its condition, any factors, and its score on fresh seeds."""
        rows = []
        for each in self.replicates():
            own = {"condition": each.condition, **each.factors, "run": each.number, "seed": each.seed}
            for score in result["scores"].values() if each.run and (result := each.run.result) else ():
                rows.append(with_facts(own, {name: value for name, value in score.items() if name != "interval"}))
        return from_rows(rows)

    def _replicate(self, condition: str, number: int) -> Replicate:
        path = self.path / folder_name(condition) / str(number)
        try:
            run, problem = _finished_run(path), None
        except GridvisionError as error:
            run, problem = None, str(error)
        seed = replicate_seed(self.seed, condition, number)
        return Replicate(condition, number, seed, path, run, problem, self.factors.get(condition, {}))


def replicate_seed(seed: int, condition: str, number: int) -> int:
    """It depends on nothing else, so adding or reordering conditions and replicates changes no run.

    It has 53 bits, which every reader of JSON and CSV keeps exactly.
    """
    return int.from_bytes(_digest(f"{seed} {number} {condition}")[:8]) >> 11


def folder_name(name: str) -> str:
    """A name that every system allows, and that differs for any two texts even where case is ignored."""
    if re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}", name):
        return name
    stem = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:40].strip("-")
    return f"{stem}+{_digest(name).hex()[:10]}"


def _are_factors(factors: object, conditions: list[str]) -> bool:
    if not (isinstance(factors, dict) and factors.keys() in (set(), set(conditions))):
        return False
    cells = list(factors.values())
    alike = all(isinstance(cell, dict) and cell.keys() == cells[0].keys() for cell in cells)
    return alike and all(isinstance(level, FactorLevel) for cell in cells for level in cell.values())


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()


def _finished_run(path: Path) -> Run:
    """Return the run, or else raise what there is to say about it."""
    if failed := failure(path):
        raise GridvisionError(failed)
    if not is_run(path):
        raise GridvisionError("Missing: it has not been started, or its folder is gone.")
    run = Run(path)
    if run.result is None:
        reached = f"it has reached generation {run.generation}" if run.generation >= 0 else "it has only just begun"
        raise GridvisionError(f"Unfinished: {reached}.")
    return run
