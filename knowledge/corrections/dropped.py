"""Corrections of entities that a later run did not find: withdrawn by the site, or missed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from ...core.claims import EntityType
from ...core.corrections import Correction
from ...core.digest import digest
from ...core.entities import Entity, Knowledge
from ...core.page import PageList, PageRecord, Reading
from ...core.review import ReviewItem, ReviewKind
from ..identity import OFFERS
from ..review import shown
from .facts import corrected
from .graph import Applied, in_sequence
from .matching import as_on_page

_PAGE_GONE = "You corrected this, but its page is gone, so it is not published."
_MISSED = "You corrected this, but it is no longer read from its page, which still names it."
_NOT_FOUND = "You corrected this, but the last run did not find it, so it is not published."


def remembered(correction: Correction) -> Entity:
    """The entity, as far as a correction recorded it. Format 1 recorded only its key."""
    kind, _, slug = correction.entity.partition("/")
    facts = correction.stated or ()
    cited = [*(fact.evidence[0] for fact in facts), *filter(None, [correction.source])]
    return Entity(
        key=correction.entity,
        type=EntityType(kind),
        name=correction.name or slug.replace("-", " ").capitalize(),
        url=cited[0].url if cited else "",
        facts=facts,
    )


def still_hidden(base: Knowledge, corrections: Sequence[Correction]) -> Iterator[Applied]:
    """The hidden values of entities that were dropped or merged. Pages may still give them."""
    for correction in corrections:
        if correction.hides and correction.field and correction.entity not in base.by_key:
            entity = remembered(correction)
            yield Applied(correction, entity, corrected(entity, correction))


def dropped_items(
    base: Knowledge,
    corrections: Sequence[Correction],
    pages: PageList,
    read: Callable[[PageRecord], Reading],
) -> Iterator[ReviewItem]:
    """One for each such entity. Only its owner can say whether it is still offered."""
    taken_away = (c for c in corrections if not c.field and (c.hides or c.into or c.rejects_entity))
    accounted_for = {*base.by_key, *(s.entity.key for s in base.suggestions)}
    accounted_for |= {correction.entity for correction in taken_away}
    by_entity: dict[str, list[Correction]] = defaultdict(list)
    for correction in in_sequence(corrections):
        if correction.values and correction.entity not in accounted_for:
            by_entity[correction.entity].append(correction)
    by_url = {page.url: page for page in pages.read}
    for key, own in by_entity.items():
        main = next((c for c in own if c.field == "price"), own[-1])
        entity = corrected(remembered(own[-1]), own[-1])
        url = next(filter(None, (remembered(c).url for c in (main, *own))), "")
        if page := by_url.get(url):
            reason = _MISSED if as_on_page(entity.name, read(page), pages) else _NOT_FOUND
        else:
            reason = _PAGE_GONE if url else _NOT_FOUND
        item = ReviewItem(
            id=digest(f"dropped {key}")[:10],
            kind=ReviewKind.FACT,
            name=entity.name,
            reason=reason,
            entity=key,
            field=main.field,
            part=main.part,
            value=shown(main.values),
            url=url,
            correction=main.id,
        )
        if entity.type in OFFERS:  # an offer's item has its price, if the owner gave one
            price = item.value if main.values[0].field == main.field == "price" else None
            item = item.replace(kind=ReviewKind.OFFER, field="price", part="", value=price)
        yield item
