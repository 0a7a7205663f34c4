"""Confirming a removal: which differences the site made, and whether the site is only down."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from ...core.changes import ChangeType
from ...core.claims import Method
from ...core.entities import Entity, Fact, Knowledge, SiteRecord
from ..agreement import meaning, same_terms
from .difference import TERMS_OF_TRADE, Difference, differences
from .wording import Rewording

_REPLACES = {
    (ChangeType.CHANGED, "price"): ("listPrice", "otherPrices", "priceNote"),
    (ChangeType.ADDED, "price"): ("priceNote",),
    (ChangeType.ADDED, "priceNote"): ("price", "listPrice", "otherPrices"),
    (ChangeType.CHANGED, "hours"): ("hours", "hoursNotes"),
    (ChangeType.CHANGED, "street"): ("street", "postalCode", "city", "country"),
}
"""After such a difference, what is missing of these fields was replaced rather than overlooked."""
MIN_COUNT = 3
MIN_SHARE = 0.5


@dataclass(frozen=True)
class Sighting:
    """What one run saw."""

    knowledge: Knowledge
    had_nothing_changed: Knowledge
    """What the same run would have found if every page still said what it said before."""
    unchecked: Collection[str] = ()
    """Pages that stand though this run could not confirm them."""
    gone: Collection[str] = ()
    """Pages that this run and an earlier one both found gone."""
    unread: Collection[str] = ()
    """Pages that exist, but have never been read."""
    known_before: Collection[str] = ()


def settle(
    record: SiteRecord, seen: Sighting, rewordings: Mapping[str, Rewording]
) -> tuple[SiteRecord, list[Difference]]:
    """The new record, and the differences that are now beyond doubt."""
    found = list(differences(record.knowledge, seen.knowledge))
    doubted, withdrawn = set(record.doubted), record.withdrawn
    replaced = {
        (difference.entity.key, field)
        for difference in found
        for field in _REPLACES.get((difference.type, difference.field), ())
    }
    proved: list[Difference] = []
    held: list[Difference] = []
    was_suggested, is_suggested = _suggested(record.knowledge), _suggested(seen.knowledge)
    for difference in found:
        is_removal = difference.type is ChangeType.REMOVED
        waiting = _waiting(difference, is_suggested if is_removal else was_suggested)
        if waiting and (is_removal or (difference.type is ChangeType.ADDED and all(waiting))):
            # It passed between the facts and the suggestions: news only if its value changed too.
            proved.append(replace(difference, by_site=not all(waiting)))
            continue
        if not is_removal:
            is_back = not difference.field and difference.entity.key in withdrawn
            proved.append(replace(difference, by_site=is_back or _is_news(difference, seen)))
            continue
        sources = _sources(difference)
        if difference.slot in doubted:
            is_proved = not any(url in seen.unchecked for url in sources)
        elif not _would_remain(difference, seen.had_nothing_changed):
            proved.append(replace(difference, by_site=False))
            continue
        else:
            is_proved = (
                all(url in seen.gone for url in sources)
                or (difference.entity.key, difference.field) in replaced
                or _was_reworded(difference.before, rewordings)
                or _left_the_week(difference, record.knowledge)
            )
        if is_proved:
            # It may only have left a listing: its own page is there, unread.
            proved.append(replace(difference, by_site=difference.entity.url not in seen.unread))
        else:
            held.append(difference)
    settled = _holding(seen.knowledge, record.knowledge, held)
    names = withdrawn | {d.entity.key: d.entity.name for d in proved if d.by_site and not d.field}
    absent = {key: name for key, name in names.items() if key not in settled.knowledge.by_key}
    return settled.replace(withdrawn=absent), proved


def _suggested(knowledge: Knowledge) -> dict[tuple[str, str, str], object]:
    return {
        (suggestion.entity.key, fact.field, fact.part): meaning(fact.field, fact.value)
        for suggestion in knowledge.suggestions
        for fact in suggestion.entity.facts
    }


def _waiting(
    difference: Difference, suggested: Mapping[tuple[str, str, str], object]
) -> list[bool]:
    """For each of the difference's facts that is also suggested, whether the values agree."""
    one = difference.before or difference.after
    facts = (one,) if one else difference.entity.facts
    slots = (((difference.entity.key, fact.field, fact.part), fact) for fact in facts)
    return [suggested[slot] == meaning(f.field, f.value) for slot, f in slots if slot in suggested]


def rederived(record: SiteRecord, knowledge: Knowledge) -> SiteRecord:
    """The record after other extractors read the same pages. Unconfirmed removals stay so."""
    doubted = set(record.doubted)
    found = differences(record.knowledge, knowledge) if doubted else ()
    held = [d for d in found if d.type is ChangeType.REMOVED and d.slot in doubted]
    renewed = _holding(knowledge, record.knowledge, held)
    return record.replace(knowledge=renewed.knowledge, doubted=renewed.doubted)


def sources_of(facts: Iterable[Fact]) -> set[str]:
    return {evidence.url for fact in facts for evidence in fact.evidence}


def doubted_sources(record: SiteRecord) -> set[str]:
    return sources_of(
        fact
        for key, field, part in record.doubted
        for fact in record.knowledge.by_key[key].facts
        if not field or (fact.field, fact.part) == (field, part)
    )


def _sources(difference: Difference) -> set[str]:
    return sources_of([difference.before] if difference.before else difference.entity.facts)


def _is_news(difference: Difference, seen: Sighting) -> bool:
    entity, after = difference.entity, difference.after
    anyway = seen.had_nothing_changed.by_key.get(entity.key)
    if not after:
        only_listed = entity.url in seen.known_before and entity.url in seen.unread
        return not anyway and not only_listed
    if len({_by_model(fact) for fact in (difference.before, after)}) > 1:
        return False
    facts = anyway.facts_of(after.field) if anyway else ()
    if after.field == "limits" and any(_already_said(fact, after) for fact in facts):
        return False
    alike = [f for f in facts if f.part == after.part and same_terms(f.value, after.value)]
    # A page read for the first time may say it too. What counts is a page that has begun to.
    return not sources_of([after]) <= sources_of(alike)


def _already_said(earlier: Fact, now: Fact) -> bool:
    """Whether the same sentence gave this value before, for the fact or for a rival of it."""
    said = [(earlier.value, cited) for cited in earlier.evidence]
    said += [(rival.value, rival.evidence) for rival in earlier.rivals]
    return all(
        any(e == cited and same_terms(v, now.value) for v, e in said) for cited in now.evidence
    )


def _by_model(fact: Fact | None) -> bool:
    """Whether a language model found it. Such facts are compared only with each other."""
    return bool(fact and fact.evidence[0].method is Method.MODEL)


def _would_remain(difference: Difference, knowledge: Knowledge) -> bool:
    key, field, part = difference.slot
    entity = knowledge.by_key.get(key)
    if not entity or _by_model(difference.before):
        return False
    return not field or any(fact.part == part for fact in entity.facts_of(field))


def _was_reworded(fact: Fact | None, rewordings: Mapping[str, Rewording]) -> bool:
    cited = fact.evidence[0] if fact else None
    return bool(cited and cited.url in rewordings and rewordings[cited.url].took(cited.quote))


def _left_the_week(difference: Difference, before: Knowledge) -> bool:
    """Whether the line that gave a day's hours now gives only the other days'."""
    if not difference.before or difference.field != "hours":
        return False
    line = difference.before.evidence[0]
    earlier = before.by_key[difference.entity.key].facts_of("hours")
    days = {fact.part for fact in earlier if fact.evidence[0] == line}
    cited = (fact.evidence[0] for fact in difference.entity.facts_of("hours") if fact.part in days)
    return any(now.url == line.url and now.quote not in line.quote for now in cited)


def _holding(current: Knowledge, before: Knowledge, held: list[Difference]) -> SiteRecord:
    if not held:
        return SiteRecord(knowledge=current)
    entities: dict[str, Entity] = dict(current.by_key)
    for difference in held:
        entity = entities.setdefault(difference.entity.key, difference.entity)
        if difference.before:
            entities[entity.key] = entity.replace(facts=(*entity.facts, difference.before))
    kept = entities.keys() - current.by_key.keys()
    relations = (
        relation
        for relation in before.relations
        if (ends := {relation.source, relation.target}) & kept and ends <= entities.keys()
    )
    knowledge = Knowledge(
        entities=tuple(entities.values()),
        relations=(*current.relations, *relations),
        keys=current.keys,
        suggestions=current.suggestions,
    )
    return SiteRecord(knowledge=knowledge, doubted=tuple(difference.slot for difference in held))


def is_much(count: int, total: int) -> bool:
    return count >= MIN_COUNT and count >= total * MIN_SHARE


def vanished_at_once(
    record: SiteRecord, now: Knowledge, missing: set[str], excused: set[str]
) -> list[Entity]:
    """The offers and policies that went in this run, if they are much of the site.

    Those stated only on `missing` pages count as gone; those only on `excused` pages do not count.
    """
    doubted = {key for key, field, _ in record.doubted if not field}
    watched = [
        entity
        for entity in record.knowledge.of_type(*TERMS_OF_TRADE)
        if entity.key not in doubted and not sources_of(entity.facts) <= excused
    ]
    lost = [
        entity
        for entity in watched
        if not (still := now.by_key.get(entity.key)) or sources_of(still.facts) <= missing
    ]
    return lost if is_much(len(lost), len(watched)) else []
