"""Compact lists of what a site publishes, for whoever checks it against the pages."""

from collections import Counter

from ...core.claims import EntityType
from ...core.entities import Entity
from ...core.page import PageRecord
from ...core.shape import Json, known
from ...core.values import FIELDS, Holds, Money, Variant, value_text
from ...knowledge.identity import OFFERS
from ...language.money import find_money
from ...language.text import shorten
from ..common.snapshot import Snapshot

_LEFT_OUT = ("name", "question", "image", "features", "specs", "gtin", "brand", "topic", "kind")
_MAX_TEXT = 160
_MAX_VALUES = 20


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
    """Each page's offers, and the amounts in its text that are no published offer's."""
    offers = site.knowledge.of_type(EntityType.PRODUCT, EntityType.SERVICE)
    counts, published = Counter(offer.url for offer in offers), set[tuple[str, object]]()
    for fact in (fact for offer in offers for fact in offer.facts):
        price = fact.value.price if isinstance(fact.value, Variant) else fact.value
        if isinstance(price, Money):
            published |= {(cited.url, price.amount) for cited in fact.evidence}

    def sheet(page: PageRecord) -> Json:
        text = "\n".join(section.text for section in site.reading(page).sections)
        amounts = {found.money.amount for found in find_money(text, site.context.place)}
        others = sum((page.url, amount) not in published for amount in amounts)
        told = {"url": page.url, "title": shorten(page.title, _MAX_TEXT), "type": page.type}
        return known(told | {"offers": counts[page.url] or None, "otherAmounts": others or None})

    return [sheet(page) for page in pages]
