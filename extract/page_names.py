"""What a page is likely to be for, from its names alone: its URL, link text or sitemap."""

import re

from ..core.page import PageType
from ..core.urls import path_segments
from ..language.lexicon import every_lexicon

_BY_GROUP = [
    (re.compile(r"cat|collection|tag|author|brand|taxonom"), PageType.LISTING),
    (re.compile(r"product"), PageType.PRODUCT),
    (re.compile(r"service"), PageType.SERVICE),
    (re.compile(r"faq"), PageType.FAQ),
    (re.compile(r"^(?!.*page).*(post|blog|article|news)"), PageType.ARTICLE),
]
_MAX_NAME_WORDS = 5
"""A longer name that mentions returns or prices is an article's title."""


def page_name(url: str) -> str:
    """The words of a URL's last segment."""
    return re.sub(r"\.[a-z]{3,4}$", "", "".join(path_segments(url)[-1:]))


def type_by_path(url: str) -> PageType | None:
    for folder in reversed(path_segments(url)[:-1]):
        section = every_lexicon().label("page", folder, whole=True)
        if section in ("product", "article", "docs", "service", "faq", "listing"):
            return PageType(section)
    named = type_by_name(page_name(url))
    return PageType.LISTING if named in (PageType.PRODUCT, PageType.ARTICLE) else named


def type_by_name(name: str) -> PageType | None:
    """From a short heading, link text or path segment."""
    lexicon = every_lexicon()
    if exact := lexicon.label("page", name, whole=True):
        return PageType(exact)
    if len(re.findall(r"[^\W_]+", name)) > _MAX_NAME_WORDS:
        return None
    if lexicon.mentions("policy", name):
        return PageType.POLICY
    mentioned = lexicon.label("page", name)
    return PageType(mentioned) if mentioned in ("faq", "pricing", "contact") else None


def type_by_group(group: str) -> PageType | None:
    return next((page_type for words, page_type in _BY_GROUP if words.search(group)), None)
