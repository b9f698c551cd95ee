"""Running jobs on a dask cluster, whose workers may join and leave at any time.

dask finds the workers and carries the messages, and a `Dispatcher` decides who gets what. The scheduler sees
only bytes and functions of the standard library, so it needs nothing but dask.
"""

import asyncio
import logging
import pickle
import pkgutil
import threading
import time
import uuid
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from distributed import Client

from evolution.workers.dispatch import Dispatcher, Submission, Task
from evolution.workers.evaluators import ClusterError, Job, outcome_of

CONNECT_TIMEOUT, REPLY_TIMEOUT, CLOSE_TIMEOUT = 10.0, 60.0, 1.0  # seconds that the scheduler is given
POLL_INTERVAL, TICK = 0.5, 0.1  # seconds between looks at who is there, and at what is overdue
THREAD = "gridvision-cluster"

Result = TypeVar("Result")


class Cluster:
    """Only workers whose `package` has the same `__version__` as here are used. `notify` is told who is there.

    All but the public methods run in a thread of the cluster's own, on its event loop.
    """

    def __init__(self, address: str, package: str, notify: Callable[[str], None]) -> None:
        self.address = address
        self.workers = 0  # threads, on all the workers in use
        self._package, self._version = package, _version_of(package)
        self._notify = notify
        self._dispatcher = Dispatcher()
        self._greeting: set[str] = set()
        self._refused: dict[str, str] = {}  # why, by address
        self._calls: dict[asyncio.Task[None], str] = {}  # what is awaited of workers, and of which
        self._said = ""
        self._lost: ClusterError | None = None
        self._ready: Future[None] = Future()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(),), name=THREAD, daemon=True)
        self._thread.start()
        try:
            while not self._ready.done():
                wait([self._ready], TICK)
            self._ready.result()
        except BaseException:
            self.close()
            raise

    def submit(self, job: Job) -> Future[np.ndarray]:
        return self._submit(Submission(Future(), job=job))

    def call(self, function: Callable[[], Result]) -> Future[Result]:
        return self._submit(Submission(Future(), call=function))

    def close(self) -> None:
        self._closing.set()
        self._thread.join(CLOSE_TIMEOUT)

    def _submit(self, submission: Submission) -> Future[Any]:
        self._loop.call_soon_threadsafe(self._accept, submission)
        return submission.future

    def _accept(self, submission: Submission) -> None:
        self._dispatcher.add(submission)
        self._dispatch()

    async def _serve(self) -> None:
        self._loop = asyncio.get_running_loop()
        logging.getLogger("distributed.client").addFilter(_is_news)
        try:
            self._client = Client(self.address, asynchronous=True, set_as_default=False, timeout=CONNECT_TIMEOUT)
            await asyncio.wait_for(self._client, CONNECT_TIMEOUT + 1)
        except Exception as error:
            why = str(error.__cause__ or error).rpartition(">: ")[2] or "timed out"  # dask begins with its socket
            cure = "Check the address, or start one with: dask scheduler"
            self._ready.set_exception(ClusterError(f"no scheduler answers at {self.address} ({why}). {cure}"))
            return
        polling = asyncio.create_task(self._poll_workers())
        while not self._closing.is_set():
            if self._client.status != "running" or polling.done():
                self._lose_scheduler()
            self._dispatch()
            await asyncio.sleep(TICK)
        for call in [polling, *self._calls]:
            call.cancel()
        await asyncio.gather(polling, *self._calls, return_exceptions=True)
        with suppress(Exception):
            await self._client.close()

    async def _poll_workers(self) -> None:
        while not self._lost:
            present = await asyncio.wait_for(self._client.nthreads(), REPLY_TIMEOUT)
            workers = self._dispatcher.workers
            for call, address in self._calls.items():
                if address not in present:
                    call.cancel()
            for address in workers.keys() - present.keys():
                self._notify(f"The worker at {address} has left.")
                self._dispatcher.leave(workers[address])
            self._refused = {address: why for address, why in self._refused.items() if address in present}
            for address in present.keys() - workers.keys() - self._greeting - self._refused.keys():
                self._greeting.add(address)
                self._start(self._greet(address, present[address]), address)
            self._report_workers()
            await asyncio.sleep(POLL_INTERVAL if self._ready.done() else TICK)

    async def _greet(self, address: str, threads: int) -> None:
        try:
            version = await self._ask(address, pkgutil.resolve_name, f"{self._package}:__version__")
        except Exception as error:
            self._refuse(address, f"cannot import {self._package} ({error})")
        else:
            if version == self._version:
                self._dispatcher.join(address, threads)
            else:
                self._refuse(address, f"has {self._package} {version}")
        finally:
            self._greeting.discard(address)

    def _refuse(self, address: str, why: str) -> None:
        if self._client.status == "running":
            self._refused[address] = why
            cure = f"Install {self._package} {self._version} there, and start it again."
            self._notify(f"Refusing the worker at {address}: it {why}. {cure}")

    def _report_workers(self) -> None:
        """Say what has changed. At the start, a cluster in which every worker is refused is an error."""
        self.workers = sum(worker.threads for worker in self._dispatcher.workers.values())
        if self._greeting and not self.workers:
            return
        if not self._ready.done():
            if self._refused and not self.workers:
                address, why = next(iter(self._refused.items()))
                problem = f"no worker has {self._package} {self._version}, as this machine does: {address} {why}."
                self._ready.set_exception(ClusterError(problem))
                return
            self._ready.set_result(None)
        news = f"Waiting for workers. Start some with: dask worker {self.address}"
        if self.workers:
            news = f"Workers in use: {len(self._dispatcher.workers)}. Threads in all: {self.workers}."
        if news != self._said and not self._greeting and not self._ready.exception():
            self._notify(news)
            self._said = news

    def _lose_scheduler(self) -> None:
        self._lost = self._lost or ClusterError(f"the scheduler at {self.address} has gone.")
        if not self._ready.done():
            self._ready.set_exception(self._lost)

    def _dispatch(self) -> None:
        if self._lost:
            self._dispatcher.abandon(self._lost)
        elif not self._closing.is_set():
            for task in self._dispatcher.due(time.monotonic()):
                self._start(self._carry(task), task.worker.address)

    async def _carry(self, task: Task) -> None:
        address = task.worker.address
        try:
            call = _RemoteCall(self._package, self._version, [pickle.dumps(part.function) for part in task.parts])
            self._dispatcher.finish(task, *await self._ask(address, pickle.loads, pickle.dumps(call)))
        except Exception as error:
            if self._client.status != "running":
                self._lose_scheduler()
            else:  # if the worker is still there, the next poll greets it afresh
                self._notify(f"The worker at {address} failed: {error}")
                self._dispatcher.leave(task.worker)
        self._dispatch()

    async def _ask(self, address: str, function: Callable[[Any], Any], argument: object) -> Any:
        key = f"{self._package}-{uuid.uuid4().hex}"
        future = self._client.submit(function, argument, key=key, workers=[address])
        try:
            return await future
        finally:
            future.release()

    def _start(self, coroutine: Coroutine[Any, Any, None], address: str) -> None:
        call = asyncio.create_task(coroutine)
        self._calls[call] = address
        call.add_done_callback(self._calls.pop)


class _RemoteCall:
    """Unpickling it does the work, so that only a worker ever looks inside."""

    def __init__(self, *arguments: object) -> None:
        self.arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return _perform, self.arguments


def _perform(package: str, version: str, requests: list[bytes]) -> tuple[list[bytes], float]:
    """The version is checked again, because another worker may have taken over the address since the greeting."""
    if _version_of(package) != version:
        raise ClusterError(f"it now has {package} {_version_of(package)}.")
    began = time.perf_counter()
    return [outcome_of(request) for request in requests], time.perf_counter() - began


def _is_news(record: logging.LogRecord) -> bool:
    """dask logs a long traceback if it is closed while it looks for a lost scheduler."""
    return not (record.threadName == THREAD and record.exc_info and record.exc_info[0] is asyncio.CancelledError)


def _version_of(package: str) -> str:
    return pkgutil.resolve_name(f"{package}:__version__")
