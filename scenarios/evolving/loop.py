"""Evolve and resume: the loop that joins a search, the workers and a run folder."""

import logging
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evolution import Generation
from evolution.evaluators import ClusterError, FatalWork
from evolution.individual import EvolutionError
from evolution.search import Brood, Search
from gridvision.errors import GridvisionError, PluginError
from gridvision.files import read_text, write_text
from gridvision.world import Facts
from scenarios.evolving.assembly import new_search
from scenarios.evolving.finals import crown
from scenarios.evolving.folders import Founders, found_run, holding, new_folder, refuse_if_used, write_settings
from scenarios.evolving.recorder import Recorder, read_checkpoint
from scenarios.evolving.stopping import Stopped, deferring_signals
from scenarios.library.runs import FAILURE, SETTINGS, Run
from scenarios.playing.jobs import Crew, Job, hire, trials_job
from scenarios.settings import plugins
from scenarios.settings.feasibility import check_evolvable
from scenarios.settings.layers import Overrides, is_file, layers_of, overriding
from scenarios.settings.loading import load_scenario, resolve
from scenarios.settings.scenario import Scenario

SAVE_EVERY = 2.0  # seconds

log = logging.getLogger("gridvision")


@dataclass(frozen=True)
class Progress:
    """A generation that has just ended, the roles to which its figures belong, and the share of the run done."""

    generation: Generation
    roles: tuple[str, ...]
    done: float


Listener = Callable[[Progress], None]


def evolve(
    scenario: Scenario | str | Path,
    out: str | Path | None = None,
    *,
    seed: int | None = None,
    generations: int | None = None,
    settings: Overrides | None = None,
    start_from: Run | str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Listener | None = None,
) -> Run:
    """Evolve a preset or a scenario into a new run folder, by default under `runs/`, and return the run.

    `start_from` takes another run's population, and scores it afresh. `cluster` is the address of a dask
    scheduler. The result depends on neither that nor `workers`.
    """
    given = {"seed": seed, "evolution.generations": generations}
    scenario = load_scenario(scenario, {**(settings or {}), **{k: v for k, v in given.items() if v is not None}})
    check_evolvable(scenario, scenario.name)
    if scenario.seed is None:
        scenario = replace(scenario, seed=secrets.randbelow(2**32))
    founders = () if start_from is None else _founders(_as_run(start_from), scenario)
    if out is not None:
        refuse_if_used(Path(out))
    with (
        hire(workers, cluster) as crew,
        holding(folder := new_folder(scenario.name) if out is None else Path(out)),
        deferring_signals(folder) as crew.check,
    ):
        run = found_run(folder, scenario, founders)
        run.scenario = scenario
        log.info("Evolving %s with seed %d, into %s", scenario.name, scenario.seed, folder)
        return _carry_on(run, crew, progress)


def resume(
    run: Run | str | Path,
    *,
    generations: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Listener | None = None,
) -> Run:
    """Carry a run on, to its own end or to `generations` in all. It ends as if it had never stopped."""
    folder = _as_run(run).path
    with hire(workers, cluster) as crew, holding(folder), deferring_signals(folder) as crew.check:
        run = Run(folder)
        _take_mended_code(run)
        longer = {} if generations is None else {"evolution.generations": generations}
        run.scenario = resolve([*layers_of(SETTINGS, folder, asked=False), overriding(longer, "--generations")])
        return _carry_on(run, crew, progress, rewrite_settings=bool(longer))


def reopen(run: Run) -> tuple[Search, Recorder]:
    """Return a held run's search as it was last saved, with the folder made to agree."""
    search = new_search(run.scenario)
    recorder = Recorder(run, search)
    recorder.restore()
    if search.generation - 1 > run.scenario.evolution.generations:
        raise GridvisionError(f"{run.path}: has reached generation {search.generation - 1}. Ask for that many or more.")
    recorder.rewind()
    return search, recorder


def brood_job(scenario: Scenario, brood: Brood) -> Job:
    role = scenario.evolving[brood.species]
    return trials_job(scenario, role, brood.genes, brood.seeds, brood.rivals, brood.difficulty)


def brood_scores(scenario: Scenario, brood: Brood, facts: Facts) -> np.ndarray:
    """Each species' fitness in each of a brood's episodes, as `Search.tell` takes it."""
    scores = np.stack([scenario.fitness(facts, role) for role in scenario.evolving], axis=-1)
    return scores.reshape(*brood.seeds.shape, -1)


def share_done(scenario: Scenario, last: Generation) -> float:
    method = scenario.evolution
    by_episodes = last.episodes / method.episodes if method.episodes else 0.0
    return min(max((last.number + 1) / (method.generations + 1), by_episodes), 1.0)


def share_saved(run: Run, search: Search) -> float:
    return share_done(run.scenario, run.history[search.generation - 1]) if search.generation else 0.0


def _carry_on(run: Run, crew: Crew, progress: Listener | None, rewrite_settings: bool = False) -> Run:
    search, recorder = reopen(run)
    if search.generation:
        log.info("Resuming %s after generation %d", run.path, search.generation - 1)
    if rewrite_settings:
        write_settings(run.path, run.scenario)
    try:
        _breed(run, search, recorder, crew, progress)
        recorder.rewrite_log()
        crown(run, search, crew)
    except EvolutionError as error:
        raise GridvisionError(f"{run.path}: {error}") from None
    except ClusterError as error:
        again = f"gridvision resume {run.path} --cluster ADDRESS"
        raise GridvisionError(f"{error} The run is saved. Start a scheduler, and then: {again}") from None
    except (PluginError, FatalWork) as error:
        write_text(run.path / FAILURE, f"{error}\n")
        raise PluginError(
            f"{error}\nThe run is saved. Mend the code, and then: gridvision resume {run.path}"
        ) from error
    (run.path / FAILURE).unlink(missing_ok=True)
    return Run(run.path)


def _breed(run: Run, search: Search, recorder: Recorder, crew: Crew, progress: Listener | None) -> None:
    """Ask, play and tell until the run is long enough. Between these the search is whole, and may be saved."""
    scenario = run.scenario
    out: dict[Brood, tuple[Job, Future[np.ndarray]]] = {}
    done = share_saved(run, search)
    saved = time.monotonic()
    while done < 1:
        for brood in search.broods():
            if brood not in out:
                job = brood_job(scenario, brood)
                out[brood] = job, crew.submit(job)
        awaited = search.pending if scenario.evolution.order == "arrival" else search.pending[:1]
        try:
            future = crew.wait(*(out[brood][1] for brood in awaited))
            brood = next(brood for brood in awaited if out[brood][1] is future)
            scores = brood_scores(scenario, brood, out.pop(brood)[0].facts(future.result()))
        except (Stopped, GridvisionError, ClusterError, FatalWork):
            recorder.save()
            raise
        if ended := search.tell(brood, scores):
            recorder.unsaved.append(ended)
            done = share_done(scenario, ended)
            if progress:
                progress(Progress(ended, scenario.evolving, done))
        if done >= 1 or time.monotonic() - saved > SAVE_EVERY:
            recorder.save()
            saved = time.monotonic()


def _as_run(run: Run | str | Path) -> Run:
    return run if isinstance(run, Run) else Run(run)


def _founders(old: Run, scenario: Scenario) -> Founders:
    """Each evolving role's population in an old run, the best first. A lone species may change its role."""
    checkpoint = read_checkpoint(old)
    if checkpoint is None or not checkpoint["search"]["ranked"]:
        raise GridvisionError(f"{old.path}: has no complete generation to start from.")
    lone = len(old.roles) == 1 and old.roles[0] not in scenario.evolving
    founders: list[np.ndarray | None] = [None] * len(scenario.evolving)
    for was, genes in zip(old.roles, checkpoint["search"]["ranked"], strict=True):
        if lone or was in scenario.evolving:
            index = 0 if lone else scenario.evolving.index(was)
            role = scenario.evolving[index]
            then, now = (checkpoint["fingerprint"][f"the genome of {was}"], str(scenario.controllers[role].genome))
            if then != now:
                raise GridvisionError(f"{old.path}: its {was} genomes are {then}, but {role} here needs {now}.")
            founders[index] = genes
    if all(genes is None for genes in founders):
        raise GridvisionError(f"{old.path}: evolved {' and '.join(old.roles)}, and neither evolves here.")
    return founders


def _take_mended_code(run: Run) -> None:
    """A run keeps to its own copy of a user's code, unless it failed there and the original has changed."""
    if not is_file(run.path / FAILURE):
        return
    for name, source in run.scenario.files.items():
        origin = plugins.trusted_origin(source)
        if origin and is_file(Path(origin)) and (text := read_text(Path(origin))) != source.text:
            plugins.trust(plugins.Source(text, origin))
            write_text(run.path / name, text)
            log.info("Taking the mended %s", origin)
