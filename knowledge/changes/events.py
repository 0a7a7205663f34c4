"""From differences to events. One real change is one event, however many facts it touches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...core.changes import ChangeType, Quotes, Severity
from ...core.claims import EntityType, Method
from ...core.entities import Entity, Fact, Knowledge
from ...core.values import Limit, Money, Value, Variant, value_json
from ...language.locale_names import WEEK
from ...language.text import shorten
from ..agreement import abbreviates, same_terms, words
from .currency_switches import is_in_another_currency
from .difference import TERMS_OF_TRADE, Difference, Event
from .duplicate_events import each_once
from .wording import Rewording, flips_currency, overlap, same_clause

_CRITICAL = ("price", "listPrice", "otherPrices", "availability", "variants", "limits")
_NOTABLE = (
    *("notices", "hours", "hoursNotes", "answer"),
    *("emails", "phones", "street", "postalCode", "city"),
)
MAX_WORDING_LENGTH = 2000


def severity_of(difference: Difference, earlier: Entity | None) -> Severity:
    before, after = difference.before, difference.after
    if not difference.by_site:
        return Severity.INFO
    if not difference.field:
        return _of_entity(difference)
    if _changes_no_terms(difference) or (earlier and _only_reordered(difference, earlier)):
        return Severity.INFO
    # Which points count as key varies with the others, so only an edit to one says much.
    if difference.field in _CRITICAL or (difference.field == "keyPoints" and before and after):
        return Severity.CRITICAL
    return Severity.NOTABLE if difference.field in _NOTABLE else Severity.INFO


def _changes_no_terms(difference: Difference) -> bool:
    was, now = (fact.value if fact else None for fact in (difference.before, difference.after))
    match difference.field:
        case "variants" if was is None:
            return True
        case "availability" if (was, now) in ((None, "InStock"), ("InStock", None)):
            return True  # whatever is on offer is taken to be in stock
        case "street" if was and now:
            return abbreviates(str(was), str(now))
        case "keyPoints" if was and now:
            return same_clause(str(was), str(now))
        case _:
            return same_terms(was, now)


def _may_flip_back(difference: Difference, was: Value | None, now: Value | None) -> bool:
    """Whether it is only in another currency, which the site may choose for each visitor."""
    if isinstance(was, str) and isinstance(now, str):
        return flips_currency(was, now)
    return not difference.lasting and is_in_another_currency(was, now)


def _of_entity(difference: Difference) -> Severity:
    if difference.entity.type in TERMS_OF_TRADE:
        return Severity.CRITICAL if difference.type is ChangeType.REMOVED else Severity.NOTABLE
    return Severity.NOTABLE if difference.entity.type is EntityType.LOCATION else Severity.INFO


def _only_reordered(difference: Difference, earlier: Entity) -> bool:
    """The page offers the same things, and leads with another of them."""
    before, after, entity = difference.before, difference.after, difference.entity
    if difference.field in ("price", "otherPrices"):
        return _amounts(earlier) == _amounts(entity) and len(_amounts(entity)) > 1
    if difference.field == "availability" and before and after and (now := _variants(entity)):
        offered = {variant.availability for variant in now.values()}
        return now == _variants(earlier) and before.value in offered and after.value in offered
    return False


def _variants(entity: Entity) -> dict[str, Variant]:
    return {fact.part: fact.value for fact in entity.facts if isinstance(fact.value, Variant)}


def _amounts(entity: Entity) -> set[object]:
    values = [fact.value for fact in entity.facts if fact.field in ("price", "otherPrices")]
    values += [variant.price for variant in _variants(entity).values() if variant.price]
    return {value.amount for value in values if isinstance(value, Money)}


def events_of(
    found: Sequence[Difference],
    before: Knowledge,
    after: Knowledge,
    rewordings: Mapping[str, Rewording],
) -> list[Event]:
    rated = [(d, severity_of(d, before.by_key.get(d.entity.key))) for d in _without_spans(found)]
    events = [
        event
        for difference, severity in rated
        if difference.field != "hours"
        for event in _events(difference, severity, after)
    ]
    events += _of_hours([pair for pair in rated if pair[0].field == "hours"])
    events = [e for e in events if e.field != "keyPoints" or e.url not in rewordings]
    events += _of_wording(rewordings, after, events)
    return _gravest_first(each_once(_gravest_first(events)))


def _without_spans(found: Sequence[Difference]) -> list[Difference]:
    """A catalogue's product price spans its variants' prices, so their own events tell it."""
    repriced = {
        d.entity.key
        for d in found
        if d.before and d.after and isinstance(was := d.before.value, Variant)
        if isinstance(now := d.after.value, Variant) and was.price != now.price
    }
    return [
        d
        for d in found
        if not (d.field == "price" and d.entity.key in repriced)
        or not (d.after and any(e.method is Method.CATALOGUE for e in d.after.evidence))
    ]


def _gravest_first(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: list(Severity).index(event.severity))


def quote_of(fact: Fact | None) -> str:
    return fact.evidence[0].quote if fact else ""


def _events(difference: Difference, severity: Severity, graph: Knowledge) -> Iterator[Event]:
    entity, before, after = difference.entity, difference.before, difference.after
    if not difference.fact:
        quote = quote_of(entity.fact("name") or next(iter(entity.facts), None))
        quotes = (
            Quotes(after=quote) if difference.type is ChangeType.ADDED else Quotes(before=quote)
        )
        yield Event(entity, difference.type, severity, entity.url, quotes)
        return
    url = difference.fact.evidence[0].url or entity.url
    quotes = Quotes(before=quote_of(before), after=quote_of(after))
    was, now = (fact.value if fact else None for fact in (before, after))
    for field, old, new in _aspects(difference.field, was, now):
        yield Event(
            entity,
            difference.type,
            Severity.INFO if _may_flip_back(difference, old, new) else severity,
            url,
            quotes,
            field,
            part=_part(difference.fact),
            before=None if old is None else value_json(old),
            after=None if new is None else value_json(new),
            slots=tuple((fact.field, fact.part) for fact in (before, after) if fact),
            topic=_topic(entity, graph, field, old, new),
        )


def _aspects(
    field: str, was: Value | None, now: Value | None
) -> list[tuple[str, Value | None, Value | None]]:
    """Any new amount is reported as a price, and a variant's stock as stock."""
    if field == "otherPrices" and was and now:
        return [("price", was, now)]
    if isinstance(was, Variant) and isinstance(now, Variant):
        both: list[tuple[str, Value | None, Value | None]] = [
            ("price", was.price, now.price),
            ("availability", was.availability or None, now.availability or None),
        ]
        return [aspect for aspect in both if aspect[1] != aspect[2]] or [(field, was, now)]
    return [(field, was, now)]


def _part(fact: Fact) -> str:
    match fact.value:
        case Variant(name=name):
            return name
        case Limit(kind=kind, condition=condition):
            return f"{kind} ({condition})" if condition else kind
        case Money() as price if fact.field == "otherPrices":
            terms = [f"per {basis}" for basis in (price.unit, price.per) if basis]
            return ", ".join(filter(None, [*terms, price.condition])) or f"in {price.currency}"
        case _:
            return fact.part if fact.field in ("specs", "facts") else ""


def _topic(
    entity: Entity, graph: Knowledge, field: str, was: Value | None, now: Value | None
) -> tuple[object, ...]:
    figures = tuple(map(_figure, (was, now)))
    if field in ("emails", "phones"):
        return field, figures
    if field == "limits":
        limit = now or was
        scope = limit.kind if was and now and isinstance(limit, Limit) else (entity.key, limit)
        return field, scope, figures
    if field in ("price", "otherPrices"):
        # A product's price is often its first plan's. Two plans are still two changes.
        plans = [key for key, whole in graph.parents.items() if whole == entity.key]
        prices = ((key, graph.by_key[key].fact("price")) for key in plans)
        key = next((key for key, price in prices if price and price.value == now), entity.key)
        return "price", key, figures
    return (field, entity.key, figures) if field == "availability" else ()


def _figure(value: Value | None) -> object:
    if isinstance(value, Limit):
        return value.min, value.value, value.unit
    return (value.amount, value.currency) if isinstance(value, Money) else value


def _of_hours(rated: list[tuple[Difference, Severity]]) -> Iterator[Event]:
    """A week's hours are one thing, and a firm's hours are often its one location's too."""
    by_entity: dict[tuple[str, Severity], list[Difference]] = {}
    for difference, severity in rated:
        by_entity.setdefault((difference.entity.key, severity), []).append(difference)
    told: list[dict[str, object]] = []
    for (_, severity), days in by_entity.items():
        before, after = _week(d.before for d in days), _week(d.after for d in days)
        outcome = dict.fromkeys(before) | after
        if any(outcome.items() <= other.items() for other in told):
            continue
        told.append(outcome)
        types = {day.type for day in days}
        first = next((day for day in days if day.type is ChangeType.CHANGED), days[0])
        entity = first.entity
        yield Event(
            entity,
            types.pop() if len(types) == 1 else ChangeType.CHANGED,
            severity,
            (first.fact and first.fact.evidence[0].url) or entity.url,
            Quotes(before=quote_of(first.before), after=quote_of(first.after)),
            "hours",
            part=entity.name if entity.type is EntityType.LOCATION else "",
            before=before or None,
            after=after or None,
            slots=tuple(("hours", day) for day in outcome),
        )


def _week(facts: Iterable[Fact | None]) -> dict[str, object]:
    days = {fact.part: fact.value for fact in facts if fact}
    return {day: days[day] for day in WEEK if day in days}


def _of_wording(
    rewordings: Mapping[str, Rewording], graph: Knowledge, others: list[Event]
) -> Iterator[Event]:
    told = [e.quotes for e in others if e.severity is Severity.CRITICAL and e.field == "limits"]
    quotes = [quote for pair in told for quote in (pair.before, pair.after)]
    for url, rewording in rewordings.items():
        edits = [e for e in rewording.edits if not any(overlap(s, q) for s in e for q in quotes)]
        edits = [edit for edit in edits if not flips_currency(*edit)]
        if edits and (policy := policy_at(graph, url)):
            before, after = (
                shorten(" ".join(filter(None, side)), MAX_WORDING_LENGTH) or None
                for side in zip(*edits, strict=True)
            )
            yield Event(
                policy,
                ChangeType.CHANGED,
                Severity.CRITICAL,
                url,
                Quotes(before=edits[0][0], after=edits[0][1]),
                "wording",
                before=before,
                after=after,
                topic=("wording", words(before or ""), words(after or "")),
            )


def policy_at(graph: Knowledge, url: str) -> Entity | None:
    policies = graph.of_type(EntityType.POLICY)
    citing = (p for p in policies if any(e.url == url for f in p.facts for e in f.evidence))
    return next((policy for policy in policies if policy.url == url), next(citing, None))
