"""Offers that stand side by side: product tiles, plans, rooms and the lines of a price list."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import chain, pairwise

from ...core.document import BlockKind, Region
from ...core.values import Money
from . import words
from .card import MAX_CARD_LINES, Card
from .layout import Layout, Line
from .mentions import Mentions, PriceMention, Role
from .names import name_on, stands_alone, strength_of
from .offer import OfferField
from .rows import (
    as_add_on,
    is_add_on,
    rows_in_two_columns,
    rows_named_by_terms,
    rows_on,
    rows_with_price_first,
    with_descriptions_titled,
)
from .terms import with_condition
from .titles import MAX_GAP, is_styled_like, named_cards, style_of

_MAX_ITEM_LINES = 8


def read_cards(layout: Layout, mentions: Mentions, *, is_price_list: bool) -> list[Card]:
    """`mentions` leaves out those that a table has already given to an offer."""
    regions = (Region.MAIN, Region.ASIDE) if is_price_list else (Region.MAIN,)
    shown = {number: own for number, own in mentions.items() if _may_offer(layout, own, regions)}
    rows = [*rows_with_price_first(shown), *rows_in_two_columns(layout, shown)]
    taken = {row.mentions[0].line.number for row in rows}
    alone: list[list[PriceMention]] = []
    for own in (own for number, own in shown.items() if number not in taken):
        is_alone = stands_alone(own[0]) or _replaces_former(mentions, own[0])
        if is_alone or _closes_description(layout, mentions, own[0]):
            alone.append(own)
        elif layout.within(own[0].line.node, "label") is None:  # a calculator's box to tick
            rows += rows_on(layout, own, is_price_list=is_price_list)
    rows += list(rows_named_by_terms(layout, alone, rows))
    taken = {row.mentions[0].line.number for row in rows}
    alone = _without_echoes(layout, [own for own in alone if own[0].line.number not in taken])
    labels = _repeated_labels(rows, mentions)
    for row in (row for row in rows if row.name in labels):
        first, *others = row.mentions
        alone.append([replace(first, money=with_condition(first.money, row.name)), *others])
    rows = with_descriptions_titled(layout, [row for row in rows if row.name not in labels])
    alone.sort(key=lambda own: own[0].line.number)
    cards = named_cards(layout, mentions, _clusters(layout, alone))
    boxes = {card.box: card for card in cards if card.box >= 0}
    rows = [row for row in rows if not _is_feature(layout, row, boxes)]
    found = [*cards, *rows, *_unpriced(layout, mentions, cards)]
    builds = Counter(_build(layout, card) for card in found)
    for card in found:
        card.has_siblings = card.box >= 0 and builds[_build(layout, card)] > 1
    return sorted(found, key=lambda card: card.title.number)


def _may_offer(layout: Layout, own: list[PriceMention], regions: tuple[Region, ...]) -> bool:
    line = own[0].line
    if line.block.region not in regions or layout.within(line.node, "option") is not None:
        return False
    is_aside = all(mention.role is Role.ASIDE for mention in own)
    return (not is_aside or is_add_on(own)) and not _is_fine_print(layout, own)


def _without_echoes(layout: Layout, alone: list[list[PriceMention]]) -> list[list[PriceMention]]:
    """A menu may print each price both above the dish and below it, for a style sheet to pick."""

    def is_echo(top: PriceMention, bottom: PriceMention) -> bool:
        box = layout.extent(layout.common(top.line.node, bottom.line.node))
        is_apart = 1 < bottom.line.number - top.line.number <= MAX_GAP + 1
        is_same = top.money.amount == bottom.money.amount
        return is_same and is_apart and box.start == top.line.number and len(box) <= _MAX_ITEM_LINES

    echoes = {one[0] for one, other in pairwise(alone) if is_echo(one[0], other[0])}
    return [own for own in alone if own[0] not in echoes]


def _repeated_labels(rows: list[Card], mentions: Mentions) -> set[str]:
    """Words that open the first priced line of several sections: a label, with the name above."""
    firsts = {own[0].line.section: own[0].line for own in reversed(mentions.values())}
    counts = Counter(row.name for row in rows)
    lists = {row.title.section for row in rows if counts[row.name] == 1}  # of different things
    opening = [row for row in rows if firsts.get(row.title.section) is row.title and not row.link]
    labels = Counter(row.name for row in opening)
    listed = Counter(row.name for row in opening if row.title.section in lists)
    return {name for name, count in labels.items() if count > max(2, listed[name])}


def _build(layout: Layout, card: Card) -> object:
    if card.box < 0:
        return None
    box = layout.nodes[card.box]
    return box.parent, box.tag, layout.nodes[card.title.node].tag, card.strength, bool(card.link)


def _is_fine_print(layout: Layout, own: list[PriceMention]) -> bool:
    """A list of features holds amounts too: "$5 per extra seat"."""
    mention = own[0]
    around = layout.lines[max(0, mention.line.number - 1) : mention.line.number + 2]
    if sum(line.block.kind is BlockKind.ITEM for line in around) == 1:
        return False  # one item is no list
    is_bullet = (
        mention.line.block.kind is BlockKind.ITEM and not mention.is_hinted and not mention.before
    )
    return is_bullet and mention.after[:2].strip().islower() and not words.is_terms(mention.after)


def _replaces_former(mentions: Mentions, mention: PriceMention) -> bool:
    """Below a line with only the old price, "Launch week price:" names no offer of its own."""
    above = mentions.get(mention.line.number - 1, [])
    is_former = len(above) == 1 and above[0].role is Role.FORMER
    return is_former and words.ends_with(mention.before, "pricing")


def _closes_description(layout: Layout, mentions: Mentions, mention: PriceMention) -> bool:
    """On a menu, the price may follow the ingredients that follow the dish's name."""
    number = mention.line.number
    above = layout.lines[number - 1]
    is_description = "," in mention.before or mention.before[:1].islower()
    if not number or not is_description or mention.after.strip() or mention.line.is_heading:
        return False
    if (
        above.number in mentions
        or number + 1 in mentions
        or words.ends_with(mention.before, "link")
    ):
        return False
    is_titled = above.is_heading and above.block.level > 1
    return is_titled or (len(above.text.split()) <= 5 and not above.is_heading)


def _clusters(layout: Layout, lines: list[list[PriceMention]]) -> list[list[PriceMention]]:
    """Amounts with nothing but their terms between them belong to one offer."""
    clusters: list[list[PriceMention]] = []
    for own in lines:
        start = clusters[-1][-1].line.number + 1 if clusters else -MAX_GAP - 1
        gap = own[0].line.number - start
        between = layout.lines[start : own[0].line.number] if gap <= MAX_GAP else None
        if between is not None and not any(strength_of(layout, line) for line in between):
            clusters[-1] += own
        else:
            clusters.append(list(own))
    clusters = [[as_add_on(c[0])] if is_add_on(c) else c for c in clusters]
    return [c for c in clusters if any(mention.role is Role.PRICE for mention in c)]


def _is_feature(layout: Layout, row: Card, boxes: dict[int, Card]) -> bool:
    """A priced line inside a plan or a tile is one of its features, not an offer."""
    card = next((boxes[n] for n in layout.ancestors(row.title.node) if n in boxes), None)
    if not card or row.title.number < card.title.number:
        return False
    heading = card.title.block if card.title.is_heading else None
    if heading and (heading.level == 1 or heading.text not in row.title.block.trail):
        return False
    is_plan = card.mentions[0].money.per in ("month", "year") or not card.mentions[0].money.amount
    return is_plan or bool(card.link) or row.title.block.kind is BlockKind.ITEM


def _unpriced(layout: Layout, mentions: Mentions, cards: list[Card]) -> Iterator[Card]:
    """Beside priced plans stand those that are free, or priced on request."""
    models: dict[int, Card] = {}
    for card in cards:
        if card.box >= 0 and not card.link:
            models.setdefault(layout.nodes[card.box].parent, card)
    taken = {card.box for card in cards}
    for parent, model in models.items():
        siblings = (
            b for b in layout.children[parent] if layout.nodes[b].tag == layout.nodes[model.box].tag
        )
        for box in (box for box in siblings if box not in taken):
            lines = [x for x in layout.lines_in(box)[:MAX_CARD_LINES] if x.number not in mentions]
            alike = (x for x in lines[:4] if is_styled_like(layout, x, model))
            title = next(alike, None)
            notes = price_notes(lines, model.mentions[0].money, title) if title else ()
            in_place = (x for x in lines if _stands_for_price(layout, x, model.mentions[0]))
            note = next(chain(notes, (OfferField("priceNote", x.text) for x in in_place)), None)
            if title and note:
                yield Card(name_on(layout, title), title, [], box, model.strength, details=[note])


def _stands_for_price(layout: Layout, line: Line, model: PriceMention) -> bool:
    is_alike = style_of(layout, line) == style_of(layout, model.line)
    is_plan = model.is_hinted and (bool(model.money.per) or not model.money.amount)
    return is_alike and is_plan and bool(layout.nodes[line.node].hints) and len(line.text) < 60


def price_notes(lines: list[Line], model: Money, title: Line | None = None) -> Iterator[OfferField]:
    for line in sorted(lines, key=lambda line: line is title):
        is_feature = title and line.block.kind is BlockKind.ITEM != title.block.kind
        if words.is_one_of(line.text, "free") and not is_feature:
            yield OfferField("price", model.with_amount(Decimal(0)), line.text)
        elif words.is_one_of(line.text, "on_request") and line is not title:
            yield OfferField("priceNote", line.text)
