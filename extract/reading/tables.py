"""HTML tables as grids."""

from typing import NamedTuple

from lxml.html import HtmlElement

from ...core.document import Block, Cell, Span

MAX_COLUMNS = 100


class CellContent(NamedTuple):
    """What one `td` or `th` holds, and how many places it covers."""

    text: str
    spans: list[Span]
    node: int
    columns: int
    rows: int


class Table(NamedTuple):
    text: str
    """A line for each row."""
    spans: tuple[Span, ...]
    rows: tuple[tuple[str, ...], ...]
    cells: tuple[Cell, ...]


def rows_of(table: HtmlElement) -> list[list[HtmlElement]]:
    return [cells for row in table.iter("tr") if (cells := list(row.iterchildren("td", "th")))]


def holds_data(table: HtmlElement) -> bool:
    """False for a table that only lays out a page."""
    nested = next(table.iterdescendants("table", "h1", "h2", "pre"), None)
    rows = rows_of(table)
    return nested is None and len(rows) > 1 and max(map(len, rows)) > 1


def content_of(element: HtmlElement, node: int, blocks: list[Block]) -> CellContent:
    spans, start = [], 0
    for block in blocks:
        spans += _moved(block.spans, start)
        if block.node != node:
            spans.append(Span(start, start + len(block.text), block.node))
        start += len(block.text) + 1
    covers = (element.get(name, "").strip()[:4] for name in ("colspan", "rowspan"))
    columns, rows = (max(1, int(count)) if count.isdecimal() else 1 for count in covers)
    return CellContent("\n".join(block.text for block in blocks), spans, node, columns, rows)


def lay_out(rows: list[list[CellContent]]) -> Table:
    """Rows of equal width, with a spanning cell repeated in each place that it covers."""
    placed: list[dict[int, str]] = [{} for _ in rows]
    kept: list[dict[int, str]] = []
    pieces: list[str] = []
    spans: list[Span] = []
    cells: list[Cell] = []
    for number, row in enumerate(rows):
        column = 0
        for content in row:
            while column in placed[number]:
                column += 1
            last = max(column + 1, min(column + content.columns, MAX_COLUMNS))
            for covered in placed[number : number + content.rows]:
                covered.update(dict.fromkeys(range(column, last), content.text))
            if content.text:
                gap = "" if not cells else " | " if cells[-1].row == len(kept) else "\n"
                start = (cells[-1].end if cells else 0) + len(gap)
                pieces += [gap, content.text.replace("\n", " ")]
                spans += _moved(content.spans, start)
                cells.append(
                    Cell(len(kept), column, start, start + len(content.text), content.node)
                )
        if any(placed[number].values()):
            kept.append(placed[number])
    width = max((max(row) for row in kept), default=0) + 1
    grid = tuple(tuple(row.get(n, "") for n in range(width)) for row in kept)
    return Table("".join(pieces), tuple(spans), grid, tuple(cells))


def _moved(spans: list[Span] | tuple[Span, ...], by: int) -> list[Span]:
    return [Span(span.start + by, span.end + by, span.node) for span in spans]
