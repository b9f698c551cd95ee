"""The text of a map or of a user's Python, with all that the Python imports from beside it.

In a run or an agent file, what `code/NAME.py` imports is kept under `code/NAME/`.
"""

import ast
import hashlib
import json
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gridvision.errors import GridvisionError
from gridvision.files import is_file, read_text
from scenarios.shadowing import PACKAGES

MAX_IMPORTS = 1000
RESERVED = sys.stdlib_module_names | {"gridvision"}  # names that a user's file never stands for

Name = tuple[str, ...]  # of a module, cut at its dots


class Read(NamedTuple):
    """A file that some Python opened, and that is not carried with it."""

    name: str
    digest: str
    when: str  # "start" if it was read as the text was loaded, "later", or else "written"


@dataclass(frozen=True)
class Source:
    """A text that is carried with a scenario, so that it needs no disk."""

    text: str
    origin: str  # where it was read from, for messages
    imports: tuple[tuple[str, "Source"], ...] = ()  # in order of their paths, such as pack/rules.py
    reads: frozenset[Read] | None = None  # what it read before it was stored, and must find again
    edition: int = 0  # how often this process has run it afresh, because a file that it reads had changed

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(self.text.encode("utf-8", "replace"))
        if self.imports:  # no text holds a zero
            digest.update(b"\0" + json.dumps([(path, each.text) for path, each in self.imports]).encode())
        return digest.hexdigest()[:32]

    def is_like(self, other: "Source") -> bool:
        """Whether either can stand for the other."""
        return (self.digest, self.reads or self.edition) == (other.digest, other.reads or other.edition)


def unbundled(files: Mapping[str, Source]) -> dict[str, str]:
    """The text of each file and each of its imports, under the name by which it is saved."""
    texts: dict[str, str] = {}
    for name, source in files.items():
        texts |= {f"{name.removesuffix('.py')}/{path}": each.text for path, each in source.imports}
        texts[name] = source.text
    return texts


def bundled(saved: Mapping[str, Source]) -> dict[str, Source]:
    """Give each saved file its imports back."""
    imports = defaultdict(list)
    for name in sorted(saved):
        parts = name.split("/")
        owner, path = "/".join(parts[:2]) + ".py", "/".join(parts[2:])
        if path.endswith(".py") and all(map(str.isidentifier, path.removesuffix(".py").split("/"))):
            imports[owner].append((path, saved[name]))
    return {name: replace(source, imports=tuple(imports[name])) for name, source in saved.items()}


def read_python(path: Path, others: Sequence[Path] = ()) -> Source:
    """Read a file and its imports. One that imports from the package that it is in brings that package."""
    path = path.absolute()
    source, root = Source(read_text(path), str(path)), path.parent
    while root.name.isidentifier() and is_file(root / "__init__.py"):
        root = root.parent
    package = path.parent.relative_to(root).parts
    if package and any(name[:1] == package[:1] for name in _imported(source.text, package, RESERVED)):
        return with_imports(source, [root, *others], package)
    return with_imports(source, [path.parent, *others], own=path.stem)


def with_imports(source: Source, roots: Sequence[Path], package: Name = (), own: str = "") -> Source:
    """Add what a text imports from some folders, and what that imports in turn. A package is taken whole.

    A file that imports its `own` name means the library that it is named after.
    """
    in_a_clone = any(is_file(root / "gridvision" / "__init__.py") for root in roots)
    reserved = RESERVED | set(PACKAGES if in_a_clone else ())
    wanted, found = [*_imported(source.text, package, reserved | {own}), package], {}
    while wanted:
        name = wanted.pop()
        root = next((root for root in roots if any(_files_of(name, root))), roots[0])
        for file in _files_of(name, root):
            if (path := file.relative_to(root).as_posix()) not in found:
                found[path] = Source(read_text(file), str(file))
                wanted += set(_imported(found[path].text, PurePosixPath(path).parent.parts, reserved))
            if len(found) > MAX_IMPORTS:
                raise GridvisionError(f"{source.origin}: imports over {MAX_IMPORTS:,} files. Install their package.")
    return replace(source, imports=tuple(sorted(found.items())))


def imported_names(path: Path, package: str) -> set[str]:
    """All that may be a module that a file imports, with the packages above them."""
    with suppress(GridvisionError):  # an extension module has no text
        names = _imported(read_text(path), tuple(filter(None, package.split("."))), RESERVED)
        return {".".join(name[: depth + 1]) for name in names for depth in range(len(name))}
    return set()


def _imported(text: str, package: Name, reserved: frozenset[str]) -> Iterator[Name]:
    """All that may be a module in a text's import statements, wherever in it they stand."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, RecursionError, MemoryError):  # running it will name the fault
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            start = package[: len(package) + 1 - level] if level else ()
            for alias in node.names:
                name = (*start, *(module.split(".") if module else ()), *alias.name.split("."))
                if level or name[0] not in reserved:
                    yield name


def _files_of(name: Name, folder: Path) -> Iterator[Path]:
    for part in name:
        if is_file(folder / part / "__init__.py"):
            yield from _whole_package(folder / part)
        elif is_file(file := folder / f"{part}.py"):
            yield file
            return
        folder /= part


def _whole_package(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.suffix == ".py" and path.stem.isidentifier() and is_file(path):
            yield path
        elif path.name.isidentifier() and is_file(path / "__init__.py"):
            yield from _whole_package(path)
