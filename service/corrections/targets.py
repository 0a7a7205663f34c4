"""Finding the entity, the field and the part that an owner means."""

from difflib import get_close_matches

from ...core.claims import FieldValue
from ...core.clock import now
from ...core.corrections import Correction, NewCorrection
from ...core.document import SiteContext
from ...core.entities import Entity, Fact, Knowledge
from ...core.errors import InvalidInput, NotFound
from ...core.values import FIELDS, Holds, Limit, Variant, value_text
from ...language.lexicon import lexicon_for
from ...language.locale_names import WEEK
from ...language.text import match_key, name_key
from ...language.weekdays import named_days
from .typed_values import typed_value

_FIELDS = {match_key(field).removesuffix("s"): field for field in FIELDS}
_ESSENTIAL = ("name", "kind", "question", "answer")
_MAX_VALUES = 50


def correction_for(knowledge: Knowledge, request: NewCorrection, site: SiteContext) -> Correction:
    entity = find_entity(knowledge, request.entity)
    field, part = field_and_part(request)
    if request.hide:
        # "emails old@example.com --hide" names the one value to hide.
        part = part or ("" if request.value is None else str(request.value))
        if field in _ESSENTIAL:
            raise InvalidInput(
                f"It cannot do without its `{field}`. Hide the whole entity instead."
            )
        if field and not entity.facts_of(field):
            raise NotFound(f"{entity.key} has no `{field}` to hide.")
        if field == "phones" and part:
            part = str(typed_value(field, "", part, None, site))
        hidden = _named(entity, field, part, must_exist=True) if field and part else None
        return Correction(
            entity=entity.key, at=now(), field=field, part=hidden.part if hidden else ""
        )
    if not field or request.value is None:
        raise InvalidInput("Give a field and its value, or ask to hide something.")
    part, values = _override(entity, field, part, request.value, site.replace(url=entity.url))
    return Correction(entity=entity.key, at=now(), field=field, part=part, values=values)


def find_entity(knowledge: Knowledge, typed: str) -> Entity:
    """By its key, or by a name or a SKU that no other has."""
    wanted = typed.strip().lower()
    if wanted in ("company", "organisation", "organization") and knowledge.organisation:
        return knowledge.organisation
    if wanted in knowledge.by_key:
        return knowledge.by_key[wanted]
    named = [entity for entity in knowledge.entities if name_key(wanted) in _labels(entity)]
    named = named or [e for e in knowledge.entities if e.key.partition("/")[2] == wanted]
    if len(named) > 1:
        raise InvalidInput(f"Give one of these keys: {', '.join(e.key for e in named[:10])}.")
    if not named:
        holding = [key for key in knowledge.by_key if match_key(wanted) in match_key(key)]
        near = holding[:3] or get_close_matches(wanted, knowledge.by_key, cutoff=0)
        raise NotFound(f"There is no entity {typed[:100]!r}. The nearest: {', '.join(near)}.")
    return named[0]


def _labels(entity: Entity) -> set[str]:
    return {name_key(entity.name), name_key(entity.text("sku"))} - {""}


def field_and_part(request: NewCorrection) -> tuple[str, str]:
    name, _, part = request.field.partition(".")
    field, part = _FIELDS.get(match_key(name).removesuffix("s"), ""), request.part or part.strip()
    if not field and (name or part):
        near = get_close_matches(name, FIELDS) or FIELDS
        raise InvalidInput(f"There is no field {name[:100]!r}. Try one of {', '.join(near)}.")
    if part and FIELDS[field].holds is Holds.ONE:
        raise InvalidInput(f"`{field}` holds one value, so it has no parts.")
    if field == "hours" and part:
        days = (
            (part.title(),) if part.title() in WEEK else named_days(part, lexicon_for("en"), "en")
        )
        if len(days) != 1:
            raise InvalidInput("Name one day of the week, such as hours.Mo.")
        part = days[0]
    return field, part


def _override(
    entity: Entity, field: str, part: str, sent: object, site: SiteContext
) -> tuple[str, tuple[FieldValue, ...]]:
    facts, holds = entity.facts_of(field), FIELDS[field].holds
    if holds is Holds.LIST and not part and field not in ("limits", "variants", "links"):
        items = sent if isinstance(sent, list) else [sent]
        if not 0 < len(items) <= _MAX_VALUES:
            raise InvalidInput(f"Give 1 to {_MAX_VALUES} values. To remove them all, hide them.")
        values = (typed_value(field, "", item, None, site) for item in items)
        parts = {match_key(value_text(value)): value for value in values}
        return "", tuple(FieldValue(field=field, part=p, value=v) for p, v in parts.items())
    if part:
        current = _named(entity, field, part, must_exist=False)
    elif holds is Holds.ONE or (holds is Holds.LIST and len(facts) == 1):
        current = next(iter(facts), None)
    else:
        raise InvalidInput(f"Say which part, as in `{field}.PART`. {_choices(facts)}".strip())
    part = current.part if current else part
    value = typed_value(field, part, sent, current.value if current else None, site)
    return part, (FieldValue(field=field, part=part, value=value),)


def _named(entity: Entity, field: str, part: str, *, must_exist: bool) -> Fact | None:
    facts = entity.facts_of(field)
    exact = [fact for fact in facts if fact.part == part]
    found = exact or [fact for fact in facts if name_key(part) in map(name_key, _names(fact))]
    if len(found) > 1:
        raise InvalidInput(f"{part[:100]!r} could mean several. {_choices(found)}")
    if not found and must_exist:
        raise NotFound(f"`{field}` has no part {part[:100]!r}. {_choices(facts)}")
    return found[0] if found else None


def _names(fact: Fact) -> list[str]:
    names = [fact.part, value_text(fact.value)]
    if isinstance(fact.value, Limit):
        return [*names, fact.value.kind]
    return [*names, fact.value.name, fact.value.sku] if isinstance(fact.value, Variant) else names


def _choices(facts: list[Fact]) -> str:
    return f"There are: {'; '.join(fact.part for fact in facts[:20])}." if facts else ""
