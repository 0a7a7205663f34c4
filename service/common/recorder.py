"""Recording reads without slowing them: they are noted in memory, and written in batches."""

import logging
import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import lru_cache
from threading import Lock, Timer

from ...core.access import AuditEntry
from ...core.analytics import AgentRequest
from ...core.clock import now
from ...core.errors import Unavailable
from ...core.settings import Settings
from ...core.shape import Json
from ...store.store import Store
from .ageing import settled_time
from .redaction import redact_text

_PRODUCT = re.compile(r"[A-Za-z][\w.-]{0,39}", re.ASCII)
_ADDRESS = re.compile(r"\+?https?://[^\s;)]+|[^\s;(]+@[^\s;)]+")
_ROBOT = re.compile(r"bot|crawl|spider|agent|fetch|-user$|headless", re.IGNORECASE)
SECONDS_BETWEEN_WRITES = 1
MAX_WAITING = 100_000
log = logging.getLogger(__name__)


@lru_cache(1024)
def agent_name(user_agent: str) -> str:
    products = _PRODUCT.findall(_ADDRESS.sub("", user_agent))
    if not products:
        return "unknown"
    if products[0] != "Mozilla":
        return products[0]
    # Robots pose as a browser, and add their own name further on.
    declared = products[products.index("compatible") + 1 :][:1] if "compatible" in products else []
    return next(iter([*filter(_ROBOT.search, products), *declared]), "browser")


class Recorder:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store, self._retention = store, timedelta(days=settings.retention_days)
        self._waiting: list[AgentRequest | AuditEntry] = []
        self._noting, self._writing = Lock(), Lock()
        self._timer: Timer | None = None
        self._pruned_on: date | None = None

    def note(self, record: AgentRequest | AuditEntry) -> None:
        with self._noting:
            if len(self._waiting) < MAX_WAITING:
                self._waiting.append(record)
            if not self._timer:
                self._timer = Timer(SECONDS_BETWEEN_WRITES, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        with self._writing:
            with self._noting:
                records, self._waiting = self._waiting, []
                if self._timer:
                    self._timer.cancel()
                    self._timer = None
            if records:
                self._write(records)

    def _write(self, records: list[AgentRequest | AuditEntry]) -> None:
        """What the database does not take waits for the next write."""
        entries = [record for record in records if isinstance(record, AuditEntry)]
        visits = [record for record in records if isinstance(record, AgentRequest)]
        try:
            self._store.audit.add(entries)
            entries.clear()
            if visits:
                self._store.traffic.add(_totals(visits), list(_questions(visits)))
            visits.clear()
            self._prune_daily()
        except Unavailable as error:
            log.warning("%d records are not written yet. %s", len(entries + visits), error)
            with self._noting:
                self._waiting = [*entries, *visits, *self._waiting][:MAX_WAITING]

    def _prune_daily(self) -> None:
        if self._pruned_on != now().date():
            self._pruned_on = now().date()
            for entries in (self._store.traffic, self._store.audit):
                if settled := settled_time(entries.last_before):
                    entries.forget_before(settled - self._retention)


def _totals(visits: Iterable[AgentRequest]) -> list[Json]:
    sizes: dict[tuple[str, date, str, str, str], list[int]] = {}
    for visit in visits:
        what = visit.site_id, visit.at.date(), agent_name(visit.user_agent), visit.kind, visit.name
        sizes.setdefault(what, []).append(visit.size)
    return [
        dict(zip(("site_id", "day", "agent", "kind", "name"), what, strict=True))
        | {"requests": len(own), "size": sum(own)}
        for what, own in sizes.items()
    ]


def _questions(visits: Iterable[AgentRequest]) -> Iterator[Json]:
    for visit in visits:
        if visit.unanswered and (question := redact_text(visit.unanswered)):
            day = {"site_id": visit.site_id, "day": visit.at.date()}
            yield day | {"question": question, "last_asked": visit.at, "unsure": int(visit.unsure)}
