"""The worker: it watches for work that is due, and hands it to the engine."""

import logging
import time
from itertools import count
from threading import Event, Thread
from typing import TYPE_CHECKING, Self

from ...core.errors import AgentLayerError
from ..common.runtime import Runtime
from ..operations.management import queue_due_sites, waiting_jobs
from ..publishing.fresh_exports import refresh_exports

if TYPE_CHECKING:
    from .engine import Engine

TICK_SECONDS = 1
_TICKS_PER_BEAT = 2
_TICKS_PER_SCHEDULE = 15
_SECONDS_BETWEEN_EXPORTS = 5
_DELIVERIES_PER_TICK = 200

log = logging.getLogger(__name__)


class Worker:
    """Works in a thread while it is entered. Until there is work it costs two queries a second."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._engine: Engine | None = None
        self._stopping = Event()
        self._thread = Thread(target=self._work, name="worker", daemon=True)
        # Apart, because a large export would hold up the heartbeat.
        self._exporter = Thread(target=self._export, name="exporter", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._exporter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        if self._engine:
            self._engine.stop()
        self._exporter.join()

    def wait(self) -> None:
        while self._thread.is_alive():
            time.sleep(TICK_SECONDS)

    def _work(self) -> None:
        for tick in count():
            try:
                self._tick(tick)
            except AgentLayerError as error:
                log.warning("The worker will try again. %s", error)
            except Exception:  # a worker that stopped would leave every site looking quiet
                log.exception("The worker will try again.")
            if self._stopping.wait(TICK_SECONDS):
                return

    def _export(self) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_EXPORTS):
            try:
                refresh_exports(self._runtime)
            except Exception:
                log.exception("The worker will look at the exports again.")

    def _tick(self, tick: int) -> None:
        if self._engine and tick % _TICKS_PER_BEAT == 0:
            self._engine.beat()
        if tick % _TICKS_PER_SCHEDULE == 0:
            queue_due_sites(self._runtime)
            if self._engine:
                self._engine.tidy()
        jobs = waiting_jobs(self._runtime)
        deliveries = self._runtime.store.outbox.due(_DELIVERIES_PER_TICK)
        if jobs or deliveries:
            if not self._engine:
                from .engine import Engine  # DBOS takes a second to import

                self._engine = Engine(self._runtime)
            self._engine.enqueue(jobs, deliveries)
