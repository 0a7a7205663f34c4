"""Stored sources and parts as capped replies."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any

from ..language.text import shorten, squash
from . import replies
from .catalogue import Catalogue
from .locators import locator_of
from .ranking import Match
from .snippets import Finder
from .sources import Source, StoredSection, warning_for

MAX_HITS_A_RESULT = 3
MAX_COPIES = 5
MAX_HITS = 30
MAX_UNREAD = 5
MAX_ENTRIES = 100
MAX_READ_LENGTH = 12_000
GREP_REACH = 300
_CITATION_LENGTH = 150


def _cited(source: Source) -> dict[str, Any]:
    return {
        "id": str(source.id),
        "source": source.address,
        "title": shorten(source.title or source.address, 200),
        "author": shorten(source.author, 200),
        "checked_at": source.checked_at,
        "warning": warning_for(source),
    }


def _placed(source: Source, part: StoredSection) -> dict[str, Any]:
    return {
        "locator": locator_of(source, part),
        "section": part.number,
        "heading": part.heading,
        "anchor": part.anchor,
    }


def _hits(
    catalogue: Catalogue, finder: Finder, source: Source, numbers: Iterable[int]
) -> tuple[replies.Hit, ...]:
    parts = (catalogue.part(source, number) for number in numbers)
    return tuple(replies.Hit(**_placed(source, p), snippet=finder.snippet(p.text)) for p in parts)


def found(
    catalogue: Catalogue, finder: Finder, match: Match, source: Source, copies: list[str]
) -> replies.Found:
    return replies.Found(
        **_cited(source),
        hit_count=len(match.numbers),
        hits=_hits(catalogue, finder, source, match.numbers[:MAX_HITS_A_RESULT]),
        copies=tuple(copies[:MAX_COPIES]),
        omitted_copies=len(copies[MAX_COPIES:]),
        missing_words=tuple(match.missing),
    )


def hits(
    catalogue: Catalogue, finder: Finder, source: Source, numbers: set[int], offset: int
) -> replies.HitsReply:
    shown, more = replies.window(sorted(numbers), offset, MAX_HITS)
    listed = _hits(catalogue, finder, source, shown)
    return replies.HitsReply(**_cited(source), hits=listed, more=more)


def contents(
    source: Source, entries: list[replies.Entry], online: bool, offset: int
) -> replies.Contents:
    shown, more = replies.window(entries, offset, MAX_ENTRIES)
    return replies.Contents(**_cited(source), contents=tuple(shown), online=online, more=more)


def section_entries(source: Source, parts: list[StoredSection]) -> list[replies.Entry]:
    """A section without a heading is listed by its first words."""
    named = (p if p.heading else p._replace(heading=shorten(squash(p.text), 60)) for p in parts)
    return [replies.Entry(**_placed(source, p), characters=len(p.markdown)) for p in named]


def bookmark_entries(
    source: Source, parts: list[StoredSection], bookmarks: list[tuple[int, str]]
) -> list[replies.Entry]:
    """Each bookmark, with the length of the text from it to the next one."""
    reached = [0, *accumulate(len(part.markdown) for part in parts)]
    ends = dict(pairwise([*sorted({number for number, _ in bookmarks}), len(parts) + 1]))
    return [
        replies.Entry(
            **_placed(source, parts[number - 1]._replace(heading=heading)),
            characters=reached[ends[number] - 1] - reached[number - 1],
        )
        for number, heading in bookmarks
    ]


def passages(
    source: Source, parts: list[StoredSection], finder: Finder | None, offset: int
) -> replies.ReadReply:
    texts = [(part, part.markdown) for part in parts]
    if finder:
        around = [(p, text) for p in parts for text in finder.surroundings(p.text, GREP_REACH)]
        texts = around or texts  # the match is in a heading, or runs across two sections
    lengths = accumulate(len(text) + _CITATION_LENGTH for _, text in texts[offset:])
    shown, more = replies.window(texts, offset, sum(n <= MAX_READ_LENGTH for n in lengths))
    cited = _cited(source)
    listed = tuple(
        replies.SectionText(
            **_placed(source, part), title=cited["title"], author=cited["author"], text=text
        )
        for part, text in shown
    )
    return replies.ReadReply(**cited, passages=listed, more=more)


def listing(sources: list[Source], offset: int) -> replies.Listing:
    shown, more = replies.window(sources, offset, MAX_ENTRIES)
    listed = tuple(
        replies.Listed(**_cited(source), section_count=source.sections) for source in shown
    )
    return replies.Listing(sources=listed, more=more)
