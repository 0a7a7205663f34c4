"""Reading pages on the other cores, once there are enough to repay starting processes there."""

import asyncio
import logging
import math
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from multiprocessing import current_process
from threading import Lock, Thread
from typing import Self, TypeVar

import loky

from .errors import Unreadable
from .process import collect_rarely, give_way

T = TypeVar("T")

MAX_PROCESSES = 4
"""More would only wait for the process that feeds them."""
_MANY_TASKS = 100
_TASKS_AHEAD = 4 * MAX_PROCESSES

log = logging.getLogger(__name__)
_environment_lock = Lock()


class Crashed(Unreadable):
    """The cause may be the machine's, so another try may succeed."""


class Workers:
    """Each task reads one page or file. Whatever goes wrong in it is raised as Unreadable.

    Tasks run in this process until they have taken `patience` seconds of its time. The first
    of each kind is not counted, as it loads libraries and models that a new process would load too.
    """

    def __init__(self, patience: float = 0.75) -> None:
        # A daemon, such as a worker of `multiprocessing.Pool`, may start no process.
        self._patience = math.inf if current_process().daemon else patience
        self._kinds_run: set[object] = set()
        self._pool: loky.ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=error_type is not None)

    def release(self) -> None:
        """Let the processes end, which frees their memory. A later task starts new ones."""
        if self._pool:
            self._pool.shutdown(wait=False)
            self._pool = None

    def expect(self, tasks: int) -> None:
        """With many tasks in sight, there is no need to wait and see what they cost."""
        if tasks >= _MANY_TASKS and self._patience < math.inf:
            self._patience = 0

    async def call(self, task: Callable[[], T]) -> T:
        future = self._submit(task)
        with _costing_one_page():
            try:
                return await asyncio.wrap_future(future)
            except BrokenProcessPool:
                return await asyncio.to_thread(_run_alone, task)

    def run(self, task: Callable[[], T]) -> T:
        return _result_of(task, self._submit(task))

    def each(self, tasks: Iterable[Callable[[], T]]) -> Iterator[Callable[[], T]]:
        """For each task in order, a function that gives its result or raises its error."""
        begun: deque[Callable[[], T]] = deque()
        for task in tasks:
            begun.append(partial(_result_of, task, self._submit(task)))
            if len(begun) > (_TASKS_AHEAD if self._pool else 0):
                yield begun.popleft()
        yield from begun

    def _submit(self, task: Callable[[], T]) -> Future[T]:
        if self._patience > 0:
            return self._run_here(task)
        if self._pool:
            try:
                return self._pool.submit(task)
            except BrokenProcessPool:
                self._pool.shutdown()
        self._pool = _new_pool(min(loky.cpu_count(), MAX_PROCESSES))
        return self._pool.submit(task)

    def _run_here(self, task: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        started = time.thread_time()
        try:
            future.set_result(task())
        except Exception as error:
            future.set_exception(error)
        kind = task.func if isinstance(task, partial) else task
        if kind in self._kinds_run:
            self._patience -= time.thread_time() - started
        self._kinds_run.add(kind)
        return future


def _result_of(task: Callable[[], T], future: Future[T]) -> T:
    with _costing_one_page():
        try:
            return future.result()
        except BrokenProcessPool:
            return _run_alone(task)


@contextmanager
def _costing_one_page() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        log.warning("A page could not be read: %r", error)
        raise Unreadable(f"could not be read ({type(error).__name__})") from error


def _run_alone(task: Callable[[], T]) -> T:
    """When a process dies, any task that was under way may be the cause."""
    with _new_pool(1) as pool:
        try:
            return pool.submit(task).result()
        except BrokenProcessPool:
            raise Crashed("reading it crashed or ran out of memory") from None


def _new_pool(size: int) -> loky.ProcessPoolExecutor:
    """The standard library's pool would fork our threads, or import the user's script again."""
    with _without_current_folder_on_path():
        pool = loky.ProcessPoolExecutor(size, initializer=_prepare_process, initargs=(os.getpid(),))
        pool.submit(int)  # which starts the processes
    return pool


@contextmanager
def _without_current_folder_on_path() -> Iterator[None]:
    """Or a `random.py` there would be run. Loky's helper processes take only our environment."""
    with _environment_lock:
        earlier = os.environ.get("PYTHONSAFEPATH", "")
        os.environ["PYTHONSAFEPATH"] = "1"
        try:
            yield
        finally:
            os.environ["PYTHONSAFEPATH"] = earlier


def _prepare_process(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    give_way()
    collect_rarely()
    Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(parent: int) -> None:
    """A parent that is killed cannot end its workers."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
