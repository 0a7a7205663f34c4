"""A PDF's pages, cut and headed by its bookmarks."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from ..core.document import Block, Bookmark, Document
from ..language.text import match_key
from .sectioning import content_of, heading_of
from .sources import Content, Unit

_MAX_NUMBERING = 12
"""How many more characters than its bookmark a heading may have, as in "Chapter 12"."""


def by_page(pdf: Document) -> Content:
    pieces = list(_pieces(pdf))
    content = content_of(pdf, Unit.PAGE, ((block.level, pdf, [block]) for block in pieces))
    first_under: dict[tuple[int, str], int] = {}
    for part in content.parts:
        first_under.setdefault((part.place, part.heading), part.number)
    places = [part.place for part in content.parts]
    for mark in pdf.bookmarks:
        heading = heading_of(mark.trail)
        next_with_text = min(bisect_left(places, mark.page) + 1, len(places))
        content.bookmarks.append((first_under.get((mark.page, heading), next_with_text), heading))
    return content


def _pieces(pdf: Document) -> Iterator[Block]:
    """A bookmark's section starts at the line with its title, or else at the top of its page."""
    waiting = sorted(pdf.bookmarks, key=lambda mark: mark.page)[::-1]
    trail: tuple[str, ...] = ()
    for block in pdf.blocks:
        lines, start = block.text.split("\n"), 0
        keys = list(map(match_key, lines)) if waiting and waiting[-1].page <= block.level else []
        while waiting and waiting[-1].page <= block.level:
            mark = waiting.pop()
            at = _line_of(mark, keys, start) if mark.page == block.level else start
            if at > start:
                yield replace(block, text="\n".join(lines[start:at]), trail=trail)
            start, trail = at, mark.trail
        yield replace(block, text="\n".join(lines[start:]), trail=trail)


def _line_of(mark: Bookmark, keys: list[str], start: int) -> int:
    title = match_key(mark.trail[-1])
    for number in range(start, len(keys)):
        shorter, longer = sorted((title, keys[number]), key=len)
        is_most = len(longer) - len(shorter) <= min(_MAX_NUMBERING, len(shorter))
        if shorter and is_most and shorter in longer:
            return number
    return start
