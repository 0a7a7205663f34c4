"""Items cut down to what answers the common questions."""

from typing import Any

from ..core.shape import Json, known
from ..language.text import essence, shorten

CUSTOMER_POLICIES = ("returns", "shipping", "warranty", "cancellation", "payment")
"""The policies that buyers ask about, most asked first. Others are given by their limits alone."""

_OFFER = ("key", "name", "partOf", "price", "listPrice", "priceNote", "availability", "disputed")
_KEPT = {
    "products": _OFFER,
    "services": _OFFER,
    "policies": ("kind", "keyPoints", "limits", "disputed", "url"),
    "faqs": ("question", "answer"),
}
_MAX_TEXT_LENGTH = 300
_MAX_KEY_POINTS = 3
_MAX_LIMITS = 8


def short_form(kind: str, item: Json) -> Json:
    short = {field: item.get(field) for field in _KEPT[kind]}
    if kind == "policies":
        # A limit of no known kind means nothing without its quote.
        limits = [x for x in distinct_limits(item.get("limits", [])) if x["kind"] != "other"]
        short["limits"] = [
            {k: v for k, v in x.items() if k not in ("quote", "url")} for x in limits[:_MAX_LIMITS]
        ]
        is_asked = item.get("kind") in CUSTOMER_POLICIES
        short["keyPoints"] = item.get("keyPoints", [])[: _MAX_KEY_POINTS if is_asked else 0]
    return trimmed(known(short))


def distinct_limits(limits: list[Json]) -> list[Json]:
    """Without those that only restate another in more words. The plainest come first."""
    kept: dict[tuple[object, ...], list[str]] = {}
    distinct = []
    for limit in sorted(limits, key=lambda x: (x["kind"] == "other", len(x.get("condition", "")))):
        condition = essence(limit.get("condition", ""))
        figure = (limit["value"], limit["unit"], limit.get("min"))
        what = limit["quote"] if limit["kind"] == "other" and "quote" in limit else limit["kind"]
        earlier = kept.setdefault((what, *figure), [])
        if not any(other == condition or (other and other in condition) for other in earlier):
            earlier.append(condition)
            distinct.append(limit)
    return distinct


def trimmed(value: Any) -> Any:
    """The same JSON with long prose shortened. URLs stay whole."""
    if isinstance(value, dict):
        return {key: trimmed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [trimmed(inner) for inner in value]
    is_prose = isinstance(value, str) and not value.startswith(("https://", "http://"))
    return shorten(value, _MAX_TEXT_LENGTH) if is_prose else value
