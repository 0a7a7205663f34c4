"""All that the crawler asks of a page's content, worked out in one go so another process can."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self
from zlib import crc32

from ...core.digest import digest
from ...core.document import Document
from ...core.page import Link, Page, SkippedPage
from ...core.skips import Skip
from ...extract.reading.packing import PackedDocument
from ...extract.reading.parse import parse, parse_tree
from ...language.text import match_key
from .markers import Markers, read_markers, tree_within_limits
from .media_only import unread_media
from .script_only import ScriptOnlyPage, script_only_state
from .soft_errors import offers_a_product, own_text_length, soft_error

_ALIKE, _ALIKE_DESPITE_HEADING = 0.6, 0.95
_MAX_LINES = 200


class PageSignature(NamedTuple):
    checksum: str
    """Equal for pages with the same title, text and offers."""
    heading: str
    lines: dict[int, int]
    """The length of each of the page's longest lines, by its checksum."""

    @classmethod
    def of(cls, document: Document) -> Self:
        offers = [repr(item.data["offers"]) for item in document.markup if "offers" in item.data]
        whole = [document.title, *(block.text for block in document.blocks), *offers]
        own = sorted((block.text for block in document.content()), key=len)[-_MAX_LINES:]
        lines = {crc32(text.encode(errors="replace")): len(text) for text in own}
        checksum = digest("\n".join(whole).encode(errors="replace"))
        return cls(checksum, match_key(document.heading[:200]), lines)

    def resembles(self, other: "PageSignature") -> bool:
        shared = sum(length for line, length in self.lines.items() if line in other.lines)
        share = shared / max(sum(self.lines.values()), sum(other.lines.values()), 1)
        needed = _ALIKE if self.heading == other.heading else _ALIKE_DESPITE_HEADING
        return self.checksum == other.checksum or share >= needed


@dataclass(frozen=True, slots=True)
class PageSummary:
    document: PackedDocument
    title: str
    language: str
    canonical: str
    links: list[Link]
    lines: list[str]
    """The text of its blocks."""
    own_text_length: int
    signature: PageSignature
    offers_a_product: bool
    failure: Skip | None
    """What the page really is, if it only has the status of a success."""
    script_only: ScriptOnlyPage | None
    unread_media: SkippedPage | None


def examine(
    page: Page, parse_text: Callable[[Page], Document] | None
) -> tuple[Markers, PageSummary | None]:
    """Parses a page. The summary is None if it only redirects. Raises Unreadable."""
    root = tree_within_limits(page)
    markers = read_markers(page, root)
    if markers.refresh:
        return markers, None
    document = (parse_text or parse)(page) if root is None else parse_tree(page, root)
    return markers, PageSummary(
        document=PackedDocument.of(document),
        title=document.title,
        language=document.language,
        canonical=document.canonical or markers.canonical,
        links=[*document.links, *map(Link, markers.links)],
        lines=[block.text for block in document.blocks],
        own_text_length=own_text_length(document),
        signature=PageSignature.of(document),
        offers_a_product=offers_a_product(document),
        failure=soft_error(page, document),
        script_only=None if root is None else script_only_state(document, root),
        unread_media=None if root is None else unread_media(document, root),
    )
