"""From what an owner asks for to the corrections that carry it out."""

from collections.abc import Iterator
from dataclasses import replace

from ...core.claims import EntityType, FieldValue
from ...core.corrections import Correction, CorrectionKind, NewCorrection
from ...core.entities import Entity, Fact
from ...core.errors import InvalidInput, NotFound
from ...core.values import FIELDS, Holds, Limit, Variant
from ...extract.policies.kinds import LIMIT_KINDS
from ...knowledge.corrections.facts import ASPECTS, owners_fact, reaches_every_variant, variants_of
from ...knowledge.corrections.graph import CONTACTS
from ...language.text import squash
from .targets import ESSENTIAL_FIELDS, choices, field_and_part, find_member
from .typed_hours import typed_days, typed_week
from .typed_prices import is_price_note
from .typed_values import ValueReader, availability_in, from_json, part_for

_NAMED_MEMBERS = ("limits", "variants", "links")
"""Lists whose values are corrected one at a time, unless they come as a JSON list."""


def corrections_for(
    entity: Entity, request: NewCorrection, reader: ValueReader, blank: Correction
) -> list[Correction]:
    """`entity` is as corrected so far, and `blank` is a correction of it with no field yet."""
    if request.hide + request.reject + request.add > 1:
        raise InvalidInput("Choose one of add, reject and hide.")
    field, part = field_and_part(entity.type, request.field, request.part)
    target = _Target(entity, replace(reader, exact=request.exact), blank)
    if request.hide or request.reject:
        kind = CorrectionKind.HIDE if request.hide else CorrectionKind.REJECT
        # "emails old@example.com --hide" names the one value to hide.
        is_member = field and FIELDS[field].holds is not Holds.ONE and request.value is not None
        removals = target.removals(
            field, part or (str(request.value) if is_member else ""), hide=request.hide
        )
        return [removal.replace(kind=kind) for removal in removals]
    if not field or request.value is None:
        raise InvalidInput("Give a field and its value, or ask to hide something.")
    if request.add and FIELDS[field].holds is Holds.LIST:
        return list(target.additions(field, part, request.value))
    if request.add and FIELDS[field].holds is Holds.ONE and entity.fact(field):
        raise InvalidInput(f"`{field}` holds one value. To replace it, leave out add.")
    return list(target.settings(field, part, request.value))


class _Target:
    def __init__(self, entity: Entity, reader: ValueReader, blank: Correction) -> None:
        self.entity, self.reader, self.blank = entity, reader, blank

    def removals(self, field: str, part: str, *, hide: bool) -> Iterator[Correction]:
        if not field and self.entity.type is EntityType.ORGANISATION:
            raise InvalidInput("To hide the whole company, make the site private.")
        if field in ESSENTIAL_FIELDS:
            raise InvalidInput(
                f"It cannot do without its `{field}`. Hide the whole entity instead."
            )
        if hide and field in CONTACTS and part and not self._member(field, part):
            # It may stand in a page's text, though it is no fact.
            (contact,) = self.reader.members(field, [part])
            stated = (owners_fact(contact, self.blank),)
            yield self.blank.replace(field=field, part=contact.part, stated=stated)
            return
        if field and not self.entity.facts_of(field) and not (field in ASPECTS and part):
            raise NotFound(f"{self.entity.key} has no `{field}` to hide.")
        if not part:
            yield self.blank.replace(field=field)
        elif field in (*ASPECTS, "variants"):
            variant, aspect = self._variant(field, part)
            yield self.blank.replace(field="variants", part=variant.part, aspect=aspect)
        else:
            for one in typed_days(part, self.reader.site) if field == "hours" else [part]:
                yield self.blank.replace(field=field, part=self._existing(field, one).part)

    def additions(self, field: str, part: str, sent: object) -> Iterator[Correction]:
        if field == "variants" and part and isinstance(sent, str) and not _is_json(sent):
            price = self.reader.value("price", sent).to_json()  # type: ignore[union-attr]
            sent, part = {"name": part, "price": price}, ""
        members = (
            [self._new_member(field, part, sent)] if part else self.reader.members(field, sent)
        )
        taken = {fact.part for fact in self.entity.facts_of(field)}
        for member in members:
            if field in _NAMED_MEMBERS and member.part in taken:
                raise InvalidInput(
                    f"There is a {member.part!r} already. To replace it, leave out add."
                )
            yield self._of(member).replace(kind=CorrectionKind.ADD)

    def settings(self, field: str, part: str, sent: object) -> Iterator[Correction]:
        facts, holds = self.entity.facts_of(field), FIELDS[field].holds
        is_list = isinstance(sent, list) or (isinstance(sent, str) and sent.lstrip()[:1] == "[")
        if field == "hours":
            yield from self._days(part, sent)
        elif holds is Holds.ONE and not part:
            yield self._single(field, sent)
        elif holds is Holds.LIST and not part and (is_list or field not in _NAMED_MEMBERS):
            yield self.blank.replace(field=field, values=self.reader.members(field, sent))
        elif not part and (holds is Holds.MAP or len(facts) != 1):
            raise InvalidInput(f"Say which part, as in `{field}.PART`. {choices(facts)}".strip())
        elif field in (*ASPECTS, "variants"):
            yield self._of_variant(field, part or facts[0].part, sent)
        elif current := self._member(field, part or facts[0].part):
            name = current.value.kind if isinstance(current.value, Limit) else current.part
            value = self.reader.value(field, sent, current.value, name)
            yield self._of(FieldValue(field=field, part=current.part, value=value))
        elif holds is Holds.MAP or field in _NAMED_MEMBERS:
            yield self._of(self._new_member(field, part, sent))
        else:
            raise self._no_member(field, part)

    def _of(self, value: FieldValue) -> Correction:
        return self.blank.replace(field=value.field, part=value.part, values=(value,))

    def _single(self, field: str, sent: object) -> Correction:
        if field == "price" and isinstance(sent, str) and is_price_note(sent):
            note = FieldValue(field="priceNote", value=self.reader.value("priceNote", sent))
            return self.blank.replace(field=field, values=(note,))
        current = self.entity.fact(field)
        value = self.reader.value(field, sent, current.value if current else None)
        variants = variants_of(self.entity.facts)
        is_unchanged = current and current.value == value
        if field in ASPECTS and not (is_unchanged or reaches_every_variant(variants, field, value)):
            raise InvalidInput(
                f"The variants of {self.entity.name} differ in {field}. Say which one, as in "
                f"`{field}.{variants[0].name}`. {choices(self.entity.facts_of('variants'))}"
            )
        return self._of(FieldValue(field=field, value=value))

    def _days(self, part: str, sent: object) -> Iterator[Correction]:
        site = self.reader.site
        if not part and isinstance(sent, str):
            sent = (
                from_json(sent)
                if _is_json(sent)
                else typed_week(squash(sent.replace("\n", "; ")), site)
            )
        week = {part: sent} if part else sent
        if not isinstance(week, dict) or not week:
            raise InvalidInput('Give hours with their days, as in "Mon-Fri 9-5, Sat closed".')
        for days, times in week.items():
            value = self.reader.value("hours", list(times) if isinstance(times, tuple) else times)
            for day in typed_days(days, site):
                yield self._of(FieldValue(field="hours", part=day, value=value))

    def _of_variant(self, field: str, part: str, sent: object) -> Correction:
        fact, aspect = self._variant(field, part)
        assert isinstance(fact.value, Variant)
        if not aspect and (isinstance(sent, dict) or (isinstance(sent, str) and _is_json(sent))):
            value = self.reader.value("variants", sent)
            return self._of(FieldValue(field="variants", part=fact.part, value=value))
        aspect = aspect or ("availability" if availability_in(str(sent)) else "price")
        value = self.reader.value(aspect, sent, getattr(fact.value, aspect) or None)
        given = FieldValue(field=aspect, value=value)
        return self.blank.replace(field="variants", part=fact.part, aspect=aspect, values=(given,))

    def _variant(self, field: str, part: str) -> tuple[Fact, str]:
        """From `price.Large`, `variants.Large.price` or `variants.Large`: it, and its aspect."""
        name, _, last = part.rpartition(".")
        if field == "variants" and last.lower() in ASPECTS:
            return self._existing("variants", name), last.lower()
        return self._existing("variants", part), field if field in ASPECTS else ""

    def _new_member(self, field: str, part: str, sent: object) -> FieldValue:
        if field == "limits":
            part = part.lower().replace(" ", "_")
            if part not in LIMIT_KINDS:
                known = choices(self.entity.facts_of(field))
                raise InvalidInput(f"A limit is one of {', '.join(LIMIT_KINDS)}. {known}".strip())
        value = self.reader.value(field, sent, part=part)
        is_named = FIELDS[field].holds is Holds.MAP
        return FieldValue(
            field=field, part=part if is_named else part_for(field, value), value=value
        )

    def _member(self, field: str, typed: str) -> Fact | None:
        found = find_member(self.entity, field, typed)
        if not found and field == "phones":  # in any of the ways that a number is written
            return find_member(self.entity, field, str(self.reader.value(field, typed)))
        return found

    def _existing(self, field: str, typed: str) -> Fact:
        if found := self._member(field, typed):
            return found
        raise self._no_member(field, typed)

    def _no_member(self, field: str, typed: str) -> NotFound:
        known = choices(self.entity.facts_of(field))
        return NotFound(f"`{field}` has no part {typed[:100]!r}. {known}".strip())


def _is_json(text: str) -> bool:
    return text.lstrip().startswith("{")
