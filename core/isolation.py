"""Limits on the time and memory that reading one page or file may take."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from time import thread_time
from typing import TypeVar

from .errors import Unreadable

T = TypeVar("T")


class OverLimit(Unreadable):
    """The work ran out of time or memory, or its process crashed."""


class Deadline:
    """For Python code, which can check its own processor time as it goes."""

    def __init__(self, seconds: int) -> None:
        self._seconds, self._end = seconds, thread_time() + seconds

    def check(self) -> None:
        if thread_time() > self._end:
            raise OverLimit(f"reading it takes more than {self._seconds} seconds")


def isolated(task: Callable[[], T], *, seconds: int, memory: int) -> T:
    """The task's result, or the Unreadable that it raises. Any other end raises OverLimit.

    For native code that one bad file could crash or swell. The task and its result must be
    picklable. `seconds` is processor time, and `memory` is in bytes and holds only on Linux.
    """
    command = [sys.executable, "-P", "-m", __name__, str(seconds), str(memory)]
    try:
        done = subprocess.run(
            command,
            input=pickle.dumps(task),
            capture_output=True,
            check=True,
            timeout=4 * seconds,  # a busy machine gives a process only part of a core
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
    except subprocess.SubprocessError:
        raise OverLimit("reading it takes too much time or memory") from None
    result = pickle.loads(done.stdout)
    if isinstance(result, Unreadable):
        raise result
    return result


def _run_task(seconds: int, memory: int) -> None:
    with suppress(ImportError, ValueError):  # not every system can limit a process
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    try:
        result = pickle.load(sys.stdin.buffer)()
    except Unreadable as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _run_task(*map(int, sys.argv[1:]))
