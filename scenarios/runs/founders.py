"""The genes from which `--from` starts a run: an old run's populations, or some agents and mutants of them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from evolution.seeds import Stream, generator
from gridvision.errors import GridvisionError, suggest
from gridvision.files import is_file
from gridvision.settings import canonical
from scenarios.config.scenario import Scenario
from scenarios.runs.folders import Founders
from scenarios.storage.agents import Agent
from scenarios.storage.champions import PROGRAMMED, bundled_agents, load_agent
from scenarios.storage.checkpoints import read_checkpoint
from scenarios.storage.runs import Run, is_run, named_in_run


class _Source(NamedTuple):
    role: str
    genome: str  # in words
    genes: np.ndarray  # a row for each member of a population, the best first; or one agent's


def founders_from(source: Run | Agent | str | Path, scenario: Scenario) -> Founders:
    """Genes for each evolving role that has some. Those that come alone may change their role."""
    name, sources = (source.path if isinstance(source, Run) else source), _sources(source)
    lone = len(sources) == 1 and sources[0].role not in scenario.evolving
    founders: list[np.ndarray | None] = [None] * len(scenario.evolving)
    for was, then, genes in sources:
        if lone or was in scenario.evolving:
            index = 0 if lone else scenario.evolving.index(was)
            role = scenario.evolving[index]
            if then != (now := str(scenario.controllers[role].genome)):
                raise GridvisionError(f"{name}: its {was} genomes are {then}, but {role} here needs {now}.")
            founders[index] = genes if genes.ndim > 1 else _with_mutants(genes, scenario, index)
    if all(genes is None for genes in founders):
        roles = " and ".join(each.role for each in sources)
        raise GridvisionError(f"{name}: evolved {roles}, and none of those evolves here.")
    return founders


def _sources(source: Run | Agent | str | Path) -> list[_Source]:
    if isinstance(source, Run) or (not isinstance(source, Agent) and is_run(Path(source))):
        return _populations(source if isinstance(source, Run) else Run(source))
    agents = [source] if isinstance(source, Agent) else _agents(Path(source))
    if not all(agent.controller.genome for agent in agents):
        raise GridvisionError(f"{source}: has no genes to start from.")
    return [_Source(agent.role, str(agent.controller.genome), agent.genes) for agent in agents]


def _populations(old: Run) -> list[_Source]:
    checkpoint = read_checkpoint(old.path)
    if checkpoint is None or not checkpoint["search"]["ranked"]:
        raise GridvisionError(f"{old.path}: has no complete generation to start from.")
    ranked = zip(old.roles, checkpoint["search"]["ranked"], strict=True)
    return [_Source(role, checkpoint["fingerprint"][f"the genome of {role}"], genes) for role, genes in ranked]


def _agents(path: Path) -> list[Agent]:
    """A preset, or a generation of a run, stands for all of its champions."""
    if is_file(path) or canonical(str(path)) in PROGRAMMED:
        return [load_agent(path)]
    if named := named_in_run(path):
        return named.champions()
    bundled, wanted = bundled_agents(), canonical(path.as_posix())
    if not (files := [file for name, file in bundled.items() if wanted in (name, name.partition("/")[0])]):
        near = [name for name in bundled if name.partition("/")[0] == wanted.partition("/")[0]]
        hint = f" {suggest(wanted, near)}" if near else ""
        raise GridvisionError(f"{path}: is not a run. Nor is it an agent's file or a bundled agent.{hint}")
    return [load_agent(file) for file in files]


def _with_mutants(genes: np.ndarray, scenario: Scenario, index: int) -> np.ndarray:
    """One good genome among random ones would soon be crossed away."""
    genome = scenario.controllers[scenario.evolving[index]].genome
    assert genome
    algorithm = scenario.evolution.for_role(genome, generator(scenario.seed or 0, Stream.BREEDING, index, 1))
    return np.vstack([genes, algorithm.mutants(np.tile(genes, (algorithm.population - 1, 1)))])
