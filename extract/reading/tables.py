"""HTML tables as grids."""

from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from lxml.html import HtmlElement

from ...core.document import Block, Cell, Span

MAX_COLUMNS = 100
MAX_GROWTH = 10
"""Spanning may make a table so many times larger than its own cells and text."""
_SMALL_TABLE = 1000


class Slot(NamedTuple):
    """A `td` or `th`, and the places that it covers."""

    element: HtmlElement
    rows: range
    columns: range


class CellContent(NamedTuple):
    """What one cell holds."""

    text: str
    spans: list[Span]
    node: int


class Table(NamedTuple):
    text: str
    """A line for each row."""
    spans: tuple[Span, ...]
    rows: tuple[tuple[str, ...], ...]
    cells: tuple[Cell, ...]


def slots_of(table: HtmlElement) -> list[Slot]:
    """Empty for a table that only lays out a page, or whose grid is mostly void."""
    if next(table.iterdescendants("table", "h1", "h2", "pre"), None) is not None:
        return []
    rows = [cells for row in table.iter("tr") if (cells := list(row.iterchildren("td", "th")))]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return []
    slots: list[Slot] = []
    taken_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for element in row:
            while taken_until.get(column, 0) > number:
                column += 1
            end = max(column + 1, min(column + _count(element, "colspan"), MAX_COLUMNS))
            last_row = min(number + _count(element, "rowspan"), len(rows))
            taken_until |= dict.fromkeys(range(column, end), last_row)
            slots.append(Slot(element, range(number, last_row), range(column, end)))
            column = end
        if len(taken_until) > MAX_COLUMNS + len(row):
            return []
    starts = sorted({slot.columns.start for slot in slots})  # other columns have no width
    slots = [
        Slot(cell, down, range(bisect_left(starts, across.start), bisect_left(starts, across.stop)))
        for cell, down, across in slots
    ]
    places = max(len(rows) * len(starts), sum(len(s.rows) * len(s.columns) for s in slots))
    return slots if places <= MAX_GROWTH * len(slots) + _SMALL_TABLE else []


def _count(cell: HtmlElement, name: str) -> int:
    written = cell.get(name, "").strip()[:4]
    return max(1, int(written)) if written.isdecimal() else 1


def content_of(node: int, blocks: list[Block]) -> CellContent:
    spans, start = [], 0
    for block in blocks:
        spans += _moved(block.spans, start)
        if block.node != node:
            spans.append(Span(start, start + len(block.text), block.node))
        start += len(block.text) + 1
    return CellContent("\n".join(block.text for block in blocks), spans, node)


def lay_out(slots: list[Slot], contents: list[CellContent]) -> Table:
    """Rows of equal width. A spanning cell is repeated in each place, within `MAX_GROWTH`."""
    filled = [
        (slot, content) for slot, content in zip(slots, contents, strict=True) if content.text
    ]
    width = max(slot.columns.stop for slot in slots)
    spare = MAX_GROWTH * (sum(len(content.text) for content in contents) + _SMALL_TABLE)
    grid: dict[int, list[str]] = defaultdict(lambda: [""] * width)
    for (_, rows, columns), content in filled:
        repeated = (len(rows) * len(columns) - 1) * len(content.text)
        if repeated > spare:
            rows, columns, repeated = rows[:1], columns[:1], 0
        spare -= repeated
        for row in rows:
            grid[row][columns.start : columns.stop] = [content.text] * len(columns)
    numbers = {row: number for number, row in enumerate(sorted(grid))}  # empty rows are left out
    pieces: list[str] = []
    spans: list[Span] = []
    cells: list[Cell] = []
    for slot, (text, inner, node) in filled:
        row = numbers[slot.rows.start]
        gap = "" if not cells else " | " if cells[-1].row == row else "\n"
        start = (cells[-1].end if cells else 0) + len(gap)
        pieces += [gap, text.replace("\n", " ")]
        spans += _moved(inner, start)
        cells.append(Cell(row, slot.columns.start, start, start + len(text), node))
    return Table(
        "".join(pieces), tuple(spans), tuple(tuple(grid[n]) for n in numbers), tuple(cells)
    )


def _moved(spans: list[Span] | tuple[Span, ...], by: int) -> list[Span]:
    return [Span(span.start + by, span.end + by, span.node) for span in spans]
