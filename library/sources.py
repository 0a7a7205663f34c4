"""What the library stores: sources and their sections, and when they are stale."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..core.shape import Shape

FORMAT_NAMES = ("pdf", "epub", "mobi", "azw3", "docx", "doc", "odt", "rtf", "html", "md", "txt")
_SAME_FORMAT = {"htm": "html", "xhtml": "html", "markdown": "md", "text": "txt", "azw": "mobi"}
HEADING_SEPARATOR = " > "
READER = 2
"""Raise it when sources are read better, so that `library add` reads the stored ones again."""
RECENT_CHANGE = timedelta(days=14)
SOON = timedelta(days=1)
LATER = timedelta(days=90)


class Unit(StrEnum):
    """What a source's locators count."""

    PAGE = "page"
    CHAPTER = "chapter"
    SECTION = "section"


class Source(Shape):
    """A web page or a file."""

    address: str
    """A URL, or an absolute path."""
    format: str
    checked_at: datetime
    id: int = 0
    title: str = ""
    author: str = ""
    unit: Unit = Unit.SECTION
    sections: int = 0
    digest: str = ""
    """A hash of its words, which is the same for copies."""
    version: str = ""
    """A page's ETag, or a file's size and time."""
    reader: int = 1
    """The value of `READER` when it was read."""
    last_modified: str = ""
    changed_at: datetime | None = None
    nearly_empty: bool = False
    garbled: bool = False
    """Some of its bytes are not valid in its encoding."""
    lost_chapters: tuple[int, ...] = ()
    failure: str = ""
    """Why the last attempt to read it failed. What was stored before stays."""
    failed_at: datetime | None = None

    @property
    def is_file(self) -> bool:
        return is_file(self.address)


class StoredSection(NamedTuple):
    number: int
    place: int
    """Its page or chapter; in other sources, its number."""
    heading: str
    markdown: str
    text: str
    anchor: str
    """The URL fragment of its heading, if that has one."""


class IndexedSection(NamedTuple):
    """What a section is found by. The texts are search words with spaces between."""

    heading: str
    trail: str
    """The headings above its own."""
    body: str
    is_links: bool
    symbols: tuple[str, ...]


class Anchor(NamedTuple):
    """Where a URL fragment leads."""

    number: int
    start: int
    """An offset in that section's Markdown."""
    heading: str
    """The sections that follow belong to it while they are under this heading."""


@dataclass
class Content:
    """A source's text, ready to store."""

    title: str
    author: str
    language: str
    unit: Unit
    parts: list[StoredSection] = field(default_factory=list)
    indexed: list[IndexedSection] = field(default_factory=list)
    anchors: dict[str, Anchor] = field(default_factory=dict)
    bookmarks: list[tuple[int, str]] = field(default_factory=list)
    """Each bookmark's section number and heading."""
    lost_chapters: tuple[int, ...] = ()


def is_file(address: str) -> bool:
    return not address.startswith(("http://", "https://"))


def is_within(address: str, place: str) -> bool:
    """Whether an address is at or below a folder's path or a URL."""
    if is_file(address):
        return Path(address).is_relative_to(place)
    return f"{address.partition('?')[0]}/".startswith(f"{place.rstrip('/')}/")


def format_named(extension: str) -> str:
    name = extension.lower().lstrip(".")
    return _SAME_FORMAT.get(name, name)


def file_version(path: Path) -> str:
    """The file's size and time of change. Empty for a file that is gone."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError:
        return "unknown"
    return f"{status.st_size}:{status.st_mtime_ns}"


def is_due(page: Source, now: datetime) -> bool:
    """Whether it is time to ask the site if the page has changed."""
    if page.failed_at:
        return now - page.failed_at >= SOON
    changes_often = page.changed_at and page.checked_at - page.changed_at < RECENT_CHANGE
    return now - page.checked_at >= (SOON if changes_often else LATER)


def warning_for(source: Source) -> str:
    if source.failure:
        stored = " This is the text from before." if source.sections else ""
        return f"The last attempt to read it failed: {source.failure}.{stored}"
    if source.is_file and file_version(Path(source.address)) != source.version:
        return "The file has changed or gone. Run `agentlayer library add` on its folder again."
    if source.lost_chapters:
        listed = ", ".join(map(str, source.lost_chapters[:10]))
        more = ", …" if source.lost_chapters[10:] else ""
        return f"These chapters are missing or could not be read: {listed}{more}."
    if source.garbled:
        return "Some characters are unreadable. If it is your file, save it as UTF-8."
    if source.nearly_empty:
        return "The page is nearly empty. It may need a browser or a login."
    return ""
