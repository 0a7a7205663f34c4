"""What a page is likely to be for, from its names alone: its URL, link text or sitemap."""

import re
from functools import lru_cache

from ...core.page import PageType
from ...core.urls import path_segments
from ...language.lexicon import every_lexicon
from ...language.text import fold

_BY_GROUP = [
    (re.compile(r"\bcat|categor|collection|tags?\b|author|brand|taxonom"), PageType.LISTING),
    (re.compile(r"product"), PageType.PRODUCT),
    (re.compile(r"service"), PageType.SERVICE),
    (re.compile(r"faq"), PageType.FAQ),
    (re.compile(r"^(?!.*page).*(post|blog|article|news)"), PageType.ARTICLE),
]
_BY_MENTION = [
    ("page.faq", PageType.FAQ),
    ("policy", PageType.POLICY),
    ("page.pricing", PageType.PRICING),
    ("page.contact", PageType.CONTACT),
    ("about_mention", PageType.ABOUT),
]
_SECTIONS = ("product", "article", "docs", "service", "faq", "listing")
_WORD = re.compile(r"[^\W\d_]+")
_DATED = re.compile(r"/\d{4}/\d\d/(\d\d/)?[^/]")
_MAX_OTHER_WORDS = 2
"""A name that says more than this beside returns or prices is an article's title."""


def page_name(url: str) -> str:
    """The words of a URL's last segment."""
    return re.sub(r"\.[a-z]{3,4}$", "", "".join(_named_segments(url)[-1:]))


def _named_segments(url: str) -> list[str]:
    return [s for s in path_segments(url) if not re.fullmatch(r"index\.[a-z]{3,4}", s)]


@lru_cache(maxsize=4096)
def section_of(folder: str) -> PageType | None:
    """What the pages in a folder of this name are."""
    lexicon = every_lexicon()
    if (label := lexicon.label("page", folder, whole=True)) in _SECTIONS:
        return PageType(label)
    is_legal = lexicon.pattern("policy.generic").fullmatch(fold(folder))
    return PageType.POLICY if is_legal else None


def type_by_path(url: str) -> PageType | None:
    section = next(filter(None, map(section_of, reversed(_named_segments(url)[:-1]))), None)
    if section and section is not PageType.POLICY:
        return section
    if _DATED.search(url) and not url.endswith(".pdf"):
        return section or PageType.ARTICLE
    named = type_by_name(page_name(url))
    if section:
        return named if named is PageType.CONTACT else section
    return PageType.LISTING if named in (PageType.PRODUCT, PageType.ARTICLE) else named


@lru_cache(maxsize=8192)
def type_by_name(name: str) -> PageType | None:
    """From a heading, link text or path segment."""
    lexicon = every_lexicon()
    name = fold(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[-_]\d{1,2}$", " ", name[:200]))
    if exact := lexicon.label("page", name, whole=True):
        return PageType(exact)
    for topic, page_type in _BY_MENTION:
        rest, mentions = lexicon.pattern(topic).subn(" ", name)
        if mentions and _other_words(rest) <= _MAX_OTHER_WORDS:
            return page_type
    return None


def _other_words(text: str) -> int:
    return len(_WORD.findall(every_lexicon().pattern("name_filler").sub(" ", text)))


def type_by_group(group: str) -> PageType | None:
    return next((page_type for words, page_type in _BY_GROUP if words.search(group)), None)
