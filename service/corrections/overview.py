"""Compact lists of what a site publishes, for whoever checks it against the pages."""

from collections import defaultdict
from decimal import Decimal

from ...core.entities import Entity
from ...core.page import PageRecord
from ...core.shape import Json, known
from ...core.values import FIELDS, Holds, Limit, Money, Variant, value_text
from ...knowledge.corrections.facts import amounts_of
from ...knowledge.identity import OFFERS
from ...language.money import find_money
from ...language.text import match_key, shorten
from ..common.snapshot import Snapshot

_LEFT_OUT = ("name", "question", "image", "features", "specs", "gtin", "brand", "topic", "kind")
_MAX_TEXT = 160
_MAX_VALUES = 20
_MAX_LINES = 5
_MAX_LINE = 100


def fact_sheet(entity: Entity) -> Json:
    """Values are in words, as a correction takes them. An offer has its price's quote."""
    sheet: Json = {"key": entity.key, "name": entity.name, "url": entity.url}
    for fact in entity.facts:
        if fact.field in _LEFT_OUT or (fact.field == "description" and entity.type in OFFERS):
            continue
        text, holds = shorten(value_text(fact.value), _MAX_TEXT), FIELDS[fact.field].holds
        if holds is Holds.ONE:
            sheet[fact.field] = text
        elif holds is Holds.MAP or fact.field == "limits":
            sheet.setdefault(fact.field, {})[fact.part] = text
        elif len(sheet.setdefault(fact.field, [])) < _MAX_VALUES:
            sheet[fact.field].append(text)
    price = entity.fact("price")
    return known(sheet | {"quote": price and shorten(price.evidence[0].quote, _MAX_TEXT)})


def page_sheets(site: Snapshot, pages: list[PageRecord]) -> list[Json]:
    """Each page's number of offers, and its lines with amounts that no published fact quotes."""
    offers, quoted = defaultdict[str, list[Entity]](list), defaultdict[str, set[str]](set)
    for entity in site.knowledge.entities:
        offers[entity.url] += [entity] if entity.type in OFFERS else []
        for fact in (f for f in entity.facts if isinstance(f.value, Money | Variant | Limit)):
            for cited in fact.evidence:
                quoted[cited.url] |= set(map(match_key, cited.quote.splitlines()))

    def sheet(page: PageRecord) -> Json:
        own = offers[page.url]
        lines = _unused_lines(
            site, page, quoted[page.url], amounts_of(own[0]) if len(own) == 1 else set()
        )
        told = {"url": page.url, "title": shorten(page.title, _MAX_TEXT), "type": page.type}
        told |= {"offers": len(own) or None, "unusedLines": lines[:_MAX_LINES]}
        return known(told | {"moreUnusedLines": len(lines[_MAX_LINES:]) or None})

    return [sheet(page) for page in pages]


def _unused_lines(
    site: Snapshot, page: PageRecord, quoted: set[str], own: set[Decimal]
) -> list[str]:
    """`own` are the amounts of the page's one offer, whose quotes may be of markup."""
    unused = []
    for line in (line for s in site.reading(page).sections for line in s.text.splitlines()):
        found = [m for m in find_money(line, site.context.place) if m.money.amount not in own]
        if found and match_key(line) not in quoted:
            unused.append(shorten(line[max(0, found[0].start - _MAX_LINE // 2) :], _MAX_LINE))
    return list(dict.fromkeys(unused))
