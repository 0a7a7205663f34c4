"""Alerts in plain words, for Slack and email."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.actions import Submission
from ..core.changes import Change
from ..language.text import shorten
from .changes import headline, spaced

MAX_CHANGES = 20
"""Listed in one alert. The rest are counted."""
REQUEST_NAMES = {
    "submit_enquiry": "Enquiry",
    "request_quote": "Quote request",
    "book_appointment": "Appointment request",
    "create_order": "Order request",
}


@dataclass(frozen=True)
class Alert:
    subject: str
    lines: Sequence[str]
    reply_to: str = ""


def run_alert(name: str, changes: Sequence[Change], warning: str = "") -> Alert:
    """One alert for a run's changes and its warning. `changes` must have the gravest first."""
    count = f"{len(changes)} change{'' if len(changes) == 1 else 's'}" if changes else ""
    news = " and ".join(filter(None, [count, warning and "a warning"]))
    lines = [f"Warning: {warning}", ""] if warning else []
    for change in changes[:MAX_CHANGES]:
        lines += [f"• {change.severity.capitalize()}: {headline(change)}"]
        lines += [f"  {change.url}"] if change.url else []
    if len(changes) > MAX_CHANGES:
        lines.append(f"And {len(changes) - MAX_CHANGES} more.")
    return Alert(f"{shorten(name, 80)}: {news}", lines)


def failure_alert(name: str, error: str) -> Alert:
    return Alert(f"{shorten(name, 80)} could not be read", [error])


def submission_alert(name: str, submission: Submission) -> Alert:
    sent, kind = submission.arguments, REQUEST_NAMES.get(submission.action, "Request")
    lines = [
        f"{spaced(field).capitalize()}: {value}"
        for field, value in sent.items()
        if field != "items"
    ]
    lines += [f"Item: {item}" for item in submission.items]
    lines += ["", "An agent sent this for its user. Nothing is confirmed until you reply."]
    lines += [f"Reference: {submission.id}"]
    sender = f" from {shorten(sent['name'], 60)}" if sent.get("name") else ""
    return Alert(f"{shorten(name, 80)}: {kind.lower()}{sender}", lines, sent.get("email", ""))


def trial_alert(slug: str) -> Alert:
    """The message that an operator sends to see that an address works."""
    return Alert("A test from Agent Layer", [f"Alerts about {slug or 'your sites'} arrive here."])
