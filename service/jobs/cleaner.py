"""Clearing this node of the sites that another node has removed."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from ...core.errors import Unavailable
from ..common.runtime import Runtime

_SECONDS_BETWEEN = 60

log = logging.getLogger(__name__)


@contextmanager
def cleaning(runtime: Runtime) -> Iterator[None]:
    """Does so in a thread, at once and then every minute, for as long as it is entered."""
    stopping = Event()

    def clean() -> None:
        while not stopping.is_set():
            try:
                runtime.forget_removed_sites()
            except Unavailable as error:
                log.warning("The cache will be looked at again. %s", error)
            stopping.wait(_SECONDS_BETWEEN)

    thread = Thread(target=clean, name="cleaner", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
