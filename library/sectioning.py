"""Cutting documents at their headings and entries into sections of a bounded length."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from ..core.document import Block, BlockKind, Document, Region
from ..extract.reading.entries import Outlined, outlined
from ..extract.reading.markdown import markdown_of
from ..search.index.terms import words
from .sources import HEADING_SEPARATOR, Anchor, Content, IndexedSection, StoredSection, Unit
from .symbols import defined_by, endings

MAX_LENGTH = 4000
_MARGIN = 1.05
_MAX_STEPS = 8
_SHORTEST_INDEX = 5
_MAX_ANCHOR_LENGTH = 200

Placed = tuple[int, Document, list[Block]]
"""Some of a document's blocks, and the page or chapter that they are."""


def content_of(about: Document, unit: Unit, places: Iterable[Placed]) -> Content:
    content = Content(
        title=about.title or about.heading,
        author=about.meta.get("author", ""),
        language=about.language.partition("-")[0] or "en",
        unit=unit,
    )
    for place, document, blocks in places:
        for section in _sections(outlined(blocks, document)):
            _add_section(content, place, document, section)
    return content


def _sections(lines: Iterable[Outlined]) -> Iterator[list[Outlined]]:
    """A heading with no text of its own joins the section after it."""
    waiting: list[Outlined] = []
    for _, run in groupby(lines, attrgetter("trail")):
        waiting += run
        if not waiting[-1].is_title:
            yield waiting
            waiting = []
    if waiting:
        yield waiting


def _add_section(content: Content, place: int, document: Document, section: list[Outlined]) -> None:
    """Add one part, or several if the section is long."""
    trail, blocks = section[-1].trail, [line.block for line in section]
    heading, own_anchor = heading_of(trail), _own_anchor(section)
    own_words, trail_words = (" ".join(words(" ".join(t))) for t in (trail[-1:], trail[:-1]))
    headings = {name: heading_of(line.trail) for line in section for name, _ in line.block.anchors}
    titles = {id(line.block) for line in section if line.is_title}
    is_links = _is_links(blocks, document)
    for piece, markdown in _pieces(blocks, lambda some: markdown_of(some, document)):
        number, text = len(content.parts) + 1, "\n".join(block.text for block in piece)
        at = number if content.unit is Unit.SECTION else place
        content.parts.append(StoredSection(number, at, heading, markdown, text, own_anchor))
        names = (name for block in piece for name in defined_by(block, id(block) in titles))
        symbols = () if is_links else tuple({end for name in names for end in endings(name)})
        body = " ".join(words(text))
        content.indexed.append(IndexedSection(own_words, trail_words, body, is_links, symbols))
        for name, start in _anchor_starts(piece, markdown, document):
            content.anchors.setdefault(name, Anchor(number, start, headings[name]))


def heading_of(trail: tuple[str, ...]) -> str:
    return HEADING_SEPARATOR.join(trail[:_MAX_STEPS])


def _own_anchor(section: list[Outlined]) -> str:
    """Of the anchors of the section's title, the one that is most like the title."""
    trail = section[-1].trail
    titles = (line.block for line in section if line.is_title and line.trail == trail)
    names = [name for block in titles for name, _ in block.anchors[:20]]
    own = set(words(trail[-1])) if names else set()
    best = max(names, key=lambda name: len(own.intersection(words(name))), default="")
    return best if len(best) <= _MAX_ANCHOR_LENGTH else ""


def _anchor_starts(
    piece: list[Block], markdown: str, document: Document
) -> Iterator[tuple[str, int]]:
    """Each anchor, and where its block or its table row starts in the Markdown."""
    start = 0
    for block in piece:
        if block.anchors and block is not piece[0]:
            found = markdown.find("\n" + markdown_of([block], document), start)
            start = found + 1 if found >= 0 else start
        for name, row in block.anchors:
            above = markdown[start:].split("\n", row + 1)[: row + 1] if row > 1 else []
            yield name, start + sum(len(line) + 1 for line in above)


def _is_links(blocks: list[Block], document: Document) -> bool:
    """Whether a section is a menu, an index or a table of contents."""
    if blocks[-1].region is Region.NAVIGATION:
        return True
    linked = [0] * len(blocks)
    for number, block in enumerate(blocks):
        for start, end, node in block.spans:
            if "href" in document.nodes[node].attributes:
                linked[number] += end - start
    share = sum(linked) / sum(len(block.text) for block in blocks)
    each_line_links = len(blocks) >= _SHORTEST_INDEX and 4 * linked.count(0) < len(blocks)
    return share > (1 / 3 if each_line_links else 1 / 2)


def _pieces(
    blocks: list[Block], render: Callable[[list[Block]], str]
) -> Iterator[tuple[list[Block], str]]:
    """Runs of blocks that fit, with their Markdown. Its length is known only by rendering it."""
    waiting = deque(short for block in blocks for short in _shortened(block))
    growth = 1.0  # from text to Markdown, as last seen
    while waiting:
        piece = _take(waiting, MAX_LENGTH / growth)
        markdown = render(piece)
        growth = max(1, _MARGIN * len(markdown) / sum(map(_length, piece)))
        if len(markdown) <= MAX_LENGTH:
            yield piece, markdown
        elif len(piece) > 1:
            waiting.extendleft(reversed(piece))
        else:
            waiting.extendleft(reversed(_halves(piece[0])))


def _take(waiting: deque[Block], room: float) -> list[Block]:
    piece = [waiting.popleft()]
    room -= _length(piece[0])
    while waiting and (room := room - _length(waiting[0])) >= 0:
        piece.append(waiting.popleft())
    return piece


def _length(block: Block) -> int:
    return len(block.text) + len("\n\n")


def _shortened(block: Block) -> list[Block]:
    if len(block.text) <= MAX_LENGTH:
        return [block]
    return [short for half in _halves(block) for short in _shortened(half)]


def _halves(block: Block) -> list[Block]:
    block = replace(block, spans=(), cells=())  # their offsets are into the whole text
    if len(block.rows) > 2:
        head, *rows = block.rows
        middle = len(rows) // 2
        first = tuple((name, row) for name, row in block.anchors if row <= middle)
        second = tuple((name, row - middle) for name, row in block.anchors if row > middle)
        tables = [((head, *rows[:middle]), first), ((head, *rows[middle:]), second)]
        return [
            replace(block, rows=own, text="\n".join(map(" | ".join, own)), anchors=anchors)
            for own, anchors in tables
        ]
    text, middle = block.text, len(block.text) // 2
    breaks = (text.rfind(mark, middle // 2, middle + middle // 2) for mark in ("\n", ". ", " "))
    cut = next((at + 1 for at in breaks if at > 0), middle)
    kind = BlockKind.CODE if block.kind is BlockKind.CODE else BlockKind.PARAGRAPH
    pieces = (piece.rstrip() for piece in (text[:cut], text[cut:]))
    return [replace(block, kind=kind, text=piece, rows=()) for piece in pieces if piece]
