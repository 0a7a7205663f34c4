"""What a page is for, from its markup, URL, sitemap group and content, in that order."""

import re

from ..core.document import Document
from ..core.page import PageType
from ..core.urls import path_segments
from ..language.lexicon import every_lexicon
from .schema_org import top_items

_BY_MARKUP = {
    "Product": PageType.PRODUCT,
    "ProductGroup": PageType.PRODUCT,
    "ContactPage": PageType.CONTACT,
    "AboutPage": PageType.ABOUT,
    "CollectionPage": PageType.LISTING,
    "BlogPosting": PageType.ARTICLE,
    "NewsArticle": PageType.ARTICLE,
    "TechArticle": PageType.DOCS,
}
# Plug-ins put these on every page, or on any page with one such part.
_BY_WEAK_MARKUP = {
    "Service": PageType.SERVICE,
    "FAQPage": PageType.FAQ,
    "Article": PageType.ARTICLE,
}
_BY_GROUP = [
    (re.compile(r"cat|collection|tag|author|brand|taxonom"), PageType.LISTING),
    (re.compile(r"product"), PageType.PRODUCT),
    (re.compile(r"service"), PageType.SERVICE),
    (re.compile(r"faq"), PageType.FAQ),
    (re.compile(r"^(?!.*page).*(post|blog|article|news)"), PageType.ARTICLE),
]
_MAX_NAME_WORDS = 5
"""A longer name that mentions returns or prices is an article's title."""


def type_of(document: Document, home_url: str) -> PageType:
    if document.url == home_url:
        return PageType.HOME
    types = {name for item in top_items(document) for name in item.types}
    by_path = type_by_path(document.url)
    return (
        _first(_BY_MARKUP, types)
        or (PageType.PRODUCT if document.meta.get("og:type") == "product" else None)
        or by_path
        or type_by_group(document.group)
        or type_by_name(document.heading)
        or _first(_BY_WEAK_MARKUP, types)
        or PageType.OTHER
    )


def _first(table: dict[str, PageType], types: set[str]) -> PageType | None:
    return next((page_type for name, page_type in table.items() if name in types), None)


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
