"""Finding the entity, the field and the list's value that an owner means."""

from difflib import get_close_matches

from ...core.claims import EntityType
from ...core.entities import Entity, Fact, Knowledge
from ...core.errors import InvalidInput, NotFound
from ...core.urls import slugify
from ...core.values import FIELDS, Holds, Limit, Variant, value_text
from ...language.text import match_key, name_key, shorten

ESSENTIAL_FIELDS = ("name", "question", "answer", "street")
"""An entity that has one of these cannot do without it."""
_CONTACTS = ("phones", "emails", "hours", "hoursNotes")
_OWN_FIELDS = {
    EntityType.ORGANISATION: (
        *("name", "description", *_CONTACTS, "notices", "socialProfiles"),
        *("links", "facts", "doesNotOffer"),
    ),
    EntityType.LOCATION: ("name", "street", "postalCode", "city", "region", "country", *_CONTACTS),
    EntityType.POLICY: ("name", "keyPoints", "limits"),
    EntityType.FAQ: ("question", "answer", "topic"),
    EntityType.CATEGORY: ("name",),
}
_OF_OTHERS = {field for fields in _OWN_FIELDS.values() for field in fields} | {"kind"}
_OFFER_FIELDS = ("name", "description", *(field for field in FIELDS if field not in _OF_OTHERS))
_SPELLINGS = {match_key(field).removesuffix("s"): field for field in FIELDS} | {
    "stock": "availability",
    "telephone": "phones",
    "openinghour": "hours",
    "postcode": "postalCode",
}


def fields_of(kind: EntityType) -> tuple[str, ...]:
    """The fields that an entity of this type can have."""
    return _OWN_FIELDS.get(kind, _OFFER_FIELDS)


def find_entity(knowledge: Knowledge, typed: str) -> Entity:
    """By its key, or by a name or a SKU that no other has."""
    wanted = typed.strip().lower()
    if wanted in ("company", "organisation", "organization") and knowledge.organisation:
        return knowledge.organisation
    if wanted in knowledge.by_key:
        return knowledge.by_key[wanted]
    named = [entity for entity in knowledge.entities if name_key(wanted) in _labels(entity)]
    named = named or [e for e in knowledge.entities if e.key.partition("/")[2] == slugify(wanted)]
    if len(named) > 1:
        raise InvalidInput(f"Give one of these keys: {', '.join(e.key for e in named[:10])}.")
    if not named:
        holding = [key for key in knowledge.by_key if match_key(wanted) in match_key(key)]
        near = holding[:3] or get_close_matches(wanted, knowledge.by_key, cutoff=0)
        raise NotFound(f"There is no entity {typed[:100]!r}. The nearest: {', '.join(near)}.")
    return named[0]


def field_and_part(kind: EntityType, typed: str, part: str = "") -> tuple[str, str]:
    """`hours.Mo` is short for a field and a part."""
    name, _, own_part = typed.partition(".")
    field, part = _SPELLINGS.get(match_key(name).removesuffix("s"), ""), part or own_part.strip()
    if (name or part) and field not in fields_of(kind):
        near = get_close_matches(name, fields_of(kind)) or fields_of(kind)
        subject = "company" if kind is EntityType.ORGANISATION else kind
        raise InvalidInput(f"A {subject} has no field {name[:100]!r}. Try {', '.join(near)}.")
    if part and FIELDS[field].holds is Holds.ONE and field not in ("price", "availability"):
        raise InvalidInput(f"`{field}` holds one value, so it has no parts.")
    return field, part


def find_member(entity: Entity, field: str, typed: str) -> Fact | None:
    """One of a field's values: by its part, by the value itself, or by its kind, name or SKU."""
    facts = entity.facts_of(field)
    exact = [fact for fact in facts if fact.part == typed]
    found = exact or [fact for fact in facts if name_key(typed) in _names(fact)]
    if len(found) > 1:
        raise InvalidInput(f"{typed[:100]!r} could mean several. {choices(found)}")
    return found[0] if found else None


def choices(facts: list[Fact]) -> str:
    names = (f.value.name if isinstance(f.value, Variant) else f.part for f in facts[:20])
    return f"There are: {'; '.join(shorten(name, 80) for name in names)}." if facts else ""


def _labels(entity: Entity) -> set[str]:
    return {name_key(entity.name), name_key(entity.text("sku"))} - {""}


def _names(fact: Fact) -> set[str]:
    names = [fact.part, value_text(fact.value)]
    if isinstance(fact.value, Limit):
        names.append(fact.value.kind)
    if isinstance(fact.value, Variant):
        names += [fact.value.name, fact.value.sku, fact.value.name.rpartition(" ")[2]]
    return set(map(name_key, names)) - {""}
