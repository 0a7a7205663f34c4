"""What differs between two graphs, fact by fact."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ...core.changes import ChangeType, Quotes, Severity
from ...core.claims import EntityType
from ...core.entities import Entity, Fact, Knowledge, Slot
from ...core.values import FIELDS, CompanyLink, Holds, Limit, Money, Variant, value_text
from ..agreement import abbreviates, same, same_terms, similarity

TERMS_OF_TRADE = (EntityType.PRODUCT, EntityType.SERVICE, EntityType.POLICY)
"""The entities whose withdrawal is critical."""
_MAX_COMPARISONS = 2500
_DIGITS = re.compile(r"\d+")
T = TypeVar("T")


@dataclass(frozen=True)
class Difference:
    type: ChangeType
    entity: Entity
    """As it is now, or was last."""
    before: Fact | None = None
    after: Fact | None = None
    """With neither fact, the entity as a whole came or went."""
    by_site: bool = True
    """False where only our view changed: other pages were read, or could not be."""
    lasting: bool = False
    """A switch of currency that an earlier run saw, and that has held since."""

    @property
    def fact(self) -> Fact | None:
        return self.after or self.before

    @property
    def field(self) -> str:
        return self.fact.field if self.fact else ""

    @property
    def slot(self) -> Slot:
        return self.entity.key, self.field, self.fact.part if self.fact else ""


def differences(before: Knowledge, after: Knowledge) -> Iterator[Difference]:
    for entity in after.entities:
        if earlier := before.by_key.get(entity.key):
            yield from _of_entity(earlier, entity) if _values(earlier) != _values(entity) else ()
        else:
            yield Difference(ChangeType.ADDED, entity)
    for entity in before.entities:
        if entity.key not in after.by_key:
            yield Difference(ChangeType.REMOVED, entity)


def best_pairs(
    lost: Sequence[T], gained: Sequence[T], score: Callable[[T, T], float]
) -> tuple[list[tuple[T, T]], list[T], list[T]]:
    """The pairs that score above zero, best first; then what is left of each side."""
    if len(lost) * len(gained) > _MAX_COMPARISONS:
        return [], list(lost), list(gained)
    scores = [(-score(a, b), i, j) for i, a in enumerate(lost) for j, b in enumerate(gained)]
    old, new = dict(enumerate(lost)), dict(enumerate(gained))
    pairs = [
        (old.pop(i), new.pop(j))
        for rank, i, j in sorted(scores)
        if rank < 0 and i in old and j in new
    ]
    return pairs, list(old.values()), list(new.values())


def _values(entity: Entity) -> list[tuple[object, ...]]:
    """Equal for two entities that plainly do not differ. A limit is known by its quotes too."""
    return [(f.field, f.part, f.value, f.field == "limits" and f.evidence) for f in entity.facts]


def _of_entity(before: Entity, after: Entity) -> Iterator[Difference]:
    for field in dict.fromkeys(fact.field for fact in (*after.facts, *before.facts)):
        old = {fact.part: fact for fact in before.facts_of(field)}
        new = {fact.part: fact for fact in after.facts_of(field)}
        pairs = _limits_by_sentence(old, new) if field == "limits" else []
        pairs += [(old.pop(part), new.pop(part)) for part in list(new) if part in old]
        lost, gained = list(old.values()), list(new.values())
        if FIELDS[field].holds is Holds.LIST:
            successions, lost, gained = best_pairs(lost, gained, _succession)
            pairs += successions
        for was, now in pairs:
            if not same(was.value, now.value):
                yield Difference(ChangeType.CHANGED, after, was, now)
        yield from (Difference(ChangeType.ADDED, after, after=fact) for fact in gained)
        yield from (Difference(ChangeType.REMOVED, after, before=fact) for fact in lost)


def _limits_by_sentence(old: dict[str, Fact], new: dict[str, Fact]) -> list[tuple[Fact, Fact]]:
    """Takes out the limits that one sentence of one page gives, before and after.

    Their parts may have shifted, since a page's limits of one kind are told apart by each other.
    """
    pairs, _, _ = best_pairs(list(old.values()), list(new.values()), _same_sentence)
    return [(old.pop(was.part), new.pop(now.part)) for was, now in pairs]


def _same_sentence(was: Fact, now: Fact) -> float:
    """Above zero if at most the sentence's figures differ."""
    if not (isinstance(was.value, Limit) and isinstance(now.value, Limit)):
        return 0
    cited = now.evidence[0]
    quotes = {earlier.quote for earlier in was.evidence if earlier.url == cited.url}
    is_alike = _DIGITS.sub("0", cited.quote) in {_DIGITS.sub("0", quote) for quote in quotes}
    if not is_alike or was.value.kind != now.value.kind:
        return 0
    is_unchanged = cited.quote in quotes and was.value == now.value
    if len(quotes) > 1:  # the page said it twice, and may have changed only one of them
        return 1 + (not is_unchanged)
    return 1 + 2 * is_unchanged + (was.part == now.part)


def _succession(was: Fact, now: Fact) -> float:
    """How likely it is that one value of a list took the other's place."""
    alike = similarity(value_text(was.value), value_text(now.value))
    match was.value, now.value:
        case Limit() as old, Limit() as new:
            wording = similarity(was.evidence[0].quote, now.evidence[0].quote)
            related = old.kind == new.kind or wording > 0.6
            return related * (alike + wording + same_terms(old, new))
        case Variant() as old, Variant() as new:
            if old.sku and new.sku:
                return float(old.sku == new.sku)
            return float(abbreviates(old.name, new.name) and same_terms(old, new))
        case Money() as old, Money() as new:
            return (old.per == new.per) * (1 + alike) + 2 * same_terms(old, new)
        case CompanyLink() as old, CompanyLink() as new:
            return (old.kind == new.kind) * (1 + alike)
        case _ if was.field in ("emails", "phones", "notices"):
            return 1 + alike
        case _:
            return alike if alike >= 0.5 else 0


class PageName(NamedTuple):
    """What an event about a page has in place of an entity."""

    key: str
    name: str


@dataclass(frozen=True)
class Event:
    """A change, before it is given a site, a time and an id."""

    entity: Entity | PageName
    type: ChangeType
    severity: Severity
    url: str
    quotes: Quotes
    field: str = ""
    part: str = ""
    before: object = None
    after: object = None
    slots: tuple[tuple[str, str], ...] = ()
    """The field and part of each fact that it tells of."""
    topic: tuple[object, ...] = ()
    """Equal for two events that tell of one change."""
