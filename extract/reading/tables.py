"""HTML tables as grids."""

from typing import NamedTuple

from lxml.html import HtmlElement

MAX_COLUMNS = 100


class Cell(NamedTuple):
    text: str
    columns: int
    rows: int


def rows_of(table: HtmlElement) -> list[list[HtmlElement]]:
    return [cells for row in table.iter("tr") if (cells := list(row.iterchildren("td", "th")))]


def holds_data(table: HtmlElement) -> bool:
    """False for a table that only lays out a page."""
    nested = next(table.iterdescendants("table", "h1", "h2", "pre"), None)
    rows = rows_of(table)
    return nested is None and len(rows) > 1 and max(map(len, rows)) > 1


def cell_of(element: HtmlElement, text: str) -> Cell:
    spans = (element.get(name, "").strip()[:4] for name in ("colspan", "rowspan"))
    return Cell(text, *(max(1, int(span)) if span.isdecimal() else 1 for span in spans))


def grid(rows: list[list[Cell]]) -> tuple[tuple[str, ...], ...]:
    """Rows of equal width, with a spanning cell repeated in each place that it covers."""
    placed: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in placed[number]:
                column += 1
            columns = range(column, max(column + 1, min(column + cell.columns, MAX_COLUMNS)))
            for covered in placed[number : number + cell.rows]:
                covered.update(dict.fromkeys(columns, cell.text))
    width = max(max(row, default=0) for row in placed) + 1
    return tuple(tuple(row.get(n, "") for n in range(width)) for row in placed if any(row.values()))
