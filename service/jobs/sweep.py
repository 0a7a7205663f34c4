"""Doing once, in this process, whatever is due."""

import logging
from contextlib import suppress

from ...core.access import LOCAL
from ...core.errors import AgentLayerError, NotFound
from ...core.progress import OnProgress, ignore_progress
from ...core.shape import Shape
from ...core.site import SiteDetails
from ...core.webhooks import DeliveryStatus
from ..common.runtime import Runtime
from ..operations.management import queue_due_sites, site_details, waiting_jobs
from ..pipeline.run import run_job
from ..webhooks.sending import deliver

MAX_DELIVERIES = 10_000

log = logging.getLogger(__name__)


class Sweep(Shape):
    sites: tuple[SiteDetails, ...]
    """Those that were due."""
    delivered: int = 0
    undelivered: int = 0


def sweep(
    runtime: Runtime, on_progress: OnProgress = ignore_progress, *, force: bool = False
) -> Sweep:
    runtime.forget_removed_sites()
    queue_due_sites(runtime, force=force)
    swept = []
    for site_id, job in waiting_jobs(runtime):
        if site := runtime.store.sites.get(site_id):
            try:
                with suppress(AgentLayerError):  # the site keeps its own error
                    run_job(runtime, site, job, on_progress)
            except Exception:  # one site must not stop the others
                log.exception("The run of %s failed.", site.slug)
            with suppress(NotFound):
                swept.append(site_details(runtime, LOCAL, site.slug).replace(webhook_secret=""))
    sent = [deliver(runtime, due) for due in runtime.store.outbox.due(MAX_DELIVERIES)]
    delivered = sent.count(DeliveryStatus.DELIVERED)
    return Sweep(
        sites=tuple(sorted(swept, key=lambda site: site.slug)),
        delivered=delivered,
        undelivered=len(sent) - sent.count(None) - delivered,
    )
