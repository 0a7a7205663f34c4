"""What a list of sizes, lengths or seasons gives the prices of."""

from bisect import bisect_left

from ...language.text import squash
from . import words
from .card import MAX_CARD_LINES, Card
from .layout import Layout, Line
from .names import Strength, is_measure, is_no_name, name_on, reads_as_prose, strength_of


class Owners:
    def __init__(self, layout: Layout, cards: list[Card], *, is_home: bool) -> None:
        self._layout, self._is_home = layout, is_home
        self._titles = sorted(card.title.number for card in cards)

    def name_of(self, rows: list[Card]) -> str:
        """The title of the rows' own box, else the nearest heading that names something."""
        first = rows[0]
        headings = first.title.block.trail[self._is_home :]  # a home page's first is its motto
        near = (first.subsection, self._title_of_box(rows), self._title_of_table(first))
        for title in (self._corner_of_table(first), *near, *reversed(headings)):
            is_general = words.mentions(title, "pricing") or words.ends_with(title, "general")
            is_general = is_general or "?" in title or words.starts_with(title, "general", "action")
            if title and not (is_general or is_no_name(title) or is_measure(title)):
                return "" if reads_as_prose(title) else squash(title)
        return ""

    def _title_of_box(self, rows: list[Card]) -> str:
        """The box must be a card: one of several that are built alike."""
        layout, start = self._layout, rows[0].title.number
        inner = layout.common(rows[0].title.node, rows[-1].mentions[-1].line.node)
        boxes = [
            box for box in layout.around(inner, MAX_CARD_LINES) if self._count(box) == len(rows)
        ]
        if not boxes or layout.nodes[boxes[-1]].tag == "p" or not self._has_twin(boxes[-1]):
            return ""
        above = [
            line for line in layout.lines_in(boxes[-1]) if line.number < start and not line.cell
        ]
        best = max(above, key=self._prominence, default=None)
        return name_on(layout, best) if best and strength_of(layout, best) else ""

    def _corner_of_table(self, column: Card) -> str:
        """Beside headers such as "1 dog" and "2 dogs", the first names what they are prices of."""
        cell = column.title.cell
        return squash(column.title.row_label) if cell and not cell.row else ""

    def _title_of_table(self, row: Card) -> str:
        """A caption, or a bold line just above."""
        start = self._layout.start_of_block(row.title) if row.title.cell else 0
        above = self._layout.lines[start - 1]
        is_title = start and strength_of(self._layout, above) >= Strength.BOLD
        return above.text if is_title and not (above.is_heading or above.cell) else ""

    def _has_twin(self, box: int) -> bool:
        nodes = self._layout.nodes
        beside = (n for n in self._layout.children[nodes[box].parent] if n != box)
        return any(nodes[n].tag == nodes[box].tag and self._count(n) for n in beside)

    def _count(self, box: int) -> int:
        extent = self._layout.extent(box)
        return bisect_left(self._titles, extent.stop) - bisect_left(self._titles, extent.start)

    def _prominence(self, line: Line) -> tuple[Strength, int]:
        return strength_of(self._layout, line), -line.block.level if line.is_heading else 0
