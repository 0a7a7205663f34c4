"""Each site's queued job, lease and last run, and the heartbeats of workers."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from sqlalchemy import Column, String, Table, Update, delete, or_, select, update

from ..core.clock import CLOCK_TOLERANCE, now
from ..core.errors import Clash, NotFound
from ..core.progress import Progress
from ..core.shape import Shape
from ..core.site import Site
from .database import Repository, UtcTime, metadata
from .sites import site_runs

LEASE = timedelta(seconds=15)
_NO_JOB = {"job": None, "wants_crawl": False, "wants_rebuild": False, "accept_removals": False}
SILENCE = timedelta(seconds=15)


class RunState(Shape):
    site_id: str
    job: str | None
    """Names the latest request for a run, until a run has met it."""
    wants_crawl: bool
    wants_rebuild: bool
    accept_removals: bool
    holder: str | None
    held_until: datetime | None
    progress: Progress | None
    last_error: str
    crawled_at: datetime | None
    """When the last crawl ended, well or badly."""

    @property
    def is_held(self) -> bool:
        return bool(self.held_until and now() < self.held_until < now() + CLOCK_TOLERANCE)


@dataclass(frozen=True)
class Lease:
    site_id: str
    holder: str


class Runs(Repository):
    def of(self, site: Site) -> RunState:
        rows = self._database.rows(select(site_runs).where(site_runs.c.site_id == site.id))
        if not rows:
            raise NotFound(f"The site {site.slug!r} has been removed.")
        return RunState.model_validate(rows[0])

    def all(self, *, queued_only: bool = False) -> list[RunState]:
        query = select(site_runs)
        if queued_only:
            query = query.where(site_runs.c.job.is_not(None))
        return [RunState.model_validate(row) for row in self._database.rows(query)]

    def request(self, site: Site, *, rebuild_only: bool, accept_removals: bool = False) -> None:
        """Queue a run. Requests that wait together are met by one run."""
        wishes = {"wants_rebuild" if rebuild_only else "wants_crawl": True}
        wishes |= {"accept_removals": True} if accept_removals else {}
        self._database.change(_of(site.id).values(job=uuid4().hex, **wishes))

    def request_due(self, seen: RunState) -> None:
        """Does nothing if another process has queued or finished a crawl since `seen`."""
        unchanged = site_runs.c.crawled_at.is_not_distinct_from(seen.crawled_at)
        idle = _of(seen.site_id).where(site_runs.c.job.is_(None), unchanged)
        self._database.change(idle.values(job=uuid4().hex, wants_crawl=True))

    def take(self, site: Site) -> Lease | None:
        lease = Lease(site.id, uuid4().hex)
        until = site_runs.c.held_until
        free = or_(until.is_(None), until <= now(), until >= now() + CLOCK_TOLERANCE)
        taken = {"holder": lease.holder, "held_until": now() + LEASE, "progress": None}
        return lease if self._database.change(_of(site.id).where(free).values(taken)) else None

    def renew(self, lease: Lease, progress: Progress | None) -> bool:
        renewed = {"held_until": now() + LEASE, "progress": progress and progress.to_json()}
        return self._database.change(_held(lease).values(renewed))

    def release(self, lease: Lease) -> None:
        self._database.change(_held(lease).values(holder=None, held_until=None, progress=None))

    def confirm(self, lease: Lease) -> None:
        """Renew the lease in a transaction. Raises Clash if another process has taken it."""
        if not self._database.change(_held(lease).values(held_until=now() + LEASE)):
            raise Clash("Another process took this site over, or removed it, during the run.")

    def end(self, site: Site, *, job: str | None, crawled: bool, error: str = "") -> None:
        ended = {"last_error": error} | ({"crawled_at": now()} if crawled else {})
        if crawled or error:
            self._database.change(_of(site.id).values(ended))
        if job:
            self._database.change(_of(site.id).where(site_runs.c.job == job).values(_NO_JOB))


def _of(site_id: str) -> Update:
    return update(site_runs).where(site_runs.c.site_id == site_id)


def _held(lease: Lease) -> Update:
    return _of(lease.site_id).where(site_runs.c.holder == lease.holder)


workers = Table(
    "workers",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("seen_at", UtcTime, nullable=False),
)


class Heartbeats(Repository):
    def beat(self, worker_id: str) -> set[str]:
        """Record a worker's heartbeat. Gives the workers that are alive."""
        outdated = (workers.c.id == worker_id) | (workers.c.seen_at < now() - SILENCE)
        with self._database.write():
            self._database.change(delete(workers).where(outdated))
            self._database.insert(workers, {"id": worker_id, "seen_at": now()})
            return set(self._database.values(select(workers.c.id)))

    def leave(self, worker_id: str) -> None:
        self._database.change(delete(workers).where(workers.c.id == worker_id))
