"""Evolve and resume: joining a search, the workers and a run folder."""

import logging
import os
import secrets
import shlex
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from evolution import Generation
from evolution.algorithms.individual import EvolutionError
from evolution.search import Search
from evolution.workers.evaluators import ClusterError, WorkerCrashError
from gridvision.errors import GridvisionError, PluginError, brief
from gridvision.files import write_text
from scenarios.config.arguments import checked
from scenarios.config.documents import to_json
from scenarios.config.feasibility import check_evolvable
from scenarios.config.layers import Overrides, layers_of, overriding
from scenarios.config.resolving import resolve
from scenarios.config.scenario import Scenario
from scenarios.play.jobs import Workers, open_workers
from scenarios.plugins.reloading import reload_code
from scenarios.runs.ecosystem import Ecosystem
from scenarios.runs.folders import (
    create_run,
    locked,
    new_folder,
    refuse_if_used,
    write_failure,
    write_files,
    write_settings,
)
from scenarios.runs.founders import founders_from
from scenarios.runs.fresh_scores import FreshScores
from scenarios.runs.notices import FLAT_GENERATIONS, Notices, software
from scenarios.runs.playoff import select_champions
from scenarios.runs.recorder import Recorder
from scenarios.runs.search_loop import play_batches, share_done
from scenarios.runs.search_setup import new_search
from scenarios.stopping import Stopped, catching_signals
from scenarios.storage.agents import Agent
from scenarios.storage.loading import ScenarioLike, load_scenario
from scenarios.storage.runs import FAILURE, MANIFEST, SETTINGS, Run, may_take_fix

SAVE_EVERY = 2.0  # seconds

log = logging.getLogger("gridvision")


@dataclass(frozen=True)
class Progress:
    """What `progress` receives: the latest generation, the roles of its figures, and the share of the run that is done.

    `fresh` is each champion's mean fitness on episodes that no run trains on. It is measured only occasionally, to save
    time, and `fresh_generation` is the generation at which it was last measured. An ecology has no `fresh`.
    """

    generation: Generation
    roles: tuple[str, ...]
    done: float
    fresh: tuple[float, ...] = ()
    fresh_generation: int = 0


Listener = Callable[[Progress], None]


@checked
def evolve(
    scenario: ScenarioLike,
    out: str | Path | None = None,
    *,
    seed: int | None = None,
    generations: int | None = None,
    settings: Overrides | None = None,
    start_from: Run | Agent | str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Listener | None = None,
    begun: Callable[[Run], None] | None = None,
) -> Run:
    """Evolve a preset, a scenario or a world into a new run folder, by default under `runs/`, and return the run.

    `start_from` starts from another run's population, or from an agent and mutants of it, and scores them again.
    `cluster` is the address of a dask scheduler. Neither `cluster` nor `workers` affects the result. `progress` is
    called after each generation, and may raise `StopIteration` to end the run there. `begun` is called with the run as
    soon as its folder exists.
    """
    given = {"seed": seed, "evolution.generations": generations}
    scenario = load_scenario(scenario, {**(settings or {}), **{k: v for k, v in given.items() if v is not None}})
    check_evolvable(scenario, scenario.name)
    _check_cluster(scenario, cluster)
    if scenario.seed is None:
        scenario = replace(scenario, seed=secrets.randbelow(2**32))
    founders = () if start_from is None else founders_from(start_from, scenario)
    if out is not None:
        refuse_if_used(Path(out))
    with (
        open_workers(workers, cluster) as pool,
        locked(folder := new_folder(scenario.name) if out is None else Path(out)),
        catching_signals(folder) as stop,
    ):
        pool.check = stop.check
        run = create_run(folder, scenario, founders)
        run.scenario = scenario
        log.info("Evolving %s with seed %d, into %s", scenario.name, scenario.seed, folder)
        if begun:
            begun(run)
        return _carry_on(run, pool, progress, cluster)


@checked
def resume(
    run: Run | str | Path,
    *,
    generations: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Listener | None = None,
) -> Run:
    """Continue a run to its planned end, or to a total of `generations`. The result is as if it had never stopped."""
    folder = (run if isinstance(run, Run) else Run(run)).path
    if cluster is not None and not may_take_fix(folder):  # whose code may not even load
        _check_cluster(Run(folder).scenario, cluster)
    with open_workers(workers, cluster) as pool, locked(folder), catching_signals(folder) as stop:
        pool.check, run = stop.check, Run(folder)
        if may_take_fix(folder):
            _take_fix(run)
        longer = {} if generations is None else {"evolution.generations": generations}
        run.scenario = resolve([*layers_of(SETTINGS, folder), overriding(longer, "--generations")])
        Notices().compare_software(run, software())
        return _carry_on(run, pool, progress, cluster, generations)


def _check_cluster(scenario: Scenario, cluster: str | None) -> None:
    if cluster is not None and scenario.is_ecology:
        raise GridvisionError(
            "--cluster: an ecology is one game, which workers cannot share. A study can give each a whole run."
        )


def _take_fix(run: Run) -> None:
    write_files(run.path, reload_code(run.path))
    if isinstance(reads := run.manifest.pop("reads", None), dict):
        write_text(run.path / MANIFEST, to_json(run.manifest))
        if any(reads.values()):
            log.info("Using the current versions of the files that its code reads")


def reopen(run: Run, again: str | None = None, new_length: bool = False) -> tuple[Search | Ecosystem, Recorder]:
    """Return a held run's search as it was last saved, with the folder made to agree."""
    then, now = run.manifest.get("world_version"), run.scenario.world.version
    if then not in (None, 0, now):
        raise GridvisionError(
            f"{run.path}: was started under version {brief(then)} of the world's rules, but the current version is "
            f"{now}, so it cannot be resumed. "
            f"Start a new run from it with: gridvision evolve SCENARIO --from {run.path}"
        )
    search = new_search(run.scenario)
    recorder = Recorder(run, search, again or _resume_command(run.path))
    recorder.restore()
    if search.generation - 1 > run.scenario.evolution.generations:
        raise GridvisionError(f"{run.path}: has reached generation {search.generation - 1}. Ask for that many or more.")
    recorder.rewind(new_length)
    if new_length and share_saved(run, search) >= 1:  # so no later save will write it
        with recorder.writing():
            write_settings(run.path / SETTINGS, run.scenario)
    return search, recorder


def share_saved(run: Run, search: Search | Ecosystem) -> float:
    return share_done(run.scenario.evolution, run.history[search.generation - 1]) if search.generation else 0.0


def _carry_on(
    run: Run, pool: Workers, progress: Listener | None, cluster: str | None, generations: int | None = None
) -> Run:
    length = ("--generations", generations)
    again = _resume_command(run.path, length, ("--cluster", cluster))
    try:
        search, recorder = reopen(run, again, new_length=generations is not None)
        (run.path / FAILURE).unlink(missing_ok=True)  # from here on it keeps to the code that it has
        if search.generation:
            log.info("Resuming %s after generation %d", run.path, search.generation - 1)
        _breed(run, search, recorder, pool, progress)
        recorder.rewrite_log()
        with recorder.writing():
            select_champions(run, search, pool)
    except EvolutionError as error:
        raise GridvisionError(f"{run.path}: {error}") from None
    except ClusterError as error:
        again = _resume_command(run.path, length, ("--cluster", "ADDRESS"))
        raise GridvisionError(f"{error} The run is saved. Start a scheduler, and then: {again}") from None
    except (PluginError, WorkerCrashError) as error:
        with suppress(GridvisionError):
            write_failure(run.path, str(error))
        raise PluginError(f"{error}\nThe run is saved. Fix the code, and then: {again}") from error
    return Run(run.path)


def _breed(run: Run, search: Search | Ecosystem, recorder: Recorder, pool: Workers, progress: Listener | None) -> None:
    """Carry the search on until the run is long enough, saving it every few seconds."""
    done, saved, notices = share_saved(run, search), time.monotonic(), Notices()
    opening = [run.history[number] for number in range(min(search.generation, FLAT_GENERATIONS))]
    if done < 1:
        notices.look_at_speed(run.scenario)
    fresh = FreshScores(run.scenario, pool, map(run.history.__getitem__, range(search.generation)))
    batches = play_batches(run.scenario.match, search, pool, recorder.save)
    while done < 1:
        try:
            ended = next(batches)
        except (PluginError, EvolutionError, Stopped):
            recorder.save_history()
            raise
        if ended:
            recorder.unsaved.append(ended)
            done = share_done(run.scenario.evolution, ended)
            notices.look_at_census(run, ended)
            if ended.number < FLAT_GENERATIONS:
                opening.append(ended)
                if done >= 1 or len(opening) == FLAT_GENERATIONS:
                    notices.look_at_scores(run, opening)
            if progress and not _goes_on_after(progress, ended, done, fresh, recorder):
                run.scenario = load_scenario(run.scenario, {"evolution.generations": ended.number})
                recorder.save(new_length=True)
                return
        if done >= 1 or time.monotonic() - saved > SAVE_EVERY:
            recorder.save()
            saved = time.monotonic()


def _goes_on_after(listener: Listener, ended: Generation, done: float, fresh: FreshScores, recorder: Recorder) -> bool:
    """Whatever the fresh episodes or a user's listener raise, the search is whole."""
    try:
        scores, scored = ((), 0) if ended.census else fresh.after(ended)
        listener(Progress(ended, recorder.run.scenario.evolving, done, scores, scored))
    except StopIteration:
        return False
    except BaseException:
        recorder.save()
        raise
    return True


def _resume_command(folder: Path, *flags: tuple[str, object]) -> str:
    words = ["gridvision", "resume", folder, *(word for flag in flags if flag[1] is not None for word in flag)]
    return subprocess.list2cmdline(map(str, words)) if os.name == "nt" else shlex.join(map(str, words))
