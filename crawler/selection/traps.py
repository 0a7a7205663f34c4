"""Endless families of URLs. A form makes a family suspect; pages that add nothing convict it."""

import re
from collections import Counter, deque
from typing import NamedTuple

from ...core.skips import Skip
from ...core.urls import path_of, path_segments
from ...extract.page.names import page_name
from ...language.lexicon import every_lexicon
from .url_forms import ends_in_date, has_filters, options, parameters, plain_path, words_of

_DATE = re.compile(r"(19|2[01])\d\d-[01]?\d(-[0-3]?\d)?|[0-3]?\d[./][01]?\d[./](19|2[01])\d\d")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MAX_SEGMENTS, _MAX_REPEATS = 15, 2
_PAGES_REMEMBERED = 500
_NEW_WORDS = 15
"""Fewer than these are what a new month's or a filter's name brings."""


class Family(NamedTuple):
    kind: Skip
    place: str

    @property
    def is_likely_trap(self) -> bool:
        return self.kind in (Skip.FILTER_TRAP, Skip.CALENDAR_TRAP)

    @property
    def is_views(self) -> bool:
        """Whether its URLs are most likely views of one page."""
        return self.kind is not Skip.QUERY_TRAP

    @property
    def patience(self) -> int:
        """How many pages in a row may add nothing."""
        return 3 if self.is_likely_trap else 8


OTHER_SPELLINGS = Family(Skip.DUPLICATE, "")


def family_of(url: str) -> Family | None:
    if "?" not in url and not ends_in_date(url) and not has_filters(url):
        return None
    path, chosen, lexicon = path_of(url), options(url), every_lexicon()
    kinds = {lexicon.label("url_option", words_of(name)) for name, _ in chosen}
    is_dated = ends_in_date(path) or any(_DATE.fullmatch(value) for _, value in chosen)
    in_calendar = chosen and lexicon.label("url_option", page_name(url), whole=True) == "calendar"
    if "calendar" in kinds or is_dated or in_calendar:
        kind = Skip.CALENDAR_TRAP
    elif "filter" in kinds or has_filters(path):
        kind = Skip.FILTER_TRAP
    elif parameters(url):
        names = "&".join(sorted({name for name, _ in parameters(url)}))
        return Family(Skip.QUERY_TRAP, f"{plain_path(url) or '/'}?{names}")
    else:
        return None
    return Family(kind, plain_path(url) or "/")


def is_view(url: str) -> bool:
    family = family_of(url)
    return bool(family and family.is_views)


def is_endless_path(url: str) -> bool:
    """Whether the path repeats itself, as a relative link does on a page served at any depth."""
    segments = path_segments(url)
    if len(segments) - len(set(segments)) < _MAX_REPEATS:
        return len(segments) > _MAX_SEGMENTS
    repeats = Counter(segment for segment in segments if not segment.isdigit())
    return len(segments) > _MAX_SEGMENTS or any(n > _MAX_REPEATS for n in repeats.values())


class Traps:
    def __init__(self) -> None:
        self._idle_pages: Counter[Family] = Counter()
        self._idle_parameters: set[str] = set()
        self._lines: set[int] = set()
        self._words: set[str] = set()
        # Most sites have no trap, so pages are split into words only when one is suspected.
        self._uncounted: deque[list[str]] = deque(maxlen=_PAGES_REMEMBERED)

    def is_cut(self, family: Family) -> bool:
        return self._idle_pages[family] >= family.patience

    def has_idle_parameters(self, family: Family) -> bool:
        """Whether the same parameters made no difference on some other page."""
        return family.place.partition("?")[2] in self._idle_parameters

    def adds_nothing(self, family: Family | None, texts: list[str], new_links: int) -> bool:
        """Whether a page brings no new link and little new text. Call it for every page."""
        fresh = [text for text in texts if hash(text) not in self._lines]
        self._lines.update(map(hash, fresh))
        if family and family.is_likely_trap:
            idle = self._count_new_words(fresh) < _NEW_WORDS and not new_links
        else:
            idle = not fresh
            self._uncounted.append(fresh)
        if not family:
            return False
        if idle and family.kind is Skip.QUERY_TRAP:
            self._idle_parameters.add(family.place.partition("?")[2])
        self._idle_pages[family] = self._idle_pages[family] + 1 if idle else 0
        return idle

    def failed(self, family: Family) -> None:
        if family.is_likely_trap:
            self._idle_pages[family] += 1

    def _count_new_words(self, lines: list[str]) -> int:
        while self._uncounted:
            self._words |= _words_in(self._uncounted.pop())
        new = _words_in(lines) - self._words
        self._words |= new
        return len(new)


def _words_in(lines: list[str]) -> set[str]:
    return set(_WORD.findall(" ".join(lines).casefold()))
