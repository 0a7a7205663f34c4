"""The lines of a price list that hold both a name and its price."""

import re
from collections.abc import Iterator
from dataclasses import replace

from . import words
from .card import Card
from .layout import Layout
from .mentions import Mentions, PriceMention, Role
from .names import Strength, is_no_name, name_before, name_on, strength_of
from .terms import with_condition

_BULLET = re.compile(r"\s*[•·|]\s*([^\W\d_][^•·|]{2,40}?)[\s:.…–-]*")
_MAX_NAME_WORDS = 7
_MIN_DESCRIPTION_WORDS = 3
_MIN_COLUMN = 3
_LOOK_BACK = 30


def is_add_on(own: list[PriceMention]) -> bool:
    return len(own) == 1 and own[0].cue == "+"


def as_add_on(mention: PriceMention) -> PriceMention:
    """With a name of its own, "+$20" is the price of something that is added to an offer."""
    money, before = with_condition(mention.money, "add-on"), mention.before.rstrip("+ ")
    return replace(mention, role=Role.PRICE, money=money, before=before and f"{before}: ")


def rows_on(layout: Layout, own: list[PriceMention], *, is_price_list: bool) -> list[Card]:
    """The offer that a line names before its amounts, or each of "Tea £2 • Cocoa £3"."""
    own = [as_add_on(own[0])] if is_add_on(own) else own
    name, node = name_before(layout, own[0]) if own[0].role is not Role.ASIDE else ("", -1)
    if not name:
        return []
    line, link = own[0].line, layout.link_of(node)
    others = [found[1] for m in own[1:] if (found := _BULLET.fullmatch(m.before))]
    is_several = is_price_list and others and len(others) == len(own) - 1
    if is_several and not any(map(words.is_terms, [name, *others])):
        named = zip([name, *others], own, strict=True)
        return [Card(each, line, [mention], is_row=True) for each, mention in named]
    return [Card(name, line, own, link=link, is_row=not link)]


def rows_with_price_first(mentions: Mentions) -> Iterator[Card]:
    """Lines such as "$30 Haircut", where several stand together."""
    names = {number: name for number, own in mentions.items() if (name := _name_after(own))}
    for number, name in names.items():
        if number - 1 in names or number + 1 in names:
            own = mentions[number][0]
            plain = replace(own, money=own.money.replace(condition=""))
            yield Card(name, own.line, [plain], is_row=True)


def _name_after(own: list[PriceMention]) -> str:
    first = own[0]
    name = first.after.strip(" :–—-.…")
    if len(own) > 1 or first.before.strip() or first.role is not Role.PRICE:
        return ""
    is_named = name[:1].isupper() and len(name.split()) <= _MAX_NAME_WORDS
    is_counted = first.money.per or first.money.unit or first.money.is_from
    return name if is_named and not (is_counted or words.starts_with(name, "action", "buy")) else ""


def rows_in_two_columns(layout: Layout, mentions: Mentions) -> Iterator[Card]:
    """A box of names, a line each, beside a box with as many prices and nothing else."""
    end = -1
    for number, own in mentions.items():
        if number <= end or number + 1 not in mentions:
            continue
        prices = layout.lines_in(layout.common(own[0].line.node, layout.lines[number + 1].node))
        start = number - len(prices)
        if not prices or prices[0].number != number or start < 0:
            continue
        end, names = prices[-1].number, layout.lines[start:number]
        is_column = layout.lines_in(layout.common(names[0].node, names[-1].node)) == names
        are_prices = all(x.number in mentions and not mentions[x.number][0].before for x in prices)
        are_names = all(x.number not in mentions and not x.is_heading for x in names)
        if is_column and are_prices and are_names and len(prices) >= _MIN_COLUMN:
            for name, price in zip(names, prices, strict=True):
                yield Card(name_on(layout, name), name, mentions[price.number], is_row=True)


def rows_named_by_terms(
    layout: Layout, alone: list[list[PriceMention]], rows: list[Card]
) -> Iterator[Card]:
    """Lines such as "Single room £65", among other rows or with no title above to qualify."""
    labelled = {own[0].line.number: own for own in alone if _label_of(own[0])}
    named = {row.title.number for row in rows}
    for first in (number for number in labelled if number - 1 not in labelled):
        last = first
        while last + 1 in labelled:
            last += 1
        above = layout.lines[max(0, first - 2) : first]
        is_titled = any(Strength.BOLD <= strength_of(layout, x) < Strength.HEADING for x in above)
        is_among_rows = first - 1 in named or (last + 1 in named and not is_titled)
        if is_among_rows or (last > first and not _has_title(layout, first)):
            for own in (labelled[number] for number in range(first, last + 1)):
                label = _label_of(own[0])
                condition = own[0].money.condition.replace(label, "").strip(", ")
                plain = replace(own[0], money=own[0].money.replace(condition=condition))
                yield Card(label, own[0].line, [plain, *own[1:]], is_row=True)


def _label_of(mention: PriceMention) -> str:
    label = mention.before.strip(" :–—-.…")
    is_label = words.mentions(label, "condition", "unit") and not label[:1].islower()
    is_basis = words.mentions(label, "price", "per_unit", "from", "former", "regular")
    return label if is_label and not is_basis and mention.role is Role.PRICE else ""


def _has_title(layout: Layout, number: int) -> bool:
    above = reversed(layout.lines[max(0, number - _LOOK_BACK) : number])
    title = next((line for line in above if line.is_heading or strength_of(layout, line)), None)
    return bool(title and not is_no_name(title.text) and not words.ends_with(title.text, "unit"))


def with_descriptions_titled(layout: Layout, rows: list[Card]) -> list[Card]:
    """Where each heading has one priced line, that line only describes what the heading names."""
    priced = {row.title.number for row in rows}
    described = {
        row for row in rows if _describes(layout, row) and row.title.number + 1 not in priced
    }
    if len(described) < 2 or 2 * len(described) < len(rows):
        return rows
    return [_under_title(layout, row) if row in described else row for row in rows]


def _describes(layout: Layout, row: Card) -> bool:
    above = layout.lines[row.title.number - 1]
    is_titled = row.title.number > 0 and above.is_heading and above.block.level > 1
    is_long = len(row.name.split()) >= _MIN_DESCRIPTION_WORDS and not row.name.istitle()
    is_long = is_long and not is_no_name(row.name)
    is_line = row.is_row and row.mentions[0].line is row.title and not row.title.is_heading
    return is_titled and is_long and is_line


def _under_title(layout: Layout, row: Card) -> Card:
    title = layout.lines[row.title.number - 1]
    return Card(name_on(layout, title), title, row.mentions, strength=Strength.HEADING)
