"""Items cut down to what answers the common questions."""

from typing import Any

from ..core.shape import Json, known
from ..language.text import shorten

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
        limits = item.get("limits", [])[:_MAX_LIMITS]
        short["limits"] = [
            {k: v for k, v in x.items() if k not in ("quote", "url")} for x in limits
        ]
        short["keyPoints"] = item.get("keyPoints", [])[:_MAX_KEY_POINTS]
    return trimmed(known(short))


def trimmed(value: Any) -> Any:
    """The same JSON with long prose shortened. URLs stay whole."""
    if isinstance(value, dict):
        return {key: trimmed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [trimmed(inner) for inner in value]
    is_prose = isinstance(value, str) and not value.startswith(("https://", "http://"))
    return shorten(value, _MAX_TEXT_LENGTH) if is_prose else value
