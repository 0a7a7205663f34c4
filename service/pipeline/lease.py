"""One run of a site at a time, whichever process starts it."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from threading import Event, Thread

from ...core.errors import Clash, Unavailable
from ...core.progress import OnProgress, Progress
from ...core.site import Site
from ...core.workers import Workers
from ...store.runs import Lease, Runs
from ..common.runtime import Runtime
from .gap_filler import GapFiller

RENEW_SECONDS = 1
_RETRY_SECONDS = 0.25

log = logging.getLogger(__name__)
_held: dict[Lease, Runs] = {}


@dataclass
class Run:
    runtime: Runtime
    site: Site
    """As it was when the lease was taken."""
    lease: Lease
    on_progress: OnProgress
    job: str | None = None
    """The queued request that this run meets."""
    progress: Progress | None = None
    started: float = field(default_factory=time.monotonic)
    lost: Event = field(default_factory=Event)
    workers: Workers = field(default_factory=Workers)

    @cached_property
    def gaps(self) -> GapFiller:
        """One for the whole run, which shares its cap on calls."""
        return GapFiller(self.runtime.settings, self.runtime.store, self.site)

    def report(self, progress: Progress) -> None:
        if self.lost.is_set():
            raise Clash(f"Another process took over or removed {self.site.slug!r}.")
        self.progress = progress
        self.on_progress(progress)

    def current_site(self) -> Site:
        """The site as stored now. A correction, or this run, may have added a revision."""
        stored = self.runtime.store.sites.get(self.site.id)
        if not stored:
            raise Clash(f"Another process removed {self.site.slug!r}.")
        return stored


@contextmanager
def holding(runtime: Runtime, site: Site, on_progress: OnProgress) -> Iterator[Run]:
    """Hold the site's lease. Raises Clash if a live process has it; waits out a dead one."""
    runs = runtime.store.runs
    run = Run(runtime, site, _take(runs, site), on_progress)
    ended = Event()
    renewer = Thread(target=_renew, args=(runs, run, ended), name="lease", daemon=True)
    try:
        _held[run.lease] = runs
        renewer.start()
        run.site = run.current_site()
        with run.workers:
            yield run
    finally:
        ended.set()
        runs.release(run.lease)
        _held.pop(run.lease, None)


def release_all() -> None:
    """Release this process's leases, before it exits without unwinding."""
    for lease, runs in list(_held.items()):
        runs.release(lease)


def _take(runs: Runs, site: Site) -> Lease:
    first_seen = None
    while not (lease := runs.take(site)):
        held_until = runs.of(site).held_until
        if first_seen and held_until and held_until > first_seen:
            raise Clash(f"Another process is reading {site.slug!r} now. Try again when it ends.")
        first_seen = first_seen or held_until
        time.sleep(_RETRY_SECONDS)
    return lease


def _renew(runs: Runs, run: Run, ended: Event) -> None:
    while not ended.wait(RENEW_SECONDS):
        try:
            if not runs.renew(run.lease, run.progress):
                run.lost.set()
                return
        except Unavailable as error:
            log.warning("The lease on %s could not be renewed. %s", run.site.slug, error)
