"""An entity's facts as forms, and what was typed into one as corrections."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...core.claims import EntityType
from ...core.corrections import NewCorrection
from ...core.digest import digest
from ...core.entities import Entity, Fact
from ...core.values import FIELDS, Holds, Variant
from ...knowledge.corrections.facts import ASPECTS, variants_of
from ...service.corrections.targets import ESSENTIAL_FIELDS, fields_of
from .fact_words import DAYS, HINTS, LIMIT_NAMES, STOCK, field_name, in_words, member_name

_LONG = ("description", "answer", "keyPoints", "notices", "doesNotOffer")
_NOT_ADDED = ("variants", "links", "priceNote", "topic")
"""A form offers these only where the site has them."""


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    value: str = ""
    hint: str = ""
    options: Mapping[str, str] | None = None
    is_long: bool = False


@dataclass(frozen=True)
class Row:
    """One form. With no `facts`, it adds a value."""

    field: str
    label: str
    controls: list[Control]
    part: str = ""
    facts: Sequence[Fact] = ()
    note: str = ""

    @property
    def id(self) -> str:
        """A form that adds a field's first value becomes the one that corrects it."""
        is_member = FIELDS[self.field].holds is not Holds.ONE and self.field != "hours"
        return f"{self.field}-{digest(self.part)[:8]}" if is_member and self.facts else self.field

    @property
    def is_removable(self) -> bool:
        return bool(self.facts) and self.field not in ESSENTIAL_FIELDS


def rows_of(entity: Entity) -> tuple[list[Row], list[Row]]:
    """The forms for what is stated, and those that add what is not."""
    stated, missing = list[Row](), list[Row]()
    for name in fields_of(entity.type):
        facts = entity.facts_of(name)
        if name == "hours":
            (stated if facts else missing).append(_week(facts))
        else:
            stated += [_row(entity, fact) for fact in facts]
            is_full = facts and FIELDS[name].holds is Holds.ONE
            missing += [] if is_full or name in _NOT_ADDED else [_adding(name)]
    return stated, missing


def requests_of(entity: Entity, row: Row, form: Mapping[str, str]) -> dict[str, NewCorrection]:
    """By the control that each comes from. A control that is as it was shown changes nothing."""
    target = {"entity": entity.key, "field": row.field, "part": row.part}
    if (action := form.get("action")) in ("hide", "reject"):
        return {"": NewCorrection.parse(target | {action: True})}
    if not row.facts and row.field != "hours":
        part, value = form.get("label", ""), form.get("value", "")
        is_listed = FIELDS[row.field].holds is Holds.LIST
        return {
            "value": NewCorrection.parse(target | {"part": part, "value": value, "add": is_listed})
        }
    return {name: NewCorrection.parse({**target, **wanted}) for name, wanted in _changes(row, form)}


def new_entity_controls(kind: str) -> list[Control]:
    """The form that adds an answer, a notice, an offer or a location."""
    if kind == "answer":
        return [Control("question", "Question"), _control("answer", "answer")]
    if kind == "notice":
        return [Control("notice", "Notice", hint="Agents get it with every answer.", is_long=True)]
    if kind != EntityType.LOCATION:
        return [_control(name, name) for name in ("name", "price", "description")]
    week = Control("hours", field_name("hours"), hint="Such as Mon-Fri 9-5, Sat closed.")
    address = ("name", "street", "postalCode", "city", "phones")
    return [*(_control(name, name) for name in address), week]


def _changes(row: Row, form: Mapping[str, str]) -> Iterator[tuple[str, Mapping[str, object]]]:
    for name in (control.name for control in row.controls):
        typed, shown = form.get(name, ""), form.get(f"_was.{name}", "")
        if typed.split() != shown.split():
            part = name if row.field == "hours" else row.part
            wanted = {"field": name if name in ASPECTS else row.field, "part": part, "exact": True}
            is_cleared = not typed and name != "value"
            yield name, wanted | ({"reject": True} if is_cleared else {"value": typed})


def _control(name: str, of_field: str, value: str = "", label: str = "") -> Control:
    options = STOCK if of_field == "availability" else None
    label, hint = label or field_name(of_field), HINTS.get(of_field, "")
    return Control(name, label, value, hint, options, of_field in _LONG)


def _typed(value: object, of_field: str) -> str:
    return (
        str(value or "") if of_field == "availability" or not value else in_words(value, of_field)
    )


def _row(entity: Entity, fact: Fact) -> Row:
    value, is_named = fact.value, FIELDS[fact.field].holds is Holds.MAP
    label = member_name(value) or (fact.part if is_named else field_name(fact.field))
    if isinstance(value, Variant):
        controls = [_control(name, name, _typed(getattr(value, name), name)) for name in ASPECTS]
        return Row(fact.field, label, controls, fact.part, [fact])
    amounts = {variant.price.amount for variant in variants_of(entity.facts) if variant.price}
    if fact.field == "price" and len(amounts) > 1:
        return Row("price", label, [], facts=[fact], note="It follows the variants' prices below.")
    control = _control("value", fact.field, _typed(value, fact.field), label)
    return Row(fact.field, label, [control], fact.part, [fact])


def _adding(name: str) -> Row:
    controls = [_control("value", name)]
    if name == "limits":
        controls.insert(0, Control("label", "What it is", options=LIMIT_NAMES))
    elif FIELDS[name].holds is Holds.MAP:
        example = "Weight" if name == "specs" else "Founded"
        controls.insert(0, Control("label", "What it is", hint=f"Such as {example}."))
    return Row(name, field_name(name), controls)


def _week(facts: list[Fact]) -> Row:
    hours = {fact.part: in_words(fact.value, "hours") for fact in facts}
    controls = [Control(day, name, hours.get(day, "")) for day, name in DAYS.items()]
    in_order = sorted(facts, key=lambda fact: list(DAYS).index(fact.part))
    return Row("hours", field_name("hours"), controls, facts=in_order, note=HINTS["hours"])
