"""What the library returns. Every list is capped, and `more` says how to get the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

from ..core.errors import InvalidInput
from ..core.files import keep_private
from ..core.shape import Shape
from ..language.text import squash

T = TypeVar("T")
MAX_LISTED = 20


class More(Shape):
    omitted: int
    next_offset: int


def window(items: Sequence[T], offset: int, limit: int) -> tuple[Sequence[T], More | None]:
    if offset and offset >= len(items):
        raise InvalidInput(f"The offset {offset} is past the end: there are {len(items)}.")
    end = offset + limit
    more = More(omitted=len(items) - end, next_offset=end) if end < len(items) else None
    return items[offset:end], more


class Cited(Shape):
    """A source, as it is cited and asked for."""

    id: str
    source: str
    title: str
    author: str = ""
    checked_at: datetime | None = None
    warning: str = ""


class Hit(Shape):
    locator: str
    section: int
    snippet: str
    heading: str = ""
    anchor: str = ""


class Found(Cited):
    hit_count: int
    hits: tuple[Hit, ...]
    """The best few."""
    copies: tuple[str, ...] = ()
    omitted_copies: int = 0
    missing_words: tuple[str, ...] = ()
    """The query's words that the source lacks, apart from stop words."""


class UnreadPage(Shape):
    """A page that a crawl's budget left out."""

    url: str
    text: str = ""
    """The text of a link to it."""


class SearchReply(Shape):
    results: tuple[Found, ...]
    reason: Literal["no_match", "empty_library"] | None = None
    unread: tuple[UnreadPage, ...] = ()
    omitted_unread: int = 0
    more: More | None = None


class HitsReply(Cited):
    hits: tuple[Hit, ...]
    more: More | None = None


class Entry(Shape):
    locator: str
    section: int
    characters: int
    heading: str = ""
    anchor: str = ""


class Contents(Cited):
    contents: tuple[Entry, ...]
    online: bool = False
    """The site was asked, for the page or for whether it had changed."""
    more: More | None = None


class SectionText(Shape):
    title: str
    locator: str
    section: int
    text: str
    author: str = ""
    heading: str = ""
    anchor: str = ""


class ReadReply(Cited):
    passages: tuple[SectionText, ...]
    more: More | None = None


class Listed(Cited):
    section_count: int


class Listing(Shape):
    sources: tuple[Listed, ...]
    more: More | None = None


class Skipped(Shape):
    source: str
    reason: str


class MoreInFile(Shape):
    omitted: int
    file: str
    """It holds the whole list."""


class Added(Shape):
    read: int
    unchanged: int
    dropped: int
    skipped: tuple[Skipped, ...]
    more: MoreInFile | None = None


class Removed(Shape):
    removed: int


class Counted(Shape):
    name: str
    count: int


class Stats(Shape):
    searches: int
    reads: int
    sources: tuple[Counted, ...]
    words: tuple[Counted, ...]
    found_nothing: tuple[Counted, ...]
    served_offline: float | None = None
    """The share of gets and reads that needed no request."""
    omitted: int = 0
    """Rarer entries left out of the lists. A higher limit shows them."""


@dataclass
class AddCounts:
    read: int = 0
    unchanged: int = 0
    dropped: int = 0
    skipped: list[Skipped] = field(default_factory=list)

    def skip(self, source: str, reason: str) -> None:
        self.skipped.append(Skipped(source=source, reason=reason))

    def reply(self, overflow: Path) -> Added:
        """The rarest reasons come first, so that one locked book shows among many pictures."""
        by_reason: dict[str, list[Skipped]] = {}
        for entry in self.skipped:
            by_reason.setdefault(entry.reason, []).append(entry)
        ordered = [entry for group in sorted(by_reason.values(), key=len) for entry in group]
        more = None
        if omitted := len(ordered[MAX_LISTED:]):  # an offset would mean adding it all again
            keep_private(overflow)
            overflow.write_text(
                "".join(f"{squash(e.source)}\t{e.reason}\n" for e in ordered), "utf-8"
            )
            more = MoreInFile(omitted=omitted, file=str(overflow))
        return Added(
            read=self.read,
            unchanged=self.unchanged,
            dropped=self.dropped,
            skipped=tuple(ordered[:MAX_LISTED]),
            more=more,
        )
