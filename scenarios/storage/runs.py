"""A run folder, for reading. It may have been moved, and it may still be evolving."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from evolution import Generation
from evolution.search import Census
from gridvision.engine.living import Life, Saved, living_in
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.files import is_file, read_text
from scenarios.config.arguments import checked
from scenarios.config.documents import Table, read_table, read_versioned
from scenarios.config.layers import layers_of
from scenarios.config.resolving import resolve
from scenarios.config.scenario import Scenario
from scenarios.plugins.provenance import MANIFEST, SETTINGS, code_of_run, is_run
from scenarios.plugins.read_tracking import CHANGED
from scenarios.plugins.sources import Source
from scenarios.storage.agents import Agent, open_agent
from scenarios.storage.checkpoints import read_checkpoint
from scenarios.storage.columns import Columns, joined
from scenarios.storage.history import History
from scenarios.storage.lineage import Lineage, as_columns

FORMAT = 2
LOG, RESULT, FAILURE = "log.csv", "result.json", "failure.txt"


def failure(path: Path) -> str | None:
    """Why the run in a folder failed, if it did."""
    return f"Failed: {read_text(path / FAILURE).strip()}" if is_file(path / FAILURE) else None


def may_take_fix(path: Path) -> bool:
    """A run keeps to its code and its data unless it has failed, and for another reason than that they changed."""
    return (problem := failure(path)) is not None and CHANGED not in problem


def _is_verdict(verdict: object) -> bool:
    match verdict:
        case {"better": bool(), "gain": float(), "interval": [float(), float()]}:
            return True
    return False


def _is_result(result: Table, roles: object) -> bool:
    scores = result.get("scores")
    if not (isinstance(scores, dict) and list(scores) == roles and all(type(each) is dict for each in scores.values())):
        return False
    figures = [result.get("generation"), result.get("episodes"), *(each.get("fitness") for each in scores.values())]
    if not (isinstance(verdicts := result.get("verdicts", {}), dict) and all(map(_is_verdict, verdicts.values()))):
        return False
    counted = all(type(count := each.get("episodes")) is int and 0 < count <= 10**6 for each in scores.values())
    return counted and all(isinstance(figure, int | float) and abs(figure) < 1e200 for figure in figures)


class Run:
    """The folder that `evolve` writes."""

    @checked
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not is_run(self.path):
            raise GridvisionError(f"{self.path}: is not a run. A run is a folder with {SETTINGS} and {MANIFEST} in it.")
        self.manifest = read_versioned(self.path / MANIFEST, FORMAT)
        self.history = History(self.path / "history")

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    @cached_property
    def scenario(self) -> Scenario:
        """The settings with which it was evolved."""
        scenario = resolve(layers_of(SETTINGS, self.path), thorough=False)
        version = self.manifest.get("world_version")
        scenario.world.warn_of_version(version if isinstance(version, int) else 0, str(self.path))
        return scenario

    @property
    def code(self) -> dict[str, Source]:
        """The Python files that it carries, by their names in its settings. None of them is run."""
        return code_of_run(self.path)

    @cached_property
    def roles(self) -> tuple[str, ...]:
        """The roles that evolve, in the order of each generation's figures."""
        roles = self.manifest.get("roles")
        if not (isinstance(roles, list) and roles and roles == [role for role in self.scenario.roles if role in roles]):
            raise GridvisionError(
                f"{self.path / MANIFEST}: roles: must list the roles that evolve, not {brief(roles)}."
            )
        return tuple(roles)

    @property
    def generation(self) -> int:
        """The last generation that is complete; -1 if there is none yet."""
        return len(self.history) - 1

    @property
    def result(self) -> Table | None:
        """The last generation, the episodes played, each champion's score and verdict; None until the run has ended."""
        if not is_file(self.path / RESULT):
            return None
        result = read_table(self.path / RESULT)
        if not _is_result(result, self.manifest.get("roles")):
            cure = f"To write it again: gridvision resume {self.path}"
            raise GridvisionError(f"{self.path / RESULT}: is not a run's result. {cure}")
        return result

    @checked
    def champion(self, role: str | None = None, generation: int | None = None) -> Agent:
        """Return a generation's champion. By default, the final champion, or the latest if the run is unfinished."""
        role = self._role(role)
        file = self.path / f"{role}.json"
        if generation is None and is_file(self.path / RESULT) and is_file(file):
            return open_agent(file)
        last = self.generation
        if last < 0:
            raise GridvisionError(f"{self.path}: has no complete generation yet.")
        if generation is not None and generation not in range(last + 1):
            raise GridvisionError(f"{self.path}: has generations 0 to {last}, not {generation}.")
        number = last if generation is None else generation
        return Agent.of(self.scenario, role, self.history[number].champions[self.roles.index(role)], number)

    @checked
    def living(self, role: str | None = None) -> dict[int, Agent]:
        """Return an agent for each body that was alive when an ecology was last saved, by the body's number."""
        role, (generation, lives) = self._role(role), self.lives(role)
        return {body: Agent.of(self.scenario, role, life.genes, generation) for body, life in lives.items()}

    def lives(self, role: str | None) -> tuple[int, dict[int, Life]]:
        generation, saved = self.saved_world()
        if generation < 0:
            raise GridvisionError(f"{self.path}: has no complete generation yet.")
        return generation, living_in(saved, self._role(role))

    def saved_world(self) -> tuple[int, Saved]:
        """The generation after which an ecology was last saved, and its game as it then stood."""
        if not self.scenario.is_ecology:
            raise GridvisionError(f"{self.path}: is not an ecology, so it has champions and no living bodies.")
        if (checkpoint := read_checkpoint(self.path)) is None:
            raise GridvisionError(f"{self.path}: has no checkpoint, which is where an ecology keeps its world.")
        if "game" not in checkpoint["search"]:
            raise GridvisionError(f"{self.path}: its checkpoint is not that of an ecology.")
        return checkpoint["search"]["generation"] - 1, checkpoint["search"]["game"]

    def extinctions(self) -> dict[str, int]:
        """For each role of an ecology that has nobody left, the generation in which it died out."""
        ends: dict[str, int] = {}
        for each in self.history:
            gone = [role for role, census in zip(self.roles, each.census, strict=False) if not census.alive]
            ends = {role: ends.get(role, each.number) for role in gone}
        return ends

    def log(self) -> list[Table]:
        """Return the rows of log.csv."""
        return list(self.rows(self.history))

    @checked
    def individuals(self, role: str | None = None, *, genes: bool = True) -> Columns:
        """Return every individual of the run or of one role, as a dictionary of columns in order of id.

        The run must have `evolution.lineage` on. Genes take most of the memory, and `genes=False` leaves them out.
        """
        if not self.scenario.evolution.lineage:
            raise GridvisionError(
                f"{self.path}: has no record of its individuals. Evolve with --set evolution.lineage=true."
            )
        if not (count := len(self.history)):
            raise GridvisionError(f"{self.path}: has no complete generation yet.")
        roles = self.roles if role is None else [self._role(role)]
        table = joined([as_columns(self.lineage(each).records(count), each, genes) for each in roles])
        order = table["id"].argsort()
        return {name: column[order] for name, column in table.items()}

    def teammates(self, role: str) -> list[str]:
        """The other roles of its team that evolve."""
        return [other for other in self.roles if other != role and other not in self.scenario.world.foes_of(role)]

    @property
    def stand_ins(self) -> str:
        """Who takes the other evolving roles when a champion is scored, in words. Empty if there are none."""
        if any(map(self.teammates, self.roles)):
            return "with a scripted player in each other evolving role"
        return "against a scripted player" * (len(self.roles) > 1)

    def lineage(self, role: str) -> Lineage:
        return Lineage(self.path / "lineage" / f"{role}.npy")

    @property
    def columns(self) -> list[str]:
        difficulty = self.scenario.world.difficulty
        census = Census._fields if self.scenario.is_ecology else ()
        return ["generation", "role", "mean", "best", *([difficulty] if difficulty else []), "episodes", *census]

    def rows(self, generations: Iterable[Generation]) -> Iterator[Table]:
        world, columns = self.scenario.world, self.columns
        for each in generations:
            level = [each.difficulty * getattr(world, world.difficulty)] if world.difficulty else []
            for index, (role, mean, best) in enumerate(zip(self.roles, each.means, each.bests, strict=False)):
                census = each.census[index] if each.census else ()
                yield dict(zip(columns, [each.number, role, mean, best, *level, each.episodes, *census], strict=True))

    def _role(self, role: str | None) -> str:
        if role is None and len(self.roles) > 1:
            raise GridvisionError(f"{self.path}: has several champions. Name one, as in {self.path / self.roles[0]}.")
        if role is not None and role not in self.roles:
            raise GridvisionError(f"{self.path}: did not evolve {brief(role)}. {suggest(role, self.roles)}")
        return role or self.roles[0]


class RunAddress(NamedTuple):
    run: Run
    role: str | None
    generation: int | None

    def champions(self) -> list[Agent]:
        """That of its role, or if it names none, those of all."""
        return [self._replace(role=role).agent() for role in ([self.role] if self.role else self.run.roles)]

    def agent(self) -> Agent:
        """A champion, or for a role written as ROLE#17, that living body of an ecology."""
        if not (named := re.fullmatch(r"(.+)#([0-9]{1,12})", self.role or "")):
            return self.run.champion(self.role, self.generation)
        role, body, (generation, lives) = named[1], int(named[2]), self.run.lives(named[1])
        if self.generation not in (None, generation):
            raise GridvisionError(f"{self.run.path}: keeps only the bodies of its last generation, {generation}.")
        if body not in lives:
            hint = f"Among those alive are {', '.join(map(str, list(lives)[:8]))}" if lives else "They have died out"
            raise GridvisionError(f"{self.run.path}: body {body} is not among the living {role}. {hint}.")
        return Agent.of(self.run.scenario, role, lives[body].genes, generation)


def named_in_run(path: Path) -> RunAddress | None:
    """Take apart RUN, RUN@40, RUN/ROLE or RUN/ROLE@40. None if the path leads to no run."""
    generation = None
    if not is_run(path) and (numbered := re.fullmatch(r"(.+)@([0-9]{1,12})", str(path))):
        path, generation = Path(numbered[1]), int(numbered[2])
    if is_run(path):
        return RunAddress(Run(path), None, generation)
    if is_run(path.parent):
        return RunAddress(Run(path.parent), path.name.removesuffix(".json"), generation)
    return None
