"""Changes in plain words, and the change feed as Atom (RFC 4287)."""

import re
from collections.abc import Sequence
from uuid import UUID
from xml.etree.ElementTree import Element, SubElement, tostring

from ..core.changes import Cause, Change, ChangeType
from ..core.clock import rfc3339
from ..core.printable import xml_text
from ..core.site import Site
from ..core.values import FIELDS, Limit, Money, Statement, Variant
from ..language.text import shorten

_SHAPES = (Money, Limit, Variant, Statement)
_MAX_VALUE_LENGTH = 120


def headline(change: Change, *, isolated: bool = False) -> str:
    """Such as "FW10: price went from 10.00 EUR to 12.00 EUR".

    `isolated` keeps a right-to-left name from reordering the words around it.
    """
    name = change.name or change.entity
    name = f"\u2068{name}\u2069" if isolated else name
    by = " by the owner" if change.cause is Cause.CORRECTION else ""
    if not change.field:
        return f"{name} was {change.type}{by}"
    subject = f"{name}: {spaced(change.field)}"
    subject += f" ({change.part})" if change.part and change.field != "limits" else ""
    before, after = (in_words(change.field, value) for value in (change.before, change.after))
    if before and after:
        return f"{subject} went from {before} to {after}" + (by and f", set{by}")
    verb = ChangeType.ADDED if after else ChangeType.REMOVED
    return f"{subject} {verb}{by}" + (f": {after or before}" if after or before else "")


def spaced(name: str) -> str:
    """Such as "list price" for `listPrice`."""
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()


def in_words(field: str, value: object) -> str:
    """A field's value, given as JSON, in a few words."""
    kind = FIELDS[field].type if field in FIELDS else str
    if isinstance(value, list):
        value = ", ".join(in_words(field, item) for item in value) or "closed"
    elif isinstance(value, dict) and field == "hours":
        value = "; ".join(f"{day} {in_words(field, times)}" for day, times in value.items())
    elif isinstance(value, dict):
        value = (
            kind.model_validate(value) if kind in _SHAPES else " ".join(map(str, value.values()))
        )
    elif field == "availability" and value:
        return spaced(str(value))
    elif isinstance(value, str) and " " in value:
        return f"“{shorten(value, _MAX_VALUE_LENGTH)}”"
    return "" if value is None else shorten(str(value), _MAX_VALUE_LENGTH)


def atom(site: Site, name: str, url: str, changes: Sequence[Change]) -> str:
    """The feed as XML. `changes` must have the newest first."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "id", UUID(site.id).urn)
    _add(feed, "title", f"Changes on {name}")
    _add(feed, "updated", rfc3339(changes[0].at if changes else site.created_at))
    _add(SubElement(feed, "author"), "name", name)
    SubElement(feed, "link", rel="self", href=url)
    SubElement(feed, "link", rel="alternate", href=site.url)
    for change in changes:
        entry, quotes = SubElement(feed, "entry"), change.quotes
        _add(entry, "id", UUID(change.id).urn)
        _add(entry, "title", headline(change))
        _add(entry, "updated", rfc3339(change.at))
        SubElement(entry, "category", term=change.severity.value)
        if change.url:
            SubElement(entry, "link", href=change.url)
        said = (
            quotes.before and f"Before: {quotes.before}",
            quotes.after and f"After: {quotes.after}",
        )
        _add(entry, "content", "\n".join(filter(None, said)) or headline(change))
    return tostring(feed, encoding="unicode", xml_declaration=True)


def _add(parent: Element, tag: str, text: str) -> None:
    SubElement(parent, tag).text = xml_text(text)
