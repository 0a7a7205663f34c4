"""The body of a message in each format: an event for programs, or an alert for people."""

from html import escape

from ...core.clock import now, rfc3339
from ...core.destinations import WebhookFormat
from ...core.shape import Json
from ...publish.alerts import Alert
from .mail import Mail

_SLACK_LENGTH = 3500
"""Slack splits a text of more than 4,000 characters into several messages."""


def event_body(event_type: str, data: Json) -> Json:
    return {"type": event_type, "timestamp": rfc3339(now()), "data": data}


def alert_body(format: WebhookFormat, alert: Alert, link: str = "") -> Json:
    """`link` leads to the whole story in the dashboard."""
    text, ending = "\n".join(alert.lines).strip(), f"\n\n{link}" if link else ""
    if format is WebhookFormat.EMAIL:
        return Mail(subject=alert.subject, text=text + ending, reply_to=alert.reply_to).to_json()
    if len(text) > _SLACK_LENGTH:
        text = text[:_SLACK_LENGTH] + "…"
    # Escaped and unformatted, so that crawled text cannot mention a channel or disguise a link.
    safe = escape(f"{alert.subject}\n{text}{ending}", quote=False)
    return {"text": safe, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
