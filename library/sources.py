"""What the library stores: sources, their sections, how they are cited and when they are stale."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InvalidInput, NotFound
from ..core.shape import Shape

FORMAT_NAMES = ("pdf", "epub", "docx", "html", "md", "txt")
_SAME_FORMAT = {"htm": "html", "xhtml": "html", "markdown": "md", "text": "txt"}
_NUMBER = r"(?:([a-z]+)\.? ?)?([0-9]{1,7})"
_LOCATOR = re.compile(rf"{_NUMBER}(?: ?[-–] ?{_NUMBER})?[ ,;]*")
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
    """Of its words, so that copies have the same."""
    version: str = ""
    """A page's ETag, or a file's size and time."""
    last_modified: str = ""
    changed_at: datetime | None = None
    nearly_empty: bool = False
    garbled: bool = False
    """Some of its bytes are no text in the encoding that it claims."""
    failure: str = ""
    """Why the last attempt to read it failed. What was stored before stays."""
    failed_at: datetime | None = None

    @property
    def is_file(self) -> bool:
        return not self.address.startswith(("http://", "https://"))

    def is_within(self, place: str) -> bool:
        """For a folder's path, or a URL."""
        if self.is_file:
            return Path(self.address).is_relative_to(place)
        return f"{self.address.partition('?')[0]}/".startswith(f"{place.rstrip('/')}/")


def format_named(extension: str) -> str:
    name = extension.lower().lstrip(".")
    return _SAME_FORMAT.get(name, name)


def file_version(path: Path) -> str:
    """Empty for a file that is gone."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError:
        return "unknown"
    return f"{status.st_size}:{status.st_mtime_ns}"


class StoredSection(NamedTuple):
    """One section of a source."""

    number: int
    place: int
    """Its page or chapter; in other sources, its number."""
    heading: str
    markdown: str
    text: str


@dataclass
class Content:
    """A source's text, ready to store."""

    title: str
    author: str
    language: str
    unit: Unit
    parts: list[StoredSection]
    words: list[str] = field(default_factory=list)
    """For each part, its search words with spaces between."""


# Every abbreviation: p, pa, pag, page, pages.
_UNITS = {"pp": Unit.PAGE} | {
    f"{unit}s"[:length]: unit for unit in Unit for length in range(1, len(unit) + 2)
}


def locator_of(source: Source, part: StoredSection) -> str:
    return f"{source.unit} {part.place}"


def parts_at(source: Source, parts: list[StoredSection], typed: str) -> list[StoredSection]:
    """For locators such as "page 12", "ch3", "s5-7" or a bare number in the source's own unit."""
    text = " ".join(typed.lower().split())
    text = re.sub(r"[a-z]+ \d+ \((s\d+)\)", r"\1", text)  # as results print it
    if _LOCATOR.sub("", text) or not all(map(_has_one_unit, _LOCATOR.finditer(text))):
        raise InvalidInput(f'{text[:80]!r} is no locator. Write "{source.unit} 3", "3-5" or "s12".')
    chosen: dict[int, StoredSection] = {}
    for match in _LOCATOR.finditer(text):
        unit = _UNITS.get(match[1] or match[3], source.unit)
        if unit not in (source.unit, Unit.SECTION):
            raise InvalidInput(f"This source has {source.unit}s, not {unit}s.")
        places = [part.number if unit is Unit.SECTION else part.place for part in parts]
        first, last = sorted((int(match[2]), int(match[4] or match[2])))
        found = {p.number: p for p, at in zip(parts, places, strict=True) if first <= at <= last}
        if not found:
            asked = match[0].strip(" ,;")
            raise NotFound(f"There is no text at {asked!r}. The last {unit} is {places[-1]}.")
        chosen |= found
    return list(chosen.values())


def _has_one_unit(locator: re.Match[str]) -> bool:
    names = [name for name in (locator[1], locator[3]) if name]
    return all(name in _UNITS for name in names) and len(set(map(_UNITS.get, names))) <= 1


def is_due(page: Source, now: datetime) -> bool:
    if page.failed_at:
        return now - page.failed_at >= SOON
    lively = page.changed_at and page.checked_at - page.changed_at < RECENT_CHANGE
    return now - page.checked_at >= (SOON if lively else LATER)


def warning_for(source: Source) -> str:
    if source.failure:
        stored = " This is the text from before." if source.sections else ""
        return f"The last attempt to read it failed: {source.failure}.{stored}"
    if source.is_file and file_version(Path(source.address)) != source.version:
        return "The file has changed or gone. Run `agentlayer library add` on its folder again."
    if source.garbled:
        return "Some characters are unreadable. If it is your file, save it as UTF-8."
    if source.nearly_empty:
        return "The page is nearly empty. It may need a browser or a login."
    return ""
