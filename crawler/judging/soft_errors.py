"""Replies that come with status 200 and yet are not the page."""

import re

from ...core.document import BlockKind, Document
from ...core.page import Page
from ...core.skips import Skip
from ...core.urls import path_of
from ...language.lexicon import every_lexicon
from ...language.text import fold
from ..transport.fetching import is_challenge

_REASONS = {"bot_check": Skip.BOT_CHECK, "missing": Skip.SOFT_404, "down": Skip.MAINTENANCE}
_TITLE_PARTS = re.compile(r"\s[-–—·»/]\s|[|:!.…,]")
# The more a page has to say, the more plainly it must call itself a failure.
_TEXT_IF_NAMED, _TEXT_IF_IN_HEADING, _TEXT_IF_ANYWHERE = 2000, 500, 250
_TEXT_IF_DOCUMENTED = 80
_DOCUMENTED_STATUS = re.compile(
    r"/(?:docs?|api|reference|help|support|errors|status|kb|wiki|blog|guides?)/.*(?<![^/])(?:[a-z-]*-)?(?:404|503|not-?found)[a-z._-]*/?$"
)
"""The address of a manual's page about a status, such as /docs/errors/404."""
_WORD = re.compile(r"[^\W\d_]+")
_MAX_STATUS_WORDS, _MAX_WORDS_AROUND = 3, 8


def own_text_length(document: Document) -> int:
    return sum(len(block.text) for block in document.content())


def soft_error(page: Page, document: Document) -> Skip | None:
    """The failure that the page reports, if it does not merely speak of one."""
    length, lexicon = own_text_length(document), every_lexicon()
    if length > _TEXT_IF_NAMED or offers_a_product(document):
        return None
    names = (document.title[:200], document.heading[:200])
    parts = [part for name in names for part in _TITLE_PARTS.split(name)]
    labels = [lexicon.label("failure", part, whole=True) for part in parts]
    if length <= _TEXT_IF_IN_HEADING:
        labels += ["bot_check"] if is_challenge(page) else []
        labels += map(_reported_in, names)
        labels += [lexicon.label("failure_title", part, whole=True) for part in parts]
    if length <= _TEXT_IF_ANYWHERE:
        links = {link.text for link in document.links}
        blocks = (b for b in document.content() if b.kind not in (BlockKind.CODE, BlockKind.TABLE))
        labels += [_reported_in(block.text) for block in blocks if block.text not in links]
    if length > _TEXT_IF_DOCUMENTED and _DOCUMENTED_STATUS.search(path_of(page.url).lower()):
        labels = [label for label in labels if label == "bot_check"]
    return next((_REASONS[label] for label in labels if label), None)


def _reported_in(text: str) -> str | None:
    """The kind of failure that the text names.

    A status such as "404 Not Found" must stand alone. In a sentence, it is only the subject.
    """
    label = every_lexicon().label("failure", text)
    if label != "missing":
        return label
    missing = every_lexicon().pattern("failure.missing")
    for part in map(fold, _TITLE_PARTS.split(text)):
        phrases = [found[0] for found in missing.finditer(part)]
        others = len(_WORD.findall(missing.sub("", part)))
        if phrases and others <= (0 if all(map(_is_status, phrases)) else _MAX_WORDS_AROUND):
            return label
    return None


def _is_status(phrase: str) -> bool:
    is_short = len(phrase.split()) <= _MAX_STATUS_WORDS
    return is_short and every_lexicon().mentions("failure_title.missing", phrase)


def offers_a_product(document: Document) -> bool:
    return any(item.data.get("@type") in ("Product", "ProductGroup") for item in document.markup)
