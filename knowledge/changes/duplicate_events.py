"""Dropping duplicate events, where a site repeats one changed figure in many places."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ...core.changes import Severity
from ..agreement import words
from ..corrections.graph import CONTACTS
from .difference import Event
from .wording import overlap

_FOLLOWS = {
    "listPrice": "price",
    "priceNote": "price",
    "postalCode": "street",
    "city": "street",
    "country": "street",
}
"""Fields whose change is part of another's, when both change at once."""
_FIGURES = ("price", "limits", "hours", *CONTACTS)
_PROSE = ("answer", "keyPoints", "description", "notices", "hoursNotes", "doesNotOffer")


def each_once(events: list[Event]) -> Iterator[Event]:
    """The events without repeats. Text that changed only with a figure becomes `info`."""
    alerts = [event for event in events if event.severity is not Severity.INFO]
    touched = {(event.entity.key, event.field) for event in alerts}
    figures = [event for event in alerts if event.field in _FIGURES]
    told: set[tuple[object, ...]] = set()
    for event in events:
        if event.topic in told or (event.entity.key, _FOLLOWS.get(event.field, "-")) in touched:
            continue
        if event.topic:
            told.add(event.topic)
        is_repeat = event.severity is not Severity.INFO and _repeats_a_figure(event, figures)
        yield replace(event, severity=Severity.INFO) if is_repeat else event


def _repeats_a_figure(text: Event, figures: list[Event]) -> bool:
    if text.field == "wording":  # a new price in the terms is news of its own; a new phone is not
        own_limits = (
            other for other in figures if (other.field, other.url) == ("limits", text.url)
        )
        contacts = (other for other in figures if other.field in CONTACTS)
        return any(_swaps_alike(text, other) for other in (*own_limits, *contacts))
    if text.field == "hoursNotes" and any(other.field == "hours" for other in figures):
        return True
    return text.field in _PROSE and any(
        _quotes_it(text, other) or _swaps_alike(text, other) for other in figures
    )


def _quotes_it(text: Event, figure: Event) -> bool:
    sides = ((text.before, figure.quotes.before), (text.after, figure.quotes.after))
    return all(overlap(str(said), quote) if quote else not said for said, quote in sides)


def _swaps_alike(text: Event, figure: Event) -> bool:
    """Whether the only words that changed in the text are those that the figure changed."""
    lost, gained = _swap(text.before, text.after)
    if not lost or not gained:
        return False
    if figure.field == "phones":  # sites group its digits as they like
        sides = ((lost, str(figure.before)), (gained, str(figure.after)))
        return all(len(word) > 1 and word in number for side, number in sides for word in side)
    was, now = _swap(figure.quotes.before, figure.quotes.after)
    return lost <= was and gained <= now


def _swap(before: object, after: object) -> tuple[set[str], set[str]]:
    old, new = Counter(words(str(before or ""))), Counter(words(str(after or "")))
    return set(old - new), set(new - old)
