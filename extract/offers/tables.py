"""Offers in tables: a plan to a column, or an item to a row."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ...core.document import Region
from ...core.doubts import Doubt
from ...core.values import Money
from ...language.text import shorten, squash
from . import words
from .card import Card
from .cards import price_notes
from .grids import Grid, box_grids, table_grids
from .layout import Layout, Line
from .mentions import Mentions, PriceMention, Role
from .names import MAX_NAME_LENGTH, is_label, name_before, name_in_cell, stands_alone
from .offer import OfferField
from .terms import MAX_CONDITION_LENGTH, with_condition, with_terms

MAX_SPECS = 40
_MAX_SPEC_LENGTH = 200
_DIMENSIONS = re.compile(r"\d\W{0,2}[x×] ?\d")
_PERCENTAGE = re.compile(r"[\d.,]+ ?%\**")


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


def _text(cell: list[Line]) -> str:
    return " ".join(line.text for line in cell)


def _fills_cell(mention: PriceMention) -> bool:
    """A cell may hold a word beside its amount that no lexicon has, but not a name or a clause."""
    before = mention.before.strip()
    is_short = before[:1].islower() and len(before.split()) == 1 and not mention.after.strip()
    return stands_alone(mention) or is_short


class _Table:
    def __init__(self, layout: Layout, grid: Grid, mentions: Mentions) -> None:
        self.layout, self.grid, self.mentions = layout, grid, mentions
        self.priced = [row for row in grid if any(map(self.prices, grid[row].values()))]
        self.has_names = any(not words.is_terms(self.label(row)) for row in self.priced)
        seasons = sum(words.is_season(self.label(row)) for row in self.priced)
        self.is_dated = 2 * seasons >= len(self.priced) > 1
        # The headers and the section that hold for each row: a table may have several of both.
        self.head_of: dict[int, int] = {}
        self.section_of: dict[int, str] = {}
        head, section, priced = min(grid), "", set(self.priced)
        for row, cells in grid.items():
            if row in priced:
                self.head_of[row], self.section_of[row] = head, section
            elif len(cells) == 1:
                section = squash(_text(next(iter(cells.values()))))
            elif self.is_head(row):
                head = row

    def is_head(self, row: int) -> bool:
        return not self.head_of or self.is_marked(row)

    def is_marked(self, row: int) -> bool:
        cells = self.grid[row].values()
        return all(self.layout.within(cell[0].node, "th") is not None for cell in cells)

    def cards(self) -> list[Card]:
        if not self.priced:
            return []
        if len(plans := list(self.columns())) > 1:
            return plans
        items = list(self.rows())
        return items and [*items, *self.free_rows(items[0].mentions[0].money)]

    def prices(self, cell: list[Line]) -> list[PriceMention]:
        on_lines = (self.mentions.get(line.number) for line in cell)
        return [mention for own in on_lines if own and _fills_cell(own[0]) for mention in own]

    def label(self, row: int) -> str:
        cell = self.grid[row].get(0, [])
        return _text([line for line in cell if line.number not in self.mentions])

    def header(self, row: int, column: int) -> str:
        head = self.head_of[row]
        if head in self.head_of:
            return ""
        own = squash(_text(self.grid[head].get(column, [])))
        return ", ".join(dict.fromkeys(filter(None, (self.spanning(head, column), own))))

    def spanning(self, head: int, column: int) -> str:
        """The header above this row of headers, which stands over several columns."""
        upper = self.grid.get(head - 1, {})
        if len(upper) < 2 or head - 1 in self.head_of or not self.is_marked(head - 1):
            return ""
        return squash(_text(upper[max((n for n in upper if n <= column), default=min(upper))]))

    def title(self, cell: list[Line]) -> tuple[str, Line] | None:
        for line in cell:
            own = self.mentions.get(line.number)
            name = name_before(self.layout, own[0])[0] if own else name_in_cell(self.layout, line)
            is_name = name and len(name) <= MAX_NAME_LENGTH and not is_label(name)
            if is_name and re.search(r"[^\W\d_]{2}", name) and not words.is_terms(name):
                return name, line
        return None

    def is_price_row(self, row: int) -> bool:
        """Whether the row's label qualifies prices, and so leaves the naming to the columns."""
        label = self.label(row)
        extra = words.other_words(label, *words.TERMS, "plan")
        is_titled = len(extra) == 1 and words.mentions(label, "pricing")
        return not extra or is_titled or words.is_season(label)

    def columns(self) -> Iterator[Card]:
        head = self.head_of[self.priced[0]]
        rows = [r for r in self.priced if r == head or self.is_dated or self.is_price_row(r)]
        if not rows or (rows[0] != self.priced[0] and 2 * len(rows) < len(self.priced)):
            return
        titles = {n: title for n, cell in self.grid[head].items() if (title := self.title(cell))}
        if head in rows and not all(self.prices(self.grid[head][n]) for n in titles if n):
            return  # the first row is an item with its price
        if not self.prices(self.grid[rows[0]].get(0, [])):
            titles.pop(0, None)  # the corner, over the rows' labels
        titles = {n: title for n, title in titles.items() if not _heads_no_price(title[0])}
        model = next(m for cell in self.grid[rows[0]].values() for m in self.prices(cell)).money
        for column, (name, line) in titles.items():
            cells = [self.grid[row].get(column, []) for row in rows]
            prices = [
                self.in_row(mention, row, cell, name)
                for row, cell in zip(rows, cells, strict=True)
                for mention in self.prices(cell)
            ]
            lines = [line for cell in cells for line in cell]
            notes = [] if prices else list(price_notes(lines, model))[:1]
            if prices or notes:
                specs = () if 0 in titles else self.specs(column, {head, *rows})
                yield Card(name, line, prices, has_siblings=True, details=[*notes, *specs])

    def in_row(self, mention: PriceMention, row: int, cell: list[Line], name: str) -> PriceMention:
        """A price in a plan's column, with the terms that its row gives it."""
        money, label = mention.money, self.label(row)
        if not mention.line.cell:  # among plain boxes, the next line is another cell's
            below = [line.text for line in cell if line.number > mention.line.number]
            bare = money.replace(per="", unit="", condition="")
            money = with_terms(bare, mention.before or label, "\n".join([mention.after, *below]))
        if self.is_dated or words.is_season(label):
            money = with_condition(money, label)
        elif label.isdecimal() and not money.condition:
            money = with_condition(money, f"{self.header(row, 0)}: {label}".lstrip(": "))
        return self.in_section(replace(mention, money=money, headers=(name,)), row)

    def in_section(self, mention: PriceMention, row: int) -> PriceMention:
        section = self.section_of[row]
        qualifies = words.is_season(section) or words.is_terms(section)
        money = with_terms(mention.money, section, "") if section and qualifies else mention.money
        money = with_condition(money, section) if words.is_season(section) else money
        return replace(mention, money=money, headers=(section, *mention.headers))

    def specs(self, column: int, skipped: set[int]) -> Iterator[OfferField]:
        rows = [row for row in self.grid if row not in skipped and column in self.grid[row]]
        for row in rows[:MAX_SPECS]:
            label, value = self.label(row), self.grid[row][column][0].text
            if label and len(label + value) <= _MAX_SPEC_LENGTH:
                yield OfferField("specs", value, part=label)

    def rows(self) -> Iterator[Card]:
        columns = {n for row in self.priced for n, c in self.grid[row].items() if self.prices(c)}
        columns = {n for n in columns if not _heads_no_price(self.header(self.priced[0], n))}
        names = self.row_names(len(columns))
        counts = Counter(name for name, _, _ in names.values())
        for row, (name, line, column) in names.items():
            cells = self.grid[row]
            priced = {n: prices for n, cell in cells.items() if (prices := self.prices(cell))}
            texts = {n: c[0].text for n, c in cells.items() if n not in priced or len(c) > 1}
            notes = [text for n, text in texts.items() if n and words.is_terms(text)]
            corner = self.header(row, 0)
            notes += [corner] if words.starts_with(corner, "per_unit") else []
            prices = [
                self.in_section(_under(mention, self.header(row, n), notes, len(columns)), row)
                for n, mentions in priced.items()
                for mention in mentions
            ]
            # What tells apart the rows of one name, or the day on which a dish is served.
            keys = [text for n, text in texts.items() if n != column and n < min(priced)]
            if keys and (counts[name] > 1 or words.is_weekday(keys[0])):
                key = shorten(keys[0], MAX_CONDITION_LENGTH)
                prices = [replace(m, money=with_condition(m.money, key)) for m in prices]
            if any(mention.role is Role.PRICE for mention in prices):
                link, section = self.layout.link_of(line.node), self.section_of[row]
                card = Card(name, line, prices, link=link, is_row=not link)
                card.subsection = "" if words.is_season(section) else section
                card.doubt = Doubt.NO_PRICE if self.is_rate(row, prices) else ""
                yield card

    def row_names(self, price_columns: int) -> dict[int, tuple[str, Line, int]]:
        """Each row's name, with its line and its column."""
        names: dict[int, tuple[str, Line, int]] = {}
        is_grid = price_columns > 1 and all(words.has_letters(self.label(r)) for r in self.priced)
        for row in self.priced:
            cells, label = self.grid[row], self.label(row)
            first_price = min(n for n, cell in cells.items() if self.prices(cell))
            texts = {n: c for n, c in cells.items() if not self.prices(c) or len(c) > 1}
            titles = [(*title, n) for n, cell in texts.items() if (title := self.title(cell))]
            dishes = [title for title in titles if not words.is_weekday(title[0])]
            title = next(iter(dishes or titles), None)
            above = names.get(row - 1)
            if 0 not in cells and above and above[2] == 0 and min(cells) < first_price:
                names[row] = above  # its first cell is empty, or spans several rows
            elif title and (title[2] < first_price or not label or self.has_names):
                names[row] = title
            elif self.is_named_by_terms(label, is_grid=is_grid) or (title and label):
                names[row] = label, cells[0][0], 0
        return names

    def is_named_by_terms(self, label: str, *, is_grid: bool) -> bool:
        """Such as "Single room" or "Low season". With one price each, a card may hold them all."""
        is_qualifier = words.mentions(label, "condition", "unit", "season", "minutes")
        is_basis = words.mentions(label, "price", "per_unit")
        has_room = words.label("unit", label) == "room"
        is_listed = self.has_names or is_grid or has_room
        return (is_qualifier and is_listed and not is_basis) or bool(_DIMENSIONS.search(label))

    def is_rate(self, row: int, prices: list[PriceMention]) -> bool:
        """Beside an interest rate, an amount that no header calls a price is a balance."""
        has_rate = any(_PERCENTAGE.fullmatch(cell[0].text) for cell in self.grid[row].values())
        return has_rate and not any(words.mentions(m.headers[-1], "price") for m in prices)

    def free_rows(self, model: Money) -> Iterator[Card]:
        """Among priced rows stand those that are free, or priced on request."""
        for row, cells in self.grid.items():
            title = self.title(cells.get(0, [])) if row not in self.head_of else None
            lines = [line for column, cell in cells.items() if column for line in cell]
            if title and len(lines) == 1 and (notes := list(price_notes(lines, model))):
                yield Card(*title, [], is_row=True, details=notes)


def _heads_no_price(header: str) -> bool:
    if words.is_one_of(header, "aside", "tax_name"):
        return True
    return words.mentions(header, "no_price", "charge") and not words.starts_with(header, "price")


def _under(mention: PriceMention, header: str, notes: list[str], columns: int) -> PriceMention:
    """A price in an item's row, with the terms and the role that its column gives it."""
    money, role, cue = with_terms(mention.money, header, "\n".join(["", *notes])), mention.role, ""
    says_more = not words.is_terms(header) or words.is_season(header) or money.is_plain
    is_unsaid = not money.condition or ", " in header
    if columns > 1 and says_more and is_unsaid and not words.is_one_of(header, *words.LABELS):
        money = money.replace(condition=shorten(header, MAX_CONDITION_LENGTH))
    if words.is_one_of(header, "former") and columns > 1:
        role = Role.FORMER
    elif words.is_one_of(header, "former"):  # a maker's list prices, with no other
        money = money.replace(condition=money.condition or header)
    elif _heads_no_price(header):
        role, cue = Role.ASIDE, header
    return replace(mention, money=money, role=role, cue=cue or mention.cue, headers=(header,))
