"""Queueing webhooks. Call each function within the transaction of what it tells of."""

from collections.abc import Sequence

from ...core.changes import Change
from ...core.shape import Json, known
from ...core.site import Site
from ...core.webhooks import Message
from ..common.runtime import Runtime

MAX_CHANGES = 500
"""In one message. The gravest come first, and the feed has the rest."""


def queue_changes(runtime: Runtime, site: Site, revision: int, changes: Sequence[Change]) -> None:
    messages = []
    for hook in runtime.store.webhooks.listening_to(site) if changes else ():
        if wanted := [c for c in changes if c.severity in hook.min_severity.and_worse]:
            told = [change.to_json() for change in wanted[:MAX_CHANGES]]
            data = {"site": site.slug, "revision": revision, "changes": told}
            data |= known({"omitted": len(wanted) - len(told) or None})
            messages.append(Message(hook.url, "site.changed", data, hook.id))
    runtime.store.outbox.add(site, messages)


def queue_failure(runtime: Runtime, site: Site, error: str, *, partial: bool = False) -> None:
    data = {"site": site.slug, "url": site.url, "error": error} | known(
        {"revision": site.revision or None, "partial": partial or None}
    )
    hooks = runtime.store.webhooks.listening_to(site)
    messages = (Message(hook.url, "crawl.failed", data, hook.id) for hook in hooks)
    runtime.store.outbox.add(site, messages)


def queue_submission(runtime: Runtime, site: Site, action: str, data: Json) -> None:
    url = site.config.webhooks.get(action) or site.config.webhooks.get("default")
    if url:
        message = Message(url, "submission.created", {"site": site.slug} | data)
        runtime.store.outbox.add(site, [message])
