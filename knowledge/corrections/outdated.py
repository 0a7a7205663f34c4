"""Corrections that ask for review, because the site has changed what they were about."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ...core.corrections import Correction, CorrectionKind
from ...core.digest import digest
from ...core.entities import Fact, Knowledge
from ...core.page import PageList, PageRecord, Reading
from ...core.review import ReviewItem, ReviewKind
from ..agreement import meaning
from ..review import other_value, shown
from .facts import facts_beneath, said_by
from .matching import as_on_page


def item_id(correction: Correction) -> str:
    return digest(f"outdated {correction.id}")[:10]


def outdated_items(
    base: Knowledge,
    corrections: Sequence[Correction],
    pages: PageList,
    read: Callable[[PageRecord], Reading],
) -> Iterator[ReviewItem]:
    """`base` has the site's own facts. The owner's value stays published meanwhile."""
    by_url, readings = {page.url: page for page in pages.read}, dict[str, Reading]()
    added = {c.entity for c in corrections if c.kind is CorrectionKind.ADD and not c.field}
    for correction in corrections:
        entity = base.by_key.get(correction.entity)
        if not entity or not correction.values:
            continue
        now = facts_beneath(entity, correction) if correction.field else []
        is_owners_alone = entity.key in added and not now
        reason, source = "" if is_owners_alone else _change(correction, now), correction.source
        if not reason and source and source.quote:
            if source.url in by_url and source.url not in readings:
                readings[source.url] = read(by_url[source.url])
            if not (source.url in by_url and as_on_page(source.quote, readings[source.url], pages)):
                reason = "The page no longer holds the quote for your value."
        if reason:
            prices = [given for given in correction.values if given.field == "price"]
            values = correction.values if correction.field else prices or correction.values
            said = [f.replace(value=v) for f in now if (v := said_by(f, correction)) is not None]
            yield ReviewItem(
                id=item_id(correction),
                kind=ReviewKind.CONFLICT,
                name=entity.name,
                reason=reason,
                entity=entity.key,
                field=correction.aspect or correction.field or ("price" if prices else ""),
                part=correction.part,
                value=shown(values),
                url=source.url if source else "",
                quote=source.quote if source else "",
                others=(other_value(said),) if said else (),
                correction=correction.id,
            )


def _change(correction: Correction, now: Sequence[Fact]) -> str:
    if correction.stated is None or correction.kind is not CorrectionKind.SET:
        return ""
    then = _meanings(correction.stated, correction)
    then |= {meaning(f.field, rival.value) for f in correction.stated for rival in f.rivals}
    owners = {meaning(given.field, given.value) for given in correction.values}
    if _meanings(now, correction) - then - owners:
        return "The site has changed this since you corrected it."
    return "The site no longer states this." if correction.stated and not now else ""


def _meanings(facts: Iterable[Fact], correction: Correction) -> set[object]:
    field, said = correction.aspect or correction.field, (said_by(f, correction) for f in facts)
    return {meaning(field, value) for value in said if value is not None}
