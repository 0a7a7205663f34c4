"""Stored sources and parts as capped replies."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from ..language.text import shorten, squash
from . import replies
from .catalogue import Catalogue
from .matching import Match
from .snippets import Finder
from .sources import Source, StoredSection, locator_of, warning_for

MAX_HITS_A_RESULT = 3
MAX_COPIES = 5
MAX_HITS = 30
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
    return {"locator": locator_of(source, part), "section": part.number, "heading": part.heading}


def _hits(
    catalogue: Catalogue, finder: Finder, source: Source, numbers: Iterable[int]
) -> tuple[replies.Hit, ...]:
    parts = (catalogue.part(source, number) for number in numbers)
    return tuple(replies.Hit(**_placed(source, p), snippet=finder.snippet(p.text)) for p in parts)


def found(
    catalogue: Catalogue, finder: Finder, match: Match, copies: list[Source]
) -> replies.Found:
    return replies.Found(
        **_cited(match.source),
        hit_count=len(match.numbers),
        hits=_hits(catalogue, finder, match.source, match.numbers[:MAX_HITS_A_RESULT]),
        copies=tuple(copy.address for copy in copies[:MAX_COPIES]),
        omitted_copies=len(copies[MAX_COPIES:]),
    )


def hits(
    catalogue: Catalogue, finder: Finder, source: Source, numbers: set[int], offset: int
) -> replies.HitsReply:
    shown, more = replies.window(sorted(numbers), offset, MAX_HITS)
    listed = _hits(catalogue, finder, source, shown)
    return replies.HitsReply(**_cited(source), hits=listed, more=more)


def contents(
    source: Source, parts: list[StoredSection], online: bool, offset: int
) -> replies.Contents:
    shown, more = replies.window(parts, offset, MAX_ENTRIES)
    entries = tuple(
        replies.Entry(
            locator=locator_of(source, part),
            section=part.number,
            heading=part.heading or shorten(squash(part.text), 60),
            characters=len(part.markdown),
        )
        for part in shown
    )
    return replies.Contents(**_cited(source), contents=entries, online=online, more=more)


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
