"""Evolve and resume: joining a search, the workers and a run folder."""

import logging
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evolution import Generation
from evolution.algorithms.individual import EvolutionError
from evolution.search import Search
from evolution.workers.evaluators import ClusterError, FatalWork
from gridvision.errors import GridvisionError, PluginError
from gridvision.files import read_text, write_text
from scenarios.evaluation.jobs import Workers, open_workers
from scenarios.runs.assembly import new_search
from scenarios.runs.folders import Founders, create_run, locked, new_folder, refuse_if_used, write_settings
from scenarios.runs.playoff import select_champions
from scenarios.runs.recorder import Recorder, read_checkpoint
from scenarios.runs.searching import play_broods, share_done
from scenarios.runs.stopping import deferring_signals
from scenarios.settings import plugins
from scenarios.settings.arguments import checked
from scenarios.settings.capture import captured_again
from scenarios.settings.feasibility import check_evolvable
from scenarios.settings.layers import Overrides, is_file, layers_of, overriding
from scenarios.settings.resolving import resolve
from scenarios.settings.scenario import Scenario
from scenarios.storage.loading import ScenarioLike, load_scenario
from scenarios.storage.runs import FAILURE, SETTINGS, Run

SAVE_EVERY = 2.0  # seconds

log = logging.getLogger("gridvision")


@dataclass(frozen=True)
class Progress:
    """A generation that has just ended, the roles to which its figures belong, and the share of the run done."""

    generation: Generation
    roles: tuple[str, ...]
    done: float


Listener = Callable[[Progress], None]


@checked
def evolve(
    scenario: ScenarioLike,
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
        open_workers(workers, cluster) as pool,
        locked(folder := new_folder(scenario.name) if out is None else Path(out)),
        deferring_signals(folder) as pool.check,
    ):
        run = create_run(folder, scenario, founders)
        run.scenario = scenario
        log.info("Evolving %s with seed %d, into %s", scenario.name, scenario.seed, folder)
        return _carry_on(run, pool, progress)


@checked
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
    with open_workers(workers, cluster) as pool, locked(folder), deferring_signals(folder) as pool.check:
        run = Run(folder)
        _take_mended_code(run)
        longer = {} if generations is None else {"evolution.generations": generations}
        run.scenario = resolve([*layers_of(SETTINGS, folder, asked=False), overriding(longer, "--generations")])
        return _carry_on(run, pool, progress, rewrite_settings=bool(longer))


def reopen(run: Run) -> tuple[Search, Recorder]:
    """Return a held run's search as it was last saved, with the folder made to agree."""
    search = new_search(run.scenario)
    recorder = Recorder(run, search)
    recorder.restore()
    if search.generation - 1 > run.scenario.evolution.generations:
        raise GridvisionError(f"{run.path}: has reached generation {search.generation - 1}. Ask for that many or more.")
    recorder.rewind()
    return search, recorder


def share_saved(run: Run, search: Search) -> float:
    return share_done(run.scenario, run.history[search.generation - 1]) if search.generation else 0.0


def _carry_on(run: Run, pool: Workers, progress: Listener | None, rewrite_settings: bool = False) -> Run:
    search, recorder = reopen(run)
    if search.generation:
        log.info("Resuming %s after generation %d", run.path, search.generation - 1)
    if rewrite_settings:
        write_settings(run.path, run.scenario)
    try:
        _breed(run, search, recorder, pool, progress)
        recorder.rewrite_log()
        select_champions(run, search, pool)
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


def _breed(run: Run, search: Search, recorder: Recorder, pool: Workers, progress: Listener | None) -> None:
    """Carry the search on until the run is long enough, saving it every few seconds."""
    done, saved = share_saved(run, search), time.monotonic()
    broods = play_broods(run.scenario, search, pool, recorder.save)
    while done < 1:
        if ended := next(broods):
            recorder.unsaved.append(ended)
            done = share_done(run.scenario, ended)
            if progress:
                progress(Progress(ended, run.scenario.evolving, done))
        if done >= 1 or time.monotonic() - saved > SAVE_EVERY:
            recorder.save()
            saved = time.monotonic()


def _as_run(run: Run | str | Path) -> Run:
    return run if isinstance(run, Run) else Run(run)


def _founders(old: Run, scenario: Scenario) -> Founders:
    """Each evolving role's population in an old run, the best first. Genes that evolved alone may change their role."""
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
        raise GridvisionError(f"{old.path}: evolved {' and '.join(old.roles)}, and none of those evolves here.")
    return founders


def _take_mended_code(run: Run) -> None:
    """A run keeps to its own copy of a user's code, unless it failed there and the original has changed."""
    if not is_file(run.path / FAILURE):
        return
    for name, source in run.code.items():
        origin = plugins.trusted_origin(source)
        mended = captured_again(source)
        if origin and is_file(Path(origin)):
            mended = plugins.Source(read_text(Path(origin)), origin)
        if mended and mended.text != source.text:
            plugins.trust(mended)
            write_text(run.path / name, mended.text)
            log.info("Taking the mended %s", mended.origin.removeprefix("your "))
