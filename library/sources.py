"""What the library stores: sources and their sections."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..core.shape import Shape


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
    failure: str = ""
    """Why the last attempt to read it failed. What was stored before stays."""
    failed_at: datetime | None = None

    @property
    def is_file(self) -> bool:
        return not self.address.startswith(("http://", "https://"))


def file_version(path: Path) -> str:
    """Empty for a file that is gone."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError:
        return "unknown"
    return f"{status.st_size}:{status.st_mtime_ns}"


class Part(NamedTuple):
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
    parts: list[Part]
    words: list[str] = field(default_factory=list)
    """For each part, its search words with spaces between."""
