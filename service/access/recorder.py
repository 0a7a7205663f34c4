"""Recording reads without slowing them: they are noted in memory, and written in batches."""

import atexit
import logging
from datetime import date, timedelta
from functools import cached_property
from threading import Lock, Timer

from ...core.analytics import Visit
from ...core.audit import AuditEntry
from ...core.clock import now
from ...core.errors import Unavailable
from ...core.settings import Settings
from ...store.audit import AuditLog
from ...store.database import Database
from ...store.traffic import Traffic
from .agents import agent_name
from .redaction import redact_text

FILE_NAME = "analytics.db"
SECONDS_BETWEEN_WRITES = 1
MAX_WAITING = 100_000

log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._waiting: list[Visit | AuditEntry] = []
        self._noting, self._writing = Lock(), Lock()
        self._timer: Timer | None = None
        self._pruned_on: date | None = None

    @cached_property
    def traffic(self) -> Traffic:
        if self._database.is_sqlite:
            return Traffic(Database(f"sqlite:///{self._settings.home / FILE_NAME}"))
        return Traffic(self._database)

    def note(self, record: Visit | AuditEntry) -> None:
        with self._noting:
            if len(self._waiting) < MAX_WAITING:
                self._waiting.append(record)
            if not self._timer:
                self._timer = Timer(SECONDS_BETWEEN_WRITES, self.flush)
                self._timer.daemon = True
                self._timer.start()
                atexit.register(self.flush)

    def flush(self) -> None:
        with self._writing:
            with self._noting:
                records, self._waiting = self._waiting, []
                if self._timer:
                    self._timer.cancel()
                    self._timer = None
            try:
                if records:
                    self._write(records)
            except Unavailable as error:
                log.warning("Some of %d records of reads were lost. %s", len(records), error)
            with self._noting:
                if not self._timer:
                    atexit.unregister(self.flush)

    def close(self) -> None:
        self.flush()
        if "traffic" in vars(self) and self.traffic.database is not self._database:
            self.traffic.database.close()

    def _write(self, records: list[Visit | AuditEntry]) -> None:
        audit_log = AuditLog(self._database)
        if entries := [record for record in records if isinstance(record, AuditEntry)]:
            audit_log.add(entries)
        counted, asked = [], []
        for visit in (record for record in records if isinstance(record, Visit)):
            day = {"site_id": visit.site_id, "day": visit.at.date()}
            what = {"kind": visit.kind, "name": visit.name, "size": visit.size}
            counted.append(day | what | {"agent": agent_name(visit.user_agent)})
            if question := redact_text(visit.unanswered):
                asked.append(day | {"question": question, "last_asked": visit.at})
        self.traffic.add(counted, asked)
        if self._pruned_on != now().date():
            self._pruned_on = now().date()
            oldest = now() - timedelta(days=self._settings.retention_days)
            self.traffic.forget_before(oldest.date())
            audit_log.forget_before(oldest)
