"""An agent in words, and as a file to edit."""

import json
import textwrap
from pathlib import Path

from gridvision.atomic_writes import as_bytes
from gridvision.errors import GridvisionError
from gridvision.files import read_text
from scenarios.behaviour.examination import examine
from scenarios.behaviour.observing import finish
from scenarios.behaviour.sentences import describe
from scenarios.behaviour.usage import EPISODES, count_use
from scenarios.config.arguments import checked
from scenarios.config.layers import is_file
from scenarios.storage.agents import Agent
from scenarios.storage.champions import AgentLike, load_agent
from scenarios.storage.outputs import output_file

MOST_GENES = 200  # that are printed, of a controller with no notation


@checked
def explain(agent: AgentLike, out: str | Path | None = None, *, trials: bool = True) -> str:
    """Return a description of an agent, in sentences and then as named fields.

    `out` is a .toml file in which to save an editable copy of the agent. With `trials`, the text ends with the agent's
    results in the skill trials, and its score with each part switched off.
    """
    agent = load_agent(agent)
    if out is not None:
        _write_editable(agent, Path(out))
    lines = [_heading(agent), "", *_plainly(agent), "", *_body(agent)]
    if trials and (examination := examine(agent).lines()):
        lines += ["", *examination]
    return "\n".join(lines)


def _write_editable(agent: Agent, path: Path) -> None:
    if path.suffix.lower() != ".toml":
        raise GridvisionError(f"{path}: the editable form is TOML, so the name must end in .toml.")
    if not is_file(path):
        with output_file(path) as draft:
            draft.write_bytes(as_bytes(agent.as_toml()))
    elif read_text(path) != agent.as_toml():
        raise GridvisionError(f"{path}: already exists, and may hold your edits. Choose another name, or remove it.")


def _heading(agent: Agent) -> str:
    role = agent.scenario.roles[agent.role]
    options = ", ".join(f"{key} = {json.dumps(value, default=str)}" for key, value in role.options.items())
    generation = "" if agent.generation is None else f", generation {agent.generation}"
    controller = f"{role.controller} ({options})" if options else role.controller
    return f"The {agent.role} of {agent.scenario.name}{generation}: {controller}"


def _plainly(agent: Agent) -> list[str]:
    description = finish(describe(agent))
    return [description.summary, *(f"  {sentence}" for sentence in (*description.sentences, *description.remarks))]


def _body(agent: Agent) -> list[str]:
    if notation := agent.notation:
        use = count_use(agent)
        counted = [f"Use was counted over {use.decisions:,} decisions, in {EPISODES} games."] if use else []
        return [*notation.lines(agent.genes, use), *counted]
    design, controller = agent.scenario.design(agent.role), agent.controller
    about = controller.act.__doc__ if design is controller else type(design).__doc__
    lines = [" ".join(about.split())] if about else []
    if controller.genome is None:
        return [*lines, "It is scripted, and has no genes."]
    genes = agent.genes
    shown = " ".join(f"{gene:.3g}" for gene in genes[:MOST_GENES]) + " ..." * (len(genes) > MOST_GENES)
    lines.append(f"Its genes have no names. They are {controller.genome}:")
    return [*lines, *textwrap.wrap(shown, 100, initial_indent="  ", subsequent_indent="  ")]
