"""Take an agent or a roster away, as source code with a page on its senses and a test of its actions."""

import keyword
import logging
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import numpy as np

from controllers import DESIGNS
from controllers.export import sense_fields
from controllers.export.blueprints import Blueprint, of_own_code
from controllers.export.kit.constants import HANDICAP, kit_constants
from controllers.export.languages import LANGUAGES
from controllers.export.rendering import AgentGroup, Export
from gridvision import Design, Spec
from gridvision.engine.game import Game
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.files import locate
from gridvision.physics.state import MOVES
from gridvision.plugin_errors import as_plugin_error
from gridvision.settings import canonical
from scenarios.config.arguments import checked, whole_number
from scenarios.play.lineups import matchup
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.outputs import OutputFolder, checksum, noting_inputs
from scenarios.storage.rosters import is_roster, picks_of

log = logging.getLogger("gridvision")

MAX_STEPS = 100_000
VECTORS = "vectors.txt"
COMMENTS = {".txt": "# {}", ".md": "<!-- {} -->"}  # in any other file, they are the language's
FORMAT = 1
FEWEST_EPISODES = 4  # long episodes are cut short, so that resets are always tested


@checked
@noting_inputs
def export(agent: AgentLike, to: str, out: str | Path, *, name: str = "agent", steps: int = 10_000) -> list[Path]:
    """Export an agent or a roster's folder to the folder `out`, in "python", "c", "js", "csharp" or "gdscript".

    Return the paths of the source file, the page that describes its senses, the self-test, the test vectors, and any
    other files. `name` is the name of the source file, the class name in C#, and the prefix of every name in C. The
    test vectors hold `steps` decisions. An existing file is replaced only if an earlier export wrote it and it has not
    changed since.
    """
    spellings = {canonical(word): each for each in LANGUAGES.values() for word in (each.key, each.title)}
    if (language := spellings.get(canonical(to))) is None:
        raise GridvisionError(f"--to: {brief(to)} is not known. {suggest(canonical(to), LANGUAGES)}")
    steps = whole_number("steps", steps, 1, MAX_STEPS)
    _check_name(name)
    members = _members(locate(agent)) if isinstance(agent, str | Path) and is_roster(locate(agent)) else {}
    agents = list(members.values()) or [load_agent(agent)]
    group = AgentGroup([_blueprint(each, language.key) for each in agents], list(members))
    written = Export(group, [each.scenario.world for each in agents], agents[0].role, language, name)
    folder, (source, page, test, *others) = Path(out), written.templates
    paths = [folder / file for file in (source, page, test, VECTORS, *others)]
    output = OutputFolder(folder, _is_sealed)
    output.check(paths)  # before the work, and not after

    vectors = _record_vectors(agents, written, steps)
    tag = f"format {FORMAT} vectors {checksum(vectors.encode())}"
    texts = written.render(_origin(agents[0]), steps, tag) | {VECTORS: f"{tag}\n{vectors}"}
    output.write({path: _sealed(texts[path.name], COMMENTS.get(path.suffix, language.remark)) for path in paths})
    if members:
        log.info("%s", written.naming)
    return paths


def _members(folder: Path) -> dict[str, Agent]:
    """A roster's agents, by the names of their constants."""

    def build_of(agent: Agent) -> tuple[object, ...]:
        world, role = agent.scenario.world, agent.scenario.roles[agent.role]
        kit = {key: value for key, value in kit_constants(world, agent.role).items() if key not in HANDICAP}
        return role.controller, role.options, world.spec_of(agent.role), kit

    agents = {path: load_agent(path) for path in picks_of(folder)}
    first, *others = agents
    for path in others:
        if build_of(agents[path]) != build_of(agents[first]):
            raise GridvisionError(
                f"{path}: has another controller, eye or body than {first.name}, so the two cannot share a kit. "
                f"Export it alone, and take its row out of roster.csv."
            )
    return {path.stem.upper().replace("-", "_"): agent for path, agent in agents.items()}


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise GridvisionError(
            f"--name: {brief(name)} must be up to 40 lowercase letters, digits and underscores, with a letter first."
        )
    if keyword.iskeyword(name) or name in {*sys.stdlib_module_names, "selftest", "stdio", "stdlib", "stdbool"}:
        raise GridvisionError(f"--name: {name} is taken by one of the languages, or by the test. Choose another.")


def _blueprint(agent: Agent, language: str) -> Blueprint:
    scenario, role = agent.scenario, agent.role
    design, spec, params = scenario.design(role), scenario.world.spec_of(role), scenario.match.params(role)[0]
    found = None
    if isinstance(design, Design):
        with as_plugin_error(design.export):
            found = design.export(spec, params)
    if isinstance(found, Blueprint):
        return _watchful(found, spec)
    if isinstance(found, Mapping) and isinstance(found.get(language), str):
        return of_own_code(spec, params, agent.controller.memory, found)
    name = scenario.roles[role].controller
    able = [name for name, each in DESIGNS.items() if each.export is not Design.export]
    why = f"is your own Python code, and has no Design whose export gives {language}"
    raise GridvisionError(
        f"{scenario.name}/{role}: cannot be exported, because its controller, {name}, "
        f"{'is scripted, so nothing in it has evolved' if name in DESIGNS else why}. These can be: {', '.join(able)}."
    )


def _watchful(blueprint: Blueprint, spec: Spec) -> Blueprint:
    """The kit needs rays for the limits of fair play, even if the agent reads none."""
    if blueprint.blocks or not (spec.motion and (spec.motion.reaction or spec.motion.asleep)):
        return blueprint
    return replace(blueprint, senses=[*blueprint.senses, *sense_fields.of_retina(spec.ring)])


def _origin(agent: Agent) -> str:
    generation = "" if agent.generation is None else f", generation {agent.generation}"
    return f"the {agent.role} of {agent.scenario.name[:200]}{generation}"


def _sealed(text: str, comment: str) -> str:
    """Exports are copied about singly, and share folders. So each file has its own checksum, on its first line."""
    return comment.format(_seal(text.encode())) + "\n" + text


def _is_sealed(path: Path) -> bool:
    first, _, rest = path.read_bytes().partition(b"\n")
    return re.fullmatch(rf"\W+{_seal(rest)}\W*".encode(), first) is not None


def _seal(data: bytes) -> str:
    return f"Written by gridvision export. Checksum {checksum(data)}"


def _record_vectors(agents: Sequence[Agent], written: Export, steps: int) -> str:
    """Return test vectors: the blocks that may be read, and then `steps` real decisions, shared among the agents."""
    lines = [f"block {' '.join(str(int(value)) for value in block)}" for block in written.group.blocks]
    for member, agent in enumerate(agents):
        share = len(range(member, steps, len(agents)))
        lines += islice(_decisions(agent, written, member, -(-share // FEWEST_EPISODES)), share)
    return "\n".join(lines) + "\n"


def _decisions(agent: Agent, written: Export, member: int, most: int) -> Iterator[str]:
    """Bodies that share a role take turns in a game, but each one's decisions are given together."""
    (scenario, role), group = matchup(agent), written.group
    index, memory_size = scenario.world.roles.index(role), scenario.controllers[role].memory
    reset, blueprint = f"reset {member}\n" if group.members else "reset\n", group.blueprints[member]
    numbers = [group.blocks.index(block) for block in blueprint.blocks]
    for seed in count():
        game = scenario.start(seed)
        bodies = game.state.bodies
        lines: dict[int, list[str]] = {}
        ours, recorded = bodies["role"] == index, 0
        while not game.over and recorded < most:
            thinking = np.flatnonzero(ours & bodies["thinks"]).tolist()
            # A new life begins with a memory of zeros.
            newborn = [not game.memory[body].view(np.uint64).any() for body in thinking]
            game.step(advance=False)
            for body, is_new in zip(thinking, newborn, strict=True):
                seen = _blocks_read(blueprint, game.memory[body, :memory_size], numbers) if group.blocks else []
                lines.setdefault(body, []).append(reset * is_new + _step(game, body, written, seen))
            game.step(think=False)
            recorded += len(thinking)
        for of_one_body in lines.values():
            yield from of_one_body


def _blocks_read(blueprint: Blueprint, memory: np.ndarray, numbers: Sequence[int]) -> list[float]:
    """How many there were, and then each one's number in the file and the sum of its bytes."""
    reads = list(blueprint.blocks_read(memory))
    seen: list[float] = [len(reads)]
    for index, mean in reads:
        block = blueprint.blocks[index]
        seen += numbers[index], round(mean * 255 * block.width * block.height)
    return seen


def _step(game: Game, body: int, written: Export, seen: list[float]) -> str:
    view = game.view(body)
    numbers: list[float] = []
    for sense in written.senses:
        value = sense.read(view)
        numbers += value.tolist() if sense.per_ray else [float(value)]
    numbers += [*seen, *(game.state.actions[body][name] for name in (*MOVES, *written.spec.own_actions))]
    return "step" + " %.17g" * len(numbers) % tuple(numbers)  # Mono misreads some numbers that are written shorter
