"""Queueing webhooks. Call each function within the transaction that records its news."""

from collections.abc import Sequence
from urllib.parse import quote

from ...core.actions import Submission
from ...core.changes import Change
from ...core.destinations import WebhookFormat, format_for
from ...core.shape import Json, known
from ...core.site import Site
from ...core.webhooks import Message, Webhook
from ...publish.alerts import Alert, failure_alert, run_alert, submission_alert
from ..common.runtime import Runtime
from .formats import alert_body, event_body

MAX_CHANGES = 500
"""In one message. The gravest come first, and the feed has the rest."""


def queue_changes(
    runtime: Runtime, site: Site, revision: int, changes: Sequence[Change], warning: str = ""
) -> None:
    """Tell of a new revision. A program gets an event for each kind of news, a person one alert."""
    messages = []
    for hook in runtime.store.webhooks.listening_to(site) if changes or warning else ():
        wanted = [change for change in changes if change.severity in hook.min_severity.and_worse]
        if hook.format is not WebhookFormat.JSON:
            if wanted or warning:
                event = "site.changed" if wanted else "crawl.failed"
                alert = run_alert(_name(runtime, site), wanted, warning)
                messages.append(_alert(hook, event, alert, _link(runtime, site, "changes")))
            continue
        if warning:
            messages.append(_event(hook, "crawl.failed", _failure(site, warning, partial=True)))
        if wanted:
            told = [change.to_json() for change in wanted[:MAX_CHANGES]]
            data = {"site": site.slug, "revision": revision, "changes": told}
            data |= known({"omitted": len(wanted) - len(told) or None})
            messages.append(_event(hook, "site.changed", data))
    runtime.store.outbox.add(site, messages)


def queue_failure(runtime: Runtime, site: Site, error: str) -> None:
    alert, link = failure_alert(_name(runtime, site), error), _link(runtime, site, "pages")
    messages = (
        _event(hook, "crawl.failed", _failure(site, error))
        if hook.format is WebhookFormat.JSON
        else _alert(hook, "crawl.failed", alert, link)
        for hook in runtime.store.webhooks.listening_to(site)
    )
    runtime.store.outbox.add(site, messages)


def queue_submission(runtime: Runtime, site: Site, submission: Submission) -> bool:
    """False if the site has no address for it."""
    url = site.config.webhooks.get(submission.action) or site.config.webhooks.get("default")
    if not url:
        return False
    event, format = "submission.created", format_for(url, site.config.webhook_format)
    if format is WebhookFormat.JSON:
        body = event_body(event, submission.to_json())
    else:
        alert = submission_alert(_name(runtime, site), submission)
        body = alert_body(format, alert, _link(runtime, site, "submissions"))
    runtime.store.outbox.add(site, [Message(url, event, format, body, submission_id=submission.id)])
    return True


def _event(hook: Webhook, event: str, data: Json) -> Message:
    return Message(hook.url, event, hook.format, event_body(event, data), hook.id)


def _alert(hook: Webhook, event: str, alert: Alert, link: str) -> Message:
    return Message(hook.url, event, hook.format, alert_body(hook.format, alert, link), hook.id)


def _failure(site: Site, error: str, *, partial: bool = False) -> Json:
    data = {"site": site.slug, "url": site.url, "error": error}
    return data | known({"revision": site.revision or None, "partial": partial or None})


def _name(runtime: Runtime, site: Site) -> str:
    revision = runtime.store.revisions.current(site)
    return site.name or (revision.name if revision else site.slug)


def _link(runtime: Runtime, site: Site, tab: str) -> str:
    base = runtime.settings.public_url
    return base and f"{base}/sites/{quote(site.slug)}/{tab}"
