"""Compact lists of what a site publishes, for whoever checks it against the pages."""

from collections import Counter

from ...core.entities import Entity
from ...core.page import PageRecord
from ...core.shape import Json, known
from ...core.values import FIELDS, Holds, value_text
from ...knowledge.identity import OFFERS
from ...language.text import shorten
from ..common.snapshot import Snapshot
from .unused_lines import UnusedLines

_LEFT_OUT = ("name", "question", "image", "features", "specs", "gtin", "brand", "topic", "kind")
_MAX_TEXT = 160
_MAX_VALUES = 20
_MAX_LINES = 300
"""In one reply."""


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
    """Each page's number of offers and its unused lines. It stops when the reply is full."""
    offers = Counter(entity.url for entity in site.knowledge.of_type(*OFFERS))
    finder, room = UnusedLines(site.knowledge, site.context.place), _MAX_LINES
    sheets: list[Json] = []
    for page in pages:
        lines = finder.of(page.url, site.reading(page))
        if sheets and len(lines) > room:
            break
        room = max(0, room - len(lines))
        told = {"url": page.url, "title": shorten(page.title, _MAX_TEXT), "type": page.type}
        told |= {"offers": offers[page.url] or None, "unusedLines": lines[:_MAX_LINES]}
        sheets.append(known(told | {"moreUnusedLines": len(lines[_MAX_LINES:]) or None}))
    return sheets
