"""Check whatever a user has written, before any time is spent on it."""

import re
import textwrap
from pathlib import Path

import tomli_w

from evolution import Algorithm
from gridvision import Controller, Design, World
from gridvision.engine.view_guard import refuse_peeking
from gridvision.errors import GridvisionError
from gridvision.files import is_file, read_text
from gridvision.settings import canonical
from scenarios.behaviour.course import Course, load_course
from scenarios.checks.code import check_code, check_object
from scenarios.checks.maps import check_map
from scenarios.checks.worlds import audit_world
from scenarios.config.arguments import checked
from scenarios.config.documents import parse_table
from scenarios.config.feasibility import check_evolvable
from scenarios.config.layers import MAPS, Layer
from scenarios.config.scenario import Scenario
from scenarios.play.variants import variant_layers, variants
from scenarios.plugins.loading import split_code_name
from scenarios.storage.agents import Agent
from scenarios.storage.finding import find, find_map
from scenarios.storage.loading import ScenarioLike, load_scenario
from scenarios.storage.runs import Run, is_run
from scenarios.storage.studies import Study, is_study
from scenarios.studies.file import StudyFile, load_study, shipped_studies

_STUDY_KEYS = {"scenario", "conditions", "sweep", "replicates"}
_COURSE_KEYS = {"path", "thing"}
_NUMBERS = re.compile(r"(?:^    [-+.\de]+,\n)+", re.MULTILINE)


@checked
def check(
    what: str | Path | Controller | Design | World | Algorithm | type, *, scenario: ScenarioLike | None = None
) -> str:
    """Check a map, controller, world, algorithm, scenario, study, course, agent or run, and return a description.

    A problem raises `GridvisionError`. Give code as `file.py`, `file.py:attribute`, or the object itself. A controller
    is tested in `scenario`, or else in the world that its file defines, or else in the built-in worlds.
    """
    home = None if scenario is None else load_scenario(scenario)
    if not isinstance(what, str | Path):
        return check_object(what, type(what).__name__ if not isinstance(what, type) else what.__name__, home)
    name, path = str(what), Path(what)
    if (reference := split_code_name(name)) and "#" not in reference[1]:
        return check_code(Layer({}, name, asked=True).fetch_code(reference[0]), reference[1], home)
    if not is_study(path) and (grid := find_map(name)):
        return check_map(grid)
    if is_file(path):
        return _check_file(path, home)
    if is_study(path):
        return _describe_study_folder(Study(path))
    if canonical(name) in shipped_studies():
        return _describe_study(load_study(name))
    if path.suffix and not (is_run(path) or is_run(path.parent)) and "@" not in path.name:
        raise GridvisionError(f"{name}: there is no such file.")
    return _describe(find(name), name)


def _check_file(path: Path, home: Scenario | None) -> str:
    text, name = read_text(path), str(path)
    keys = parse_table(text, name).keys()
    if keys & _STUDY_KEYS and not keys & {"controller", "extends"}:
        return _describe_study(load_study(path))
    if keys & _COURSE_KEYS:
        return _describe_course(load_course(path), name)
    return _describe(find(path, home), name)


def _describe(found: Agent | Run | Scenario, name: str) -> str:
    if isinstance(found, Agent):
        return _describe_agent(found, name)
    if isinstance(found, Scenario):
        if found.is_ecology:
            check_evolvable(found, name)
        played = audit_world(found.match)[-1:] if "world" in found.references else []
        return _describe_scenario(found, "\n".join([f"{name}: a scenario", *played, *_describe_variants(name)]))
    state = "finished" if found.result else "unfinished"
    return _describe_scenario(load_scenario(found.scenario), f"{name}: a run, {state} at generation {found.generation}")


def _describe_scenario(scenario: Scenario, heading: str) -> str:
    """The remarks are comments, so the whole is TOML."""
    remarks = [heading, *(_describe_role(scenario, role) for role in scenario.roles), *_describe_files(scenario)]
    comments = "".join(f"# {line}\n" for remark in remarks for line in remark.splitlines())
    return f"{comments}\n{_NUMBERS.sub(_side_by_side, tomli_w.dumps(scenario.table())).rstrip()}"


def _side_by_side(numbers: re.Match[str]) -> str:
    """tomli_w gives each gene a line of its own."""
    lines = textwrap.wrap(" ".join(numbers[0].split()), 100, break_on_hyphens=False)
    return "".join(f"    {line}\n" for line in lines)


def _describe_variants(name: str) -> list[str]:
    """Each is lined up as `trail` would do it, which finds its faults."""
    found = variants(name) if any(variant_layers(name)) else []
    return [f"variant {number}: {caption}" for number, (caption, _) in enumerate(found, 1)]


def _describe_agent(agent: Agent, name: str) -> str:
    scenario = agent.scenario
    born = "" if agent.generation is None else f", from generation {agent.generation}"
    heading = f"{name}: an agent of {scenario.name}, in the {scenario.world.kind} world{born}"
    options = [f"{key}: {value}" for key, value in scenario.roles[agent.role].options.items()]
    maps = f"map: {', '.join(scenario.world.map_names)}"
    return "\n".join([heading, _describe_role(scenario, agent.role), *options, maps])


def _describe_study(study: StudyFile) -> str:
    runs = study.replicates * len(study.conditions)
    lines = [f"{study.label}: a study of {runs} runs, {study.replicates} for each condition"]
    for name, scenario in study.conditions.items():
        algorithm = scenario.evolution
        length = f"{algorithm.episodes:,} episodes" if algorithm.episodes else f"{algorithm.generations:,} generations"
        size = "" if scenario.is_ecology else f", population {algorithm.population}"
        lines.append(f"{name}: {scenario.name}, {algorithm.algorithm}{size}, {length}")
    return "\n".join(lines)


def _describe_study_folder(study: Study) -> str:
    replicates = study.replicates()
    problems = [f"{each.condition} {each.number}: {each.problem}" for each in replicates if each.run is None]
    heading = f"{study.path}: a study with {len(replicates) - len(problems)} of its {len(replicates)} runs finished"
    return "\n".join([heading, *problems])


def _describe_course(course: Course, name: str) -> str:
    heading = f"{name}: a course of {len(course.path):,} frames, past {len(course.things)} things"
    return f"{heading}\nmap: {course.map.name}"


def _describe_role(scenario: Scenario, role: str) -> str:
    refuse_peeking(scenario.controllers[role].act)
    genome = scenario.controllers[role].genome
    genes = "no genes" if genome is None else f"{'evolving' if role in scenario.evolving else 'with'} {genome}"
    return f"{role}: {scenario.roles[role].controller}, {genes}"


def _describe_files(scenario: Scenario) -> list[str]:
    return [
        f"{name} is {'bundled' if Path(source.origin).parent == MAPS else source.origin}"
        for name, source in scenario.files.items()
    ]
