"""Cutting documents at their headings into sections that an agent can afford to read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from ..core.document import Block, BlockKind, Document
from ..extract.reading.markdown import markdown_of
from ..extract.reading.sections import section_trail
from ..search.tokens import words
from .sources import Content, Part, Unit

MAX_LENGTH = 4000
_HEADINGS = (BlockKind.HEADING, BlockKind.QUESTION)

Placed = tuple[int, Document, list[Block]]
"""Some of a document's blocks, and the page or chapter that they are."""


def content_of(about: Document, unit: Unit, places: Iterable[Placed]) -> Content:
    parts: list[Part] = []
    for place, document, blocks in places:
        for heading, markdown, text in _sections(blocks, document):
            number = len(parts) + 1
            at = number if unit is Unit.SECTION else place
            parts.append(Part(number, at, "" if unit is Unit.PAGE else heading, markdown, text))
    return Content(
        title=about.title or about.heading,
        author=about.meta.get("author", ""),
        language=about.language.partition("-")[0] or "en",
        unit=unit,
        parts=parts,
        words=[" ".join(words(part.text)) for part in parts],
    )


def _sections(blocks: list[Block], document: Document) -> Iterator[tuple[str, str, str]]:
    def render(some: list[Block]) -> str:
        return markdown_of(some, document)

    for trail, run in _under_headings(blocks):
        heading = " > ".join(" ".join(step.split()) for step in trail)[:300]
        whole = render(run)
        for piece in [run] if len(whole) <= MAX_LENGTH else _packed(run, render):
            yield (
                heading,
                whole if piece is run else render(piece),
                "\n".join(b.text for b in piece),
            )


def _under_headings(blocks: list[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """A heading with no text of its own joins the section after it."""
    waiting: list[Block] = []
    trail: tuple[str, ...] = ()
    for trail, run in groupby(blocks, section_trail):
        waiting += run
        if waiting[-1].kind not in _HEADINGS:
            yield trail, waiting
            waiting = []
    if waiting:
        yield trail, waiting


def _packed(blocks: list[Block], render: Callable[[list[Block]], str]) -> Iterator[list[Block]]:
    piece: list[Block] = []
    length = 0
    for block, size in (fitted for whole in blocks for fitted in _fitted(whole, render)):
        if piece and length + size > MAX_LENGTH:
            yield piece
            piece, length = [], 0
        piece.append(block)
        length += size + len("\n\n")
    yield piece


def _fitted(block: Block, render: Callable[[list[Block]], str]) -> Iterator[tuple[Block, int]]:
    """The block and its length, or its halves if it is too long for any section."""
    size = len(render([block]))
    if size <= MAX_LENGTH:
        yield block, size
    else:
        for half in _halves(block):
            yield from _fitted(half, render)


def _halves(block: Block) -> list[Block]:
    block = replace(block, spans=(), cells=())  # their offsets are into the whole text
    if len(block.rows) > 2:
        head, *rows = block.rows
        middle = len(rows) // 2
        tables = [(head, *rows[:middle]), (head, *rows[middle:])]
        return [replace(block, rows=t, text="\n".join(map(" | ".join, t))) for t in tables]
    text, middle = block.text, len(block.text) // 2
    breaks = (text.rfind(mark, middle // 2, middle + middle // 2) for mark in ("\n", ". ", " "))
    cut = next((at + 1 for at in breaks if at > 0), middle)
    kind = BlockKind.CODE if block.kind is BlockKind.CODE else BlockKind.PARAGRAPH
    pieces = (piece.rstrip() for piece in (text[:cut], text[cut:]))
    return [replace(block, kind=kind, text=piece, rows=()) for piece in pieces if piece]
