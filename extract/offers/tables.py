"""Offers in tables: a plan to a column, or an item to a row."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ...core.document import Region
from ...language.text import squash
from ..reading import class_names
from . import words
from .cards import Card, price_notes
from .layout import Layout, Line
from .mentions import Mentions, PriceMention, Role
from .names import MAX_NAME_LENGTH, is_label, name_before, name_in_cell, stands_alone
from .offer import OfferField
from .terms import with_terms

_MIN_COLUMNS = 3
_MAX_CELL_LINES = 4
MAX_SPECS = 40
_MAX_SPEC_LENGTH = 200


Grid = dict[int, dict[int, list[Line]]]
"""The lines of each cell that has any, by row and then by column."""


def table_grids(layout: Layout, mentions: Mentions) -> Iterator[Grid]:
    """The tables that hold an amount."""
    for _, run in groupby(layout.lines, lambda line: id(line.block)):
        lines = list(run)
        if lines[0].cell and any(line.number in mentions for line in lines):
            grid: Grid = defaultdict(dict)
            for line, cell in ((line, line.cell) for line in lines if line.cell):
                grid[cell.row].setdefault(cell.column, []).append(line)
            yield grid


def box_grids(layout: Layout, mentions: Mentions) -> Iterator[Grid]:
    """Like rows of like boxes: a row with no price, then one with prices side by side."""
    priced: dict[int, set[int]] = defaultdict(set)
    for own in mentions.values():
        if not own[0].line.cell and any(t.role is Role.PRICE for t in own) and stands_alone(own[0]):
            for cell in layout.around(own[0].line.node, _MAX_CELL_LINES):
                priced[layout.nodes[cell].parent].add(cell)
    priced_rows = [row for row, cells in priced.items() if len(cells) > 1 and row >= 0]
    holders = (row if _columns(layout, row) else layout.nodes[row].parent for row in priced_rows)
    for holder in dict.fromkeys(holders):
        rows = _rows_in(layout, holder) if holder >= 0 else []
        cells = ({n: layout.lines_in(cell) for n, cell in enumerate(row)} for row in rows)
        grid = dict(enumerate({n: x for n, x in row.items() if x} for row in cells))
        if len(grid) > 1 and _is_head(grid[0], mentions):
            yield grid


def _columns(layout: Layout, node: int) -> int:
    """Of a CSS grid, whose cells have no rows around them."""
    found = class_names.GRID_COLUMNS.findall(layout.nodes[node].hints)
    return int(found[-1]) if found and len(layout.children[node]) > int(found[-1]) else 0


def _rows_in(layout: Layout, holder: int) -> list[list[int]]:
    children = layout.children[holder]
    if width := _columns(layout, holder):
        return [children[start : start + width] for start in range(0, len(children), width)]
    rows = [layout.children[row] for row in children if layout.extent(row)]
    rows = [row for row in rows if len(row) >= _MIN_COLUMNS]
    return rows if len(set(map(len, rows))) == 1 else []


def _is_head(row: dict[int, list[Line]], mentions: Mentions) -> bool:
    cells = row.values()
    is_priced = any(line.number in mentions for cell in cells for line in cell)
    return len(cells) > 1 and not is_priced and max(map(len, cells)) <= _MAX_CELL_LINES


def read_tables(layout: Layout, mentions: Mentions) -> tuple[list[Card], Mentions]:
    """The offers in tables, and the mentions that are left for other readers."""
    cards: list[Card] = []
    left = dict(mentions)
    for grid in table_grids(layout, mentions):
        table = _Table(layout, grid, mentions)
        found = table.cards()
        if found or table.has_names:
            _take(left, grid)
        cards += found
    for grid in box_grids(layout, left):
        if found := _Table(layout, grid, mentions).cards():
            _take(left, grid)
            cards += found
    return [card for card in cards if card.title.block.region is Region.MAIN], left


def _take(mentions: Mentions, grid: Grid) -> None:
    for line in (line for row in grid.values() for cell in row.values() for line in cell):
        mentions.pop(line.number, None)


def _in_row(mention: PriceMention, label: str, cell: list[Line]) -> PriceMention:
    """In a grid of boxes, a price's terms are in its cell and its row, not in the next line."""
    if mention.line.cell:
        return mention
    bare = mention.money.replace(per="", unit="", condition="")
    below = [line.text for line in cell if line.number > mention.line.number]
    money = with_terms(bare, mention.before or label, "\n".join([mention.after, *below]))
    return replace(mention, money=money)


class _Table:
    def __init__(self, layout: Layout, grid: Grid, mentions: Mentions) -> None:
        self.layout, self.grid, self.mentions = layout, grid, mentions
        self.priced = [row for row in self.grid if any(map(self.prices, self.grid[row].values()))]
        self.has_names = any(not words.is_terms(self.label(row)) for row in self.priced)

    def cards(self) -> list[Card]:
        if len(plans := list(self.columns())) > 1:
            return plans
        items = list(self.rows())
        return items and [*items, *self.free_rows(items[0].mentions[0].money.currency)]

    def prices(self, cell: list[Line]) -> list[PriceMention]:
        own = (self.mentions.get(line.number) for line in cell)
        return [
            mention
            for mentions in own
            if mentions and stands_alone(mentions[0])
            for mention in mentions
        ]

    def label(self, row: int) -> str:
        cell = self.grid[row].get(0, [])
        return " ".join(line.text for line in cell if line.number not in self.mentions)

    def title(self, cell: list[Line]) -> tuple[str, Line] | None:
        for line in cell:
            own = self.mentions.get(line.number)
            name = name_before(self.layout, own[0])[0] if own else name_in_cell(self.layout, line)
            is_name = name and len(name) <= MAX_NAME_LENGTH and not is_label(name)
            if is_name and re.search(r"[^\W\d_]{2}", name) and not words.is_terms(name):
                return name, line
        return None

    def is_price_row(self, row: int) -> bool:
        label = self.label(row)
        extra = words.other_words(label, *words.TERMS, "plan")
        return not extra or (len(extra) == 1 and words.mentions(label, "pricing"))

    def columns(self) -> Iterator[Card]:
        head = min(self.grid)
        rows = [row for row in self.priced if row == head or self.is_price_row(row)]
        if not rows or (rows[0] != self.priced[0] and 2 * len(rows) < len(self.priced)):
            return
        titles = {n: title for n, cell in self.grid[head].items() if (title := self.title(cell))}
        if head in rows and not all(self.prices(self.grid[head][n]) for n in titles if n):
            return  # the first row is an item with its price
        if not self.prices(self.grid[rows[0]].get(0, [])):
            titles.pop(0, None)  # the corner, over the rows' labels
        mention = next(t for cell in self.grid[rows[0]].values() for t in self.prices(cell))
        for column, (name, line) in titles.items():
            cells = [self.grid[row].get(column, []) for row in rows]
            prices = [
                _in_row(price, self.label(row), cell)
                for row, cell in zip(rows, cells, strict=True)
                for price in self.prices(cell)
            ]
            lines = [line for cell in cells for line in cell]
            notes = [] if prices else list(price_notes(lines, mention.money.currency))[:1]
            if prices or notes:
                specs = () if 0 in titles else self.specs(column, {head, *rows})
                details = [*notes, *specs]
                yield Card(name, line, prices, has_siblings=True, details=details)

    def specs(self, column: int, skipped: set[int]) -> Iterator[OfferField]:
        rows = [row for row in self.grid if row not in skipped and column in self.grid[row]]
        for row in rows[:MAX_SPECS]:
            label, value = self.label(row), self.grid[row][column][0].text
            if label and len(label + value) <= _MAX_SPEC_LENGTH:
                yield OfferField("specs", value, part=label)

    def rows(self) -> Iterator[Card]:
        head = min(self.grid)
        headings = {} if head in self.priced else self.grid[head]
        columns = {n for row in self.priced for n, c in self.grid[row].items() if self.prices(c)}
        for row in self.priced:
            cells = self.grid[row]
            priced = {n: prices for n, cell in cells.items() if (prices := self.prices(cell))}
            texts = {n: cell for n, cell in cells.items() if n not in priced or len(cell) > 1}
            titles = ((n, title) for n, cell in texts.items() if (title := self.title(cell)))
            column, title = next(titles, (0, None))
            if not title or not (self.has_names or column):
                continue
            notes = [
                cell[0].text for n, cell in texts.items() if n and words.is_terms(cell[0].text)
            ]
            prices = [
                self.under(
                    mention, " ".join(x.text for x in headings.get(n, [])), notes, len(columns)
                )
                for n, mentions in priced.items()
                for mention in mentions
            ]
            if any(mention.role is Role.PRICE for mention in prices):
                link = self.layout.link_of(title[1].node)
                yield Card(*title, prices, link=link, is_row=not link)

    def free_rows(self, currency: str) -> Iterator[Card]:
        """Among priced rows stand those that are free, or priced on request."""
        for row, cells in self.grid.items():
            title = self.title(cells.get(0, [])) if row not in self.priced else None
            lines = [line for column, cell in cells.items() if column for line in cell]
            if title and len(lines) == 1 and (notes := list(price_notes(lines, currency))):
                yield Card(*title, [], is_row=True, details=notes)

    def under(
        self, mention: PriceMention, heading: str, notes: list[str], columns: int
    ) -> PriceMention:
        """A column's heading and a row's duration are terms of the price."""
        money = with_terms(mention.money, heading, "\n".join(["", *notes]))
        if columns > 1 and money.basis == mention.money.basis and not words.is_terms(heading):
            money = money.replace(condition=squash(heading)[:60])
        role = mention.role
        if words.is_one_of(heading, "former") and columns > 1:
            role = Role.FORMER
        elif words.is_one_of(heading, "former"):  # a maker's list prices, with no other
            money = money.replace(condition=money.condition or squash(heading))
        return replace(
            mention, money=money, role=Role.ASIDE if words.is_one_of(heading, "aside") else role
        )
