"""The reading order of a PDF's page, from where its words stand.

Words are joined into pieces, and pieces into rows. Rows that share a blank vertical strip, a
gutter, form a band. A band is either columns, read one after the other, or a table, read by rows.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

LINE_END_HYPHEN = "\ufffe"
"""PDFium's mark for the hyphen of a word that is split across lines."""

# Distances are in heights of a line.
_WORD_GAP, _MIN_GUTTER, _BAND_GAP, _NEAR = 0.9, 0.4, 2.5, 0.2
_MAX_NESTING = 8
_MIN_TABLE_ROWS = 3
_PROSE_LENGTH = 20
_PRICE_AT_END = re.compile(r"(?:[$€£¥₹] ?\d[\d.,]*|\d ?(?:[$€£¥₹]|[A-Z]{3})|\d[.,](?:\d\d|-))$")
_STARTS_WITH_FIGURE = re.compile(r"\W{0,3}\d")
_WORD = re.compile(r"[^\W\d_]{3}")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]")


@dataclass(slots=True)
class Piece:
    """A word, or a run of words on one line. Positions grow rightwards and downwards."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    order: int
    """Its place in the drawing order."""

    @property
    def height(self) -> float:
        return self.bottom - self.top


Row = list[Piece]
Strip = tuple[float, float]


def reading_order(words: list[Piece]) -> str:
    """The text, a line for each row. `words` are in drawing order."""
    pieces = _pieces(words)
    if 2 * sum(bool(_RIGHT_TO_LEFT.search(piece.text)) for piece in pieces) > len(pieces):
        pieces = [replace(piece, left=-piece.right, right=-piece.left) for piece in pieces]
    return "\n".join(_lines(_rows(pieces), _MAX_NESTING))


def _pieces(words: list[Piece]) -> list[Piece]:
    pieces: list[Piece] = []
    for word in _without_overprints(words):
        last = pieces[-1] if pieces else None
        if last and _is_level(last, word) and _gap(last, word) < _WORD_GAP * word.height:
            last.text += f" {word.text}"
            last.left, last.right = min(last.left, word.left), max(last.right, word.right)
        else:
            pieces.append(word)
    return pieces


def _without_overprints(words: list[Piece]) -> Iterator[Piece]:
    """Some programs draw a word twice, slightly shifted, to make it bold or give it a shadow."""
    seen: set[tuple[str, int, int]] = set()
    for word in words:
        step = max(_NEAR * word.height / 2, 0.1)
        text, x, y = word.text, int(word.left / step), int(word.top / step)
        if (text, x, y) not in seen:
            seen.update([(text, x + a, y + b) for a in (-1, 0, 1) for b in (-1, 0, 1)])
            yield word


def _is_level(one: Piece, other: Piece) -> bool:
    shared = min(one.bottom, other.bottom) - max(one.top, other.top)
    return 2 * shared > min(one.height, other.height)


def _gap(one: Piece, other: Piece) -> float:
    return max(other.left - one.right, one.left - other.right)


def _rows(pieces: list[Piece]) -> list[Row]:
    """From the top down, each from left to right."""
    rows: list[Row] = []
    smallest: Piece | None = None  # a large initial or a watermark is level with several rows
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if smallest and _is_level(smallest, piece):
            rows[-1].append(piece)
            smallest = min(smallest, piece, key=lambda piece: piece.height)
        else:
            rows.append([piece])
            smallest = piece
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _lines(rows: list[Row], nesting: int, *, strict: bool = False) -> Iterator[str]:
    for band, gutters in _bands(rows, strict):
        cells = [_cells(row, gutters) for row in band]
        splits = (at for at in range(1, len(gutters) + 1) if _parts_columns(cells, at))
        if nesting and (at := next(splits, 0)):
            for side in (slice(at), slice(at, None)):
                pieces = [piece for row in cells for cell in row[side] for piece in cell]
                yield from _lines(_rows(pieces), nesting - 1)
        elif gutters and not strict:  # a title or a footnote may hide some of a table's gutters
            yield from _lines(band, nesting, strict=True)
        else:
            yield from map(_line, cells) if len(band) >= _MIN_TABLE_ROWS else map(_text, band)


def _bands(rows: list[Row], strict: bool) -> Iterator[tuple[list[Row], list[float]]]:
    """Runs of rows, each with the middles of its gutters. A row with none is a band by itself.

    A band goes on while it has a gutter left or, if `strict`, while no row closes one.
    """
    width = _MIN_GUTTER * median(piece.height for row in rows for piece in row)

    def extended(inked: list[Strip], edge: int, number: int) -> list[Strip]:
        one, other = rows[edge][0], rows[number][0]
        distance = max(one.top - other.bottom, other.top - one.bottom)
        more = _inked(inked, rows[number], width)
        is_near = distance <= _BAND_GAP * max(one.height, other.height)
        return more if is_near and len(more) >= max(2, strict * len(inked)) else []

    done = start = 0
    while start < len(rows):
        inked, end = _inked([], rows[start], width), start + 1
        while end < len(rows) and (more := extended(inked, end - 1, end)):
            inked, end = more, end + 1
        if end - start > 1:
            while start > done and (more := extended(inked, start, start - 1)):
                inked, start = more, start - 1
            yield from (([row], []) for row in rows[done:start])
            yield rows[start:end], [(left[1] + right[0]) / 2 for left, right in pairwise(inked)]
            done = end
        start = end
    yield from (([row], []) for row in rows[done:])


def _inked(strips: list[Strip], row: Row, width: float) -> list[Strip]:
    """The vertical strips that hold text, joined where less than `width` lies between them."""
    joined: list[Strip] = []
    for left, right in sorted([*strips, *((piece.left, piece.right) for piece in row)]):
        if joined and left - joined[-1][1] < width:
            joined[-1] = joined[-1][0], max(joined[-1][1], right)
        else:
            joined.append((left, right))
    return joined


def _cells(row: Row, gutters: list[float]) -> list[Row]:
    cells: list[Row] = [[] for _ in range(len(gutters) + 1)]
    for piece in row:
        cells[bisect(gutters, piece.left)].append(piece)
    return cells


def _parts_columns(rows: list[list[Row]], at: int) -> bool:
    """Whether the gutter before cell `at` parts two texts, and not two cells of a table."""
    before = [text for row in rows if (text := _text(row[at - 1]))]
    after = [text for row in rows if (text := _text(row[at]))]
    if min(len(before), len(after)) < 2 or _mostly(after, _STARTS_WITH_FIGURE.match):
        return False
    left = [text for row in rows if (text := _line(row[:at]))]
    right = [text for row in rows if (text := _line(row[at:]))]
    if _lists_prices(right):  # a table, unless there is a price list on each side
        return _lists_prices(left) and not _mostly(after, lambda text: text[0].islower())
    is_wordy = min(median(map(len, before)), median(map(len, after))) >= _PROSE_LENGTH
    if _is_drawn_by_columns(rows, at):
        return is_wordy or _is_staggered(rows, at)
    return is_wordy and _flows(before) and _flows(after)


def _lists_prices(lines: list[str]) -> bool:
    """A menu has a line or two of description for each price."""
    priced = [line for line in lines if _PRICE_AT_END.search(line[-30:])]
    return 4 * len(priced) > len(lines) and _mostly(lines, _WORD.search)


def _is_drawn_by_columns(rows: list[list[Row]], at: int) -> bool:
    drawn = sorted((p.order, side) for row in rows for side in (at - 1, at) for p in row[side])
    return sum(one[1] != other[1] for one, other in pairwise(drawn)) <= 1 + len(rows) // 10


def _is_staggered(rows: list[list[Row]], at: int) -> bool:
    """Whether the two sides stand beside each other, but their lines are seldom exactly level."""
    pairs = [(row[at - 1][0], row[at][0]) for row in rows if row[at - 1] and row[at]]
    level = sum(abs(one.bottom - other.bottom) < _NEAR * one.height for one, other in pairs)
    shorter = min(sum(bool(row[side]) for row in rows) for side in (at - 1, at))
    return len(pairs) > 1 and 2 * level <= shorter


def _flows(lines: list[str]) -> bool:
    """Whether most lines go on with the sentence of the line above."""
    return not lines[0][0].islower() and _mostly(lines[1:], lambda line: line[0].islower())


def _mostly(texts: list[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(text)) for text in texts) > len(texts)


def _line(cells: list[Row]) -> str:
    """In a table of three columns or more, bars keep each value under its heading."""
    if len(cells) > 2 and sum(map(bool, cells)) > 1:
        last = max(number for number, cell in enumerate(cells) if cell)
        return " | ".join(map(_text, cells[: last + 1])).strip()
    return _text([piece for cell in cells for piece in cell])


def _text(pieces: Row) -> str:
    text = pieces[0].text if pieces else ""
    for last, piece in pairwise(pieces):
        gap = _gap(last, piece) / max(piece.height, 0.1)
        if gap > _WORD_GAP and last.text[-1].isdigit() and piece.text[0].isdigit():
            text += " |"  # or the two figures would read as one
        text += piece.text if abs(gap) < 0.05 else f" {piece.text}"
    return text
