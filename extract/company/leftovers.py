"""Pages that are on a site but not of its business: a theme's demo, or another firm's text."""

from ...core.document import BlockKind
from ...core.page import PageType
from ...core.urls import path_segments
from ...language.detection import language_by_common_words
from ...language.text import match_key
from ..page.view import PageView
from .emails import find_emails, is_anothers, is_placeholder
from .page import CompanyPage

_MENTIONS_OF_A_SPEAKER = 3
_SHORTEST_NAME = 5
_PROSE = (BlockKind.PARAGRAPH, BlockKind.ITEM)


def is_leftover(view: PageView) -> bool:
    """Whether the page is a theme's or another firm's. Never so for a page read alone."""
    page = view.shared(CompanyPage)
    if not page.context.template or page.document.type is PageType.HOME:
        return False
    found = view.shared(find_emails)
    emails = [e.address for e in found if e.line and not page.in_frame(e.line.block)]
    if emails and all(is_placeholder(address, page) for address in emails):
        return True  # it has invented its other contacts too
    is_foreign = bool(emails) and all(is_anothers(address, page) for address in emails)
    return _is_untranslated(page) or (is_foreign and any(_speaks_as(page, e) for e in emails))


def _is_untranslated(page: CompanyPage) -> bool:
    """Whether it is a theme's English page, which declares the site's other language."""
    declared = page.document.language.partition("-")[0]
    if page.is_own or not declared == page.context.language != "en":
        return False
    prose = " ".join(block.text for block in page.document.content() if block.kind in _PROSE)
    if language_by_common_words(prose) != "en":
        return False
    return "en" not in path_segments(page.document.url) and not page.names_us(prose)


def _speaks_as(page: CompanyPage, address: str) -> bool:
    """Whether the text keeps naming the owner of an address, whom the site does not know."""
    own = " ".join(block.text for block in page.document.content())
    frame = match_key(" ".join(block.text for block in page.document.blocks if block.template))
    if page.is_own or page.names_us(own):
        return False
    domain = match_key(address.partition("@")[2].partition(".")[0])
    names = [match_key(word) for word in own.split() if word[0].isupper()]
    return any(
        names.count(name) >= _MENTIONS_OF_A_SPEAKER and name not in frame
        for name in set(names)
        if len(name) >= _SHORTEST_NAME and name in domain
    )
