"""A change in plain words."""

from ..core.changes import Cause, Change, ChangeType
from ..core.values import FIELDS, Limit, Money, Statement, Variant
from ..language.text import shorten

_SHAPES = (Money, Limit, Variant, Statement)
_MAX_VALUE_LENGTH = 120


def headline(change: Change) -> str:
    """Such as "FW10: price went from 10.00 EUR to 12.00 EUR"."""
    by = " by the owner" if change.cause is Cause.CORRECTION else ""
    if not change.field:
        return f"{change.name or change.entity} was {change.type}{by}"
    subject = f"{change.name or change.entity}: {change.field}"
    subject += f" ({change.part})" if change.part and change.field != "limits" else ""
    before, after = (in_words(change.field, value) for value in (change.before, change.after))
    if before and after:
        return f"{subject} went from {before} to {after}" + (by and f", set{by}")
    verb = ChangeType.ADDED if after else ChangeType.REMOVED
    return f"{subject} {verb}{by}" + (f": {after or before}" if after or before else "")


def in_words(field: str, value: object) -> str:
    kind = FIELDS[field].type if field in FIELDS else str
    if isinstance(value, list):
        value = ", ".join(in_words(field, item) for item in value) or "closed"
    elif isinstance(value, dict) and field == "hours":
        value = "; ".join(f"{day} {in_words(field, times)}" for day, times in value.items())
    elif isinstance(value, dict):
        value = (
            kind.model_validate(value) if kind in _SHAPES else " ".join(map(str, value.values()))
        )
    elif isinstance(value, str) and " " in value:
        return f"“{shorten(value, _MAX_VALUE_LENGTH)}”"
    return "" if value is None else shorten(str(value), _MAX_VALUE_LENGTH)
