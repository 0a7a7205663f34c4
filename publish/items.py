"""Entities in their published shapes, whole or cut down to what is most asked."""

from typing import Any

from ..core.claims import EntityType, Method
from ..core.clock import rfc3339
from ..core.edits import CORRECTED
from ..core.entities import Entity, Fact, Knowledge
from ..core.shape import Json, known
from ..core.values import FIELDS, Holds, Limit, value_json
from ..language.locale_names import WEEK
from ..language.text import match_key, shorten

CUSTOMER_POLICIES = ("returns", "shipping", "warranty", "cancellation", "payment")
"""The policies that buyers ask about, most asked first. Others are given by their limits alone."""
_OFFER = ("key", "name", "partOf", "price", "listPrice", "priceNote", "availability", "disputed")
_SHORT_FIELDS = {
    "products": _OFFER,
    "services": _OFFER,
    "policies": ("kind", "keyPoints", "limits", "disputed", "url"),
    "faqs": ("question", "answer", "source", "corrected"),
}
_MAX_TEXT_LENGTH = 300
_MAX_KEY_POINTS = 3
_MAX_LIMITS = 8
LISTS = {
    "products": EntityType.PRODUCT,
    "services": EntityType.SERVICE,
    "policies": EntityType.POLICY,
    "faqs": EntityType.FAQ,
}


def short_form(kind: str, item: Json) -> Json:
    """An item cut down to the fields that context.json gives. `kind` is a key of `LISTS`."""
    short = {field: item.get(field) for field in _SHORT_FIELDS[kind]}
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
    """Drop each limit that repeats another's figure with a wordier condition. Shortest first."""
    kept: dict[tuple[object, ...], list[str]] = {}
    distinct = []
    for limit in sorted(limits, key=lambda x: (x["kind"] == "other", len(x.get("condition", "")))):
        condition = match_key(limit.get("condition", ""))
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


def fields_of(entity: Entity) -> Json:
    """An entity's facts as published JSON, by field. `disputed` names the contradicted fields."""
    fields: Json = {}
    for fact in entity.facts:
        match FIELDS[fact.field].holds:
            case Holds.ONE:
                fields[fact.field] = _value(fact)
            case Holds.LIST:
                fields.setdefault(fact.field, []).append(_value(fact))
            case Holds.MAP:
                fields.setdefault(fact.field, {})[fact.part] = _value(fact)
    if hours := fields.get("hours"):
        fields["hours"] = {day: hours[day] for day in WEEK if day in hours}
    if limits := fields.get("limits"):
        fields["limits"] = distinct_limits(limits)
    if disputed := [fact.field for fact in entity.facts if fact.rivals]:
        fields["disputed"] = list(dict.fromkeys(disputed))
    return fields


def _value(fact: Fact) -> object:
    if isinstance(fact.value, Limit):
        cited = fact.evidence[0]
        return fact.value.to_json() | known({"quote": cited.quote, "url": cited.url})
    return value_json(fact.value)


def item(entity: Entity, knowledge: Knowledge) -> Json:
    """A product, service, policy or FAQ."""
    head = {"key": entity.key, "name": entity.name, "partOf": knowledge.parents.get(entity.key)}
    if entity.type is EntityType.FAQ:
        del head["name"]
        head |= _owners_marks(entity)
    last_seen = max((fact.last_seen for fact in entity.facts), default=None)
    tail = {"url": entity.url, "lastSeen": last_seen and rfc3339(last_seen)}
    return known(head | fields_of(entity) | tail)


def _owners_marks(faq: Entity) -> Json:
    """Whether the owner wrote an answer, or a correction has changed a value in it."""
    answer = faq.fact("answer")
    is_owners = answer and answer.evidence[0].method is Method.OWNER
    is_corrected = CORRECTED in faq.text("question") + faq.text("answer")
    return {"source": "owner" if is_owners else None, "corrected": is_corrected or None}


def company(knowledge: Knowledge) -> Json:
    fields = fields_of(knowledge.organisation) if knowledge.organisation else {}
    locations = [fields_of(place) for place in knowledge.of_type(EntityType.LOCATION)]
    return known(fields | {"locations": locations})
