"""Running a study: workers play whole runs, a few seconds at a time, and this process alone writes their folders."""

import logging
import math
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from evolution import Generation
from evolution.algorithms.individual import EvolutionError
from evolution.workers.evaluators import ClusterError, Evaluator, Threads, WorkerCrashError, usable_cores
from evolution.workers.processes import Processes
from gridvision.errors import GridvisionError, brief
from gridvision.files import is_file, write_text
from scenarios.config.arguments import checked
from scenarios.config.documents import to_json
from scenarios.config.layers import Overrides
from scenarios.play.jobs import MAX_WORKERS, POLL_INTERVAL, Workers, check_workers, connect
from scenarios.plugins.read_records import adopt_record
from scenarios.runs.evolving import SAVE_EVERY, reopen, share_saved
from scenarios.runs.fingerprints import changes_in_run
from scenarios.runs.folders import create_run, locked, write_failure, write_files
from scenarios.runs.notices import FLAT_GENERATIONS, Notices, software
from scenarios.runs.playoff import select_champions
from scenarios.stopping import catching_signals
from scenarios.storage.runs import FAILURE, Run, is_run
from scenarios.storage.studies import FORMAT, MANIFEST, Replicate, Study, folder_name, is_study, replicate_seed
from scenarios.studies.file import StudyFile, load_study
from scenarios.studies.jobs import SearchJob

SAVES_A_SECOND = 10  # with many workers, jobs grow longer than SAVE_EVERY so that the disk keeps up
BREEDING_SHARE = 0.95  # of a run's work. The rest is the play-off
SLOW_START = 15.0  # seconds without a job, after which the pause is explained
FEWEST_RUNS = 4  # a condition, with which a report can say that two conditions differ

log = logging.getLogger("gridvision")


@dataclass(frozen=True)
class StudyProgress:
    """How many of a study's runs have ended, and the share of all its work that is done."""

    finished: int
    failed: int
    total: int
    done: float


@checked
def study(
    file: str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    settings: Overrides | None = None,
    replicates: int | None = None,
    progress: Callable[[StudyProgress], None] | None = None,
) -> Study:
    """Run a study file or a bundled study into a folder, by default `runs/NAME`, and return the study.

    Call it again to resume an unfinished study. If a run fails, the failure is recorded and the other runs continue.
    `settings` applies to every condition. Neither `workers` nor `cluster` affects the result.
    """
    check_workers(workers)
    wanted = load_study(file, settings, replicates)
    folder = Path("runs", folder_name(wanted.name)) if out is None else Path(out)
    _refuse_if_used(folder)
    if is_study(folder) and (others := set(Study(folder).conditions) - wanted.conditions.keys()):
        wanted = load_study(file, settings, replicates, known=others)
    cores = 1 if cluster is not None else workers or usable_cores()
    with closing(_evaluator(cores, cluster, workers)) as evaluator, locked(folder), catching_signals(folder) as stop:
        result = _create_study(folder, wanted)
        everyone = result.replicates()
        left = sorted((each for each in everyone if each.run is None), key=lambda each: each.number)
        log.info("Study with seed %d, in %s: %d of %d runs to go", result.seed, folder, len(left), len(everyone))
        if wanted.replicates < FEWEST_RUNS and len(wanted.conditions) > 1 and not wanted.factors:
            log.info("With fewer than %d runs per condition, a report cannot show that conditions differ.", FEWEST_RUNS)
        threads = max(1, cores // max(1, len(left)))  # more than one only if there are cores to spare
        runner = StudyRunner(wanted, evaluator, threads, len(everyone))
        for run in (each.run for each in everyone if each.run and left):
            runner.notices.compare_software(run, software())
        try:
            runner.run_all(left, stop.check, progress)
        except ClusterError as error:
            raise GridvisionError(f"{error} The study is saved. Start a scheduler, and run the study again.") from None
    return result


def _evaluator(cores: int, cluster: str | None, workers: int | None) -> Evaluator:
    """Threads would share one GIL for all the breeding, so a machine's cores each get a process."""
    if cluster is not None:
        return connect(cluster, workers)
    return Processes(cores) if cores > 1 else Threads(1)


class StudyRunner:
    """Keeps the workers busy. Each run in progress has a thread here, which waits for its jobs and saves them."""

    def __init__(self, wanted: StudyFile, evaluator: Evaluator, threads: int, total: int) -> None:
        self.conditions = wanted.conditions
        self.evaluator = evaluator
        self.threads = threads  # for each job
        self.total = total
        self.shares: dict[Path, float] = {}  # of each run in progress
        self.notices = Notices()
        self.stopping = threading.Event()
        self.explain_at = time.monotonic() + SLOW_START

    def run_all(
        self, left: list[Replicate], check: Callable[[], None], progress: Callable[[StudyProgress], None] | None
    ) -> None:
        waiting, finished, failed, shown = deque(left), self.total - len(left), 0, None
        active: dict[Future[bool], Path] = {}
        with ThreadPoolExecutor(MAX_WORKERS, thread_name_prefix="runs") as pool:
            try:
                while waiting or active:
                    check()
                    self._explain_slow_start()
                    while waiting and len(active) <= self.evaluator.workers:  # one to spare, while others are saved
                        replicate = waiting.popleft()
                        active[pool.submit(self._attempt, replicate)] = replicate.path
                    for future in wait(active, POLL_INTERVAL, FIRST_COMPLETED).done:
                        del active[future]
                        finished, failed = finished + future.result(), failed + (not future.result())
                    partly = BREEDING_SHARE * sum(self.shares.get(path, 0.0) for path in active.values())
                    now = StudyProgress(finished, failed, self.total, (finished + failed + partly) / self.total)
                    if progress and now != shown:
                        progress(shown := now)
            finally:
                self.stopping.set()

    def _attempt(self, replicate: Replicate) -> bool:
        """Return whether the run finished. If it failed, its folder says why."""
        with locked(replicate.path):
            try:
                self._evolve(replicate)
            except (GridvisionError, EvolutionError, WorkerCrashError, MemoryError) as error:
                problem = str(error) or "there is not enough memory."
                write_failure(replicate.path, problem)
                log.warning("Run %d of %s failed: %s", replicate.number, brief(replicate.condition), problem)
                return False
        return True

    def _evolve(self, replicate: Replicate) -> None:
        scenario, folder = replace(self.conditions[replicate.condition], seed=replicate.seed), replicate.path
        pool = Workers(self.evaluator, self._check)
        run = Run(folder) if is_run(folder) else None
        if is_file(folder / FAILURE):
            if run:
                write_files(folder, scenario.files)  # its code may have been fixed
            (folder / FAILURE).unlink()
        run = run or create_run(folder, scenario)
        run.scenario = scenario
        search, recorder = reopen(run)
        opening: list[Generation] = []
        while (share := share_saved(run, search)) < 1:
            self.shares[folder] = share
            seconds = max(SAVE_EVERY, self.evaluator.workers / SAVES_A_SECOND)
            job = SearchJob(scenario.match, search.state(), seconds, self.threads)
            state, recorder.unsaved, theirs, reads = pool.wait(self.evaluator.call(job.run)).result()
            adopt_record(reads, scenario.files)
            self.notices.compare_software(run, theirs)
            self.explain_at = math.inf
            for ended in recorder.unsaved:
                self.notices.look_at_census(run, ended)
            search.restore(state)
            recorder.save()
            if search.generation >= FLAT_GENERATIONS or share_saved(run, search) >= 1:
                opening = opening or list(islice(run.history, FLAT_GENERATIONS))
                self.notices.look_at_scores(run, opening)
        self.shares[folder] = 1.0
        recorder.rewrite_log()
        select_champions(run, search, pool)

    def _explain_slow_start(self) -> None:
        if self.evaluator.workers and time.monotonic() > self.explain_at:
            self.explain_at = math.inf
            log.info("The workers are starting. The first time, they have to compile, which takes a while.")

    def _check(self) -> None:
        if self.stopping.is_set():
            raise CancelledError


def _refuse_if_used(folder: Path) -> None:
    if is_study(folder):
        Study(folder)  # refuses any other file of that name, such as the one that describes this study
    elif any(not path.name.startswith(".") for path in folder.glob("*")):
        raise GridvisionError(f"{folder}: is not empty, and holds no study. Choose a new folder for --out.")


def _create_study(folder: Path, wanted: StudyFile) -> Study:
    """Write the study's outline, unless runs that are already there would no longer belong to it."""
    old = Study(folder) if is_study(folder) else None
    seed = wanted.seed if wanted.seed is not None else old.seed if old else secrets.randbelow(2**32)
    if old and old.seed != seed:
        raise GridvisionError(
            f"{wanted.label}: seed: is {seed}, but the study in {folder} has {old.seed}. "
            "Change it back, or choose another --out."
        )
    for name, scenario in wanted.conditions.items():
        home = folder / folder_name(name)
        for number in range(1, wanted.replicates + 1):
            now = replace(scenario, seed=replicate_seed(seed, name, number))
            if changes := ", ".join(changes_in_run(home / str(number), now)):
                raise GridvisionError(
                    f"{wanted.label}: condition {brief(name)} has changed since it was run: {changes}. Change it "
                    f"back, give it a new name, choose another --out, or delete {home} to run it afresh."
                )
    outline = {"name": wanted.name, "description": wanted.description, "replicates": wanted.replicates, "seed": seed}
    outline |= {"conditions": list(wanted.conditions)} | ({"factors": wanted.factors} if wanted.factors else {})
    write_text(folder / MANIFEST, to_json({"format": FORMAT, **outline}))
    return Study(folder)
