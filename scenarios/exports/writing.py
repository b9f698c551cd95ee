"""Take an agent away, as source code with a page on its senses and a test of its actions."""

import hashlib
import keyword
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from controllers import DESIGNS
from controllers.export.blueprints import Blueprint, of_own_code
from controllers.export.rendering import LANGUAGES, render
from gridvision import Design
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.files import reason, write_text
from gridvision.jit.diagnostics import blaming
from gridvision.settings import canonical
from scenarios.exports.vectors import FORMAT, record_vectors
from scenarios.settings.arguments import checked, whole_number
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.lineups import matchup

MAX_STEPS = 100_000
VECTORS = "vectors.txt"
COMMENTS = {".py": "# {}", ".txt": "# {}", ".h": "/* {} */", ".c": "/* {} */", ".md": "<!-- {} -->"}


@checked
def export(agent: AgentLike, to: str, out: str | Path, *, name: str = "agent", steps: int = 10_000) -> list[Path]:
    """Write an agent into the folder `out`, in "python" or "c". Return the files' paths, the agent's own first.

    `name` names that file, and begins every name in C. The test vectors hold `steps` decisions. A file that is
    in the way is replaced only if an earlier export wrote it and nobody has changed it since.
    """
    language = canonical(to)
    if language not in LANGUAGES:
        raise GridvisionError(f"--to: {brief(to)} is not known. {suggest(language, LANGUAGES)}")
    steps = whole_number("steps", steps, 1, MAX_STEPS)
    _check_name(name)
    loaded = load_agent(agent)
    blueprint = _blueprint(loaded, language)
    folder, (source, test) = Path(out), LANGUAGES[language]
    paths = [folder / file for file in (name + source, "SENSES.md", "selftest" + test, VECTORS)]
    _check_room(folder, paths)

    scenario, role = matchup(loaded)
    vectors = record_vectors(scenario, role, blueprint, steps)
    tag = f"format {FORMAT} vectors {_digest(vectors)}"
    texts = render(blueprint, scenario.world, role, language, name, origin=_origin(loaded), steps=steps, tag=tag)
    texts[VECTORS] = f"{tag}\n{vectors}"
    for path in paths:
        write_text(path, _sealed(texts[path.name], path.suffix))
    return paths


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise GridvisionError(
            f"--name: {brief(name)} must be up to 40 small letters, digits and underscores, with a letter first."
        )
    if keyword.iskeyword(name) or name in {*sys.stdlib_module_names, "selftest", "stdio", "stdlib", "stdbool"}:
        raise GridvisionError(f"--name: {name} is taken by Python, C or the test. Choose another.")


def _check_room(folder: Path, paths: list[Path]) -> None:
    """Refuse, before any work, to write over anything of the user's."""
    try:
        if folder.exists() and not folder.is_dir():
            raise GridvisionError(f"{folder}: is a file. Give --out a folder.")
        for path in paths:
            if path.is_symlink() or (path.exists() and not _is_untouched(path)):
                raise GridvisionError(
                    f"{path}: is in the way, and is not as an export left it. Move it, or give --out another folder."
                )
    except (OSError, ValueError) as error:
        raise GridvisionError(f"{folder}: cannot be used: {reason(error)}.") from None


def _blueprint(agent: Agent, language: str) -> Blueprint:
    scenario, role = agent.scenario, agent.role
    design, spec, params = scenario.design(role), scenario.spec(role), scenario.params(role)[0]
    found = None
    if isinstance(design, Design):
        with blaming(design.export):
            found = design.export(spec, params)
    if isinstance(found, Blueprint):
        return found
    if isinstance(found, Mapping) and isinstance(found.get(language), str):
        return of_own_code(spec, params, agent.controller.memory, found)
    name, able = (
        scenario.roles[role].controller,
        [name for name, each in DESIGNS.items() if each.export is not Design.export],
    )
    why = f"is your own Python code, and has no Design whose export gives {language}"
    raise GridvisionError(
        f"{scenario.name}/{role}: cannot be exported, because its controller, {name}, "
        f"{'is scripted, so nothing in it has evolved' if name in DESIGNS else why}. These can be: {', '.join(able)}."
    )


def _origin(agent: Agent) -> str:
    generation = "" if agent.generation is None else f", generation {agent.generation}"
    return f"the {agent.role} of {agent.scenario.name[:200]}{generation}"


def _sealed(text: str, suffix: str) -> str:
    """Put a checksum on the first line, by which a later export knows that the file is safe to replace."""
    return COMMENTS[suffix].format(f"Written by gridvision export. Checksum {_digest(text)}") + "\n" + text


def _is_untouched(path: Path) -> bool:
    if not path.is_file():
        return False
    text = path.read_text(encoding="utf-8", errors="replace")
    return text == _sealed(text.partition("\n")[2], path.suffix)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
