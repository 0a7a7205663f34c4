"""Which policy a page holds, and whether it still applies."""

import re
from collections.abc import Iterable

from ...core.document import Document, SiteContext
from ...core.page import PageType
from ...core.urls import path_segments
from ...language.lexicon import Lexicon
from ...language.money import find_money
from ...language.text import fold, match_key
from .names import page_name

_VERSION = re.compile(r"(?<=[/_-])(?:v\d+(?:[.-]\d+)*|20\d\d(?:-?\d\d){0,2})(?=/?$|\.\w{3,4}$)")
_MAX_NAME_WORDS = 7
_OPENING_BLOCKS = 8
_SAMPLE = 5000
_UNMISTAKABLE = ("terms", "privacy")
"""Kinds whose names have no everyday sense, as "return" and "delivery" have."""


def policy_kind(document: Document, lexicon: Lexicon) -> str | None:
    """None unless the page is a policy."""
    folders = path_segments(document.url)[:-1]
    topic = "policy" if _VERSION.search(document.url) else "policy.generic"
    filed = any(lexicon.pattern(topic).fullmatch(folder) for folder in folders)
    if document.type is not PageType.POLICY and not (filed and document.type is PageType.OTHER):
        return None
    names = [page_name(document.url), document.heading, *reversed(folders)]
    if match_key(document.heading) in match_key(document.title):  # else it may head only one clause
        names.insert(0, document.heading)
    short = (name for name in names if len(name.split()) <= _MAX_NAME_WORDS)
    for name in short:
        if kind := lexicon.label("policy.kind", name):
            is_plain = kind in _UNMISTAKABLE or _is_only_kind(name, lexicon)
            return kind if is_plain or _is_to_customers(document, lexicon) else None
    return "terms"


def _is_only_kind(name: str, lexicon: Lexicon) -> bool:
    """True of "Our returns policy", and not of "Return codes"."""
    rest = lexicon.pattern("name_filler").sub("", lexicon.pattern("policy").sub("", fold(name)))
    return not any(map(str.isalpha, rest))


def _is_to_customers(document: Document, lexicon: Lexicon) -> bool:
    text = " ".join(block.text for block in document.content())[:_SAMPLE]
    return (
        lexicon.mentions("company.us", text)
        or lexicon.mentions("limit.parties", text)
        or any(find_money(text))
    )


def is_archived(document: Document, context: SiteContext, lexicon: Lexicon) -> bool:
    if not policy_kind(document, lexicon):
        return False
    names = " ".join([*path_segments(document.url), document.heading])
    opening = " ".join(block.text[:300] for block in document.content()[:_OPENING_BLOCKS])
    return (
        document.url in context.superseded
        or lexicon.mentions("limit.archive", names)
        or lexicon.mentions("limit.archived", opening)
    )


def superseded(urls: Iterable[str]) -> frozenset[str]:
    """The URLs that differ from another only by an earlier version or date."""
    versions: dict[str, list[tuple[list[int], str]]] = {}
    for url in urls:
        if version := _VERSION.search(url):
            order = [int(number) for number in re.findall(r"\d+", version[0])]
            versions.setdefault(_VERSION.sub("", url), []).append((order, url))
    return frozenset(url for found in versions.values() for _, url in sorted(found)[:-1])
