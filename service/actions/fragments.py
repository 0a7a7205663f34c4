"""The part of a published page that a URL's fragment leads to."""

from difflib import SequenceMatcher
from threading import Lock

from cachetools import LRUCache, cached

from ...core.document import Document
from ...core.errors import Unreadable
from ...core.page import PageRecord
from ...extract.reading.entries import from_anchor
from ...extract.reading.markdown import markdown_of
from ...extract.reading.parse import is_html, parse
from ...extract.reading.template import mark_template
from ..common.snapshot import Snapshot

_COMPARED_LINES = 200
_CACHED_NODES = 100_000


def at_anchor(site: Snapshot, page: PageRecord, name: str) -> str:
    """The page's Markdown from an anchor to the end of its section. Empty for an unknown one.

    Anchors are not stored, so the page is parsed again to find the place. The text still comes
    from the published Markdown, which lacks what the owner has hidden.
    """
    document = _document(site, page)
    blocks = from_anchor(document.content(), document, name)
    if not blocks:
        return ""
    wanted = [line.strip() for line in markdown_of(blocks, document).split("\n") if line.strip()]
    lines = _same_lines(site.markdown(page).split("\n"), wanted)
    if row := dict(blocks[0].anchors)[name]:
        del lines[2 : row + 1]  # the table's heading and its rule stay
    return "\n".join(lines)


def _same_lines(published: list[str], wanted: list[str]) -> list[str]:
    """The run of published lines that stands for the wanted ones, some of which may be edited."""
    filled = [number for number, line in enumerate(published) if line.strip()]
    texts = [published[number].strip() for number in filled]
    match = SequenceMatcher(None, texts, wanted[:_COMPARED_LINES], False).find_longest_match()
    run = filled[max(0, match.a - match.b) : match.a - match.b + len(wanted)]
    return published[run[0] : run[-1] + 1] if match.size else []


@cached(
    LRUCache(_CACHED_NODES, getsizeof=lambda document: len(document.nodes) + 100),
    key=lambda site, page: (page.url, page.body_digest, site.revision.context_digest),
    lock=Lock(),
)
def _document(site: Snapshot, page: PageRecord) -> Document:
    stored = site.stored_page(page)
    try:
        document = parse(stored) if is_html(stored) else Document(page.url)
    except Unreadable:
        return Document(page.url)
    mark_template(document, site.context.template)
    return document
