"""What a page's tags and headers tell a crawler, apart from its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast
from urllib.parse import unquote

from lxml import etree
from lxml.html import HtmlElement

from ...core.page import Page
from ...core.product import NAME
from ...extract.reading.links import base_url, resolve
from ...extract.reading.parse import html_tree, is_html, utf8_html
from ...language.text import printable
from .size_limits import require_size_limits

_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_PROMPT_SECONDS, _STUB_TEXT = 10, 500
_CRAWLER_NAME = re.compile(r"(?!max-|unavailable_after)[a-z*][\w.-]*")
"""Neither a directive that takes a value, nor a piece of a date such as "25-jun-66 15"."""
_HASH_ROUTE = re.compile(r"(?:\.?/)?(?:index\.html?)?(#!?/\w[^\s]{0,200}|#![a-z][^\s]{0,200})")
_VIEWED_PDF = re.compile(r"[?&](?:file|url|src)=([^&#]+\.pdf)(?:[&#]|$)", re.IGNORECASE)
_HEADER_LINK = re.compile(r'<([^<>]*)>[^<]{0,200}?rel="?canonical', re.IGNORECASE)
_INERT_TAGS = ("script", "style", "noscript", "template")
_SHOWN_TEXT = etree.XPath(f".//text()[not({' or '.join(f'ancestor::{t}' for t in _INERT_TAGS)})]")


@dataclass
class Markers:
    robots: set[str] = field(default_factory=set)
    """The directives that are addressed to this crawler, such as "noindex"."""
    refresh: str = ""
    canonical: str = ""
    """From a `Link` header."""
    translations: dict[str, str] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)
    """Frames, embedded files, the next page of a list, and `#/` routes with their fragment."""
    offers_markdown: bool = False


def tree_within_limits(page: Page) -> HtmlElement | None:
    """The page's element tree, or None if it is not HTML. Raises Unreadable past a limit."""
    if not is_html(page):
        return None
    html = utf8_html(page)
    require_size_limits(html)
    return html_tree(html)


def read_markers(page: Page, root: HtmlElement | None) -> Markers:
    link_header = page.headers.get("link", "")
    canonical = _HEADER_LINK.search(link_header)
    markers = Markers(
        robots=_header_directives(page.headers.get("x-robots-tag", "")),
        canonical=resolve(page.url, canonical[1]) if canonical else "",
        offers_markdown="text/markdown" in link_header,
    )
    if root is None:
        markers.refresh = _refresh(page.url, page.url, [page.headers.get("refresh", "")], 0)
        return markers
    base = base_url(root, page.url)
    refreshes = [page.headers.get("refresh", "")]
    for meta in _in_force(root, "meta"):
        if meta.get("name", "").strip().lower() in ("robots", NAME.lower()):
            markers.robots |= _directives(meta.get("content", ""))
        elif meta.get("http-equiv", "").strip().lower() == "refresh":
            refreshes.append(meta.get("content", ""))
    if any(refreshes):
        markers.refresh = _refresh(page.url, base, refreshes, shown_text_length(root))
    _read_links(root, base, markers)
    return markers


def shown_text_length(element: HtmlElement) -> int:
    return len("".join("".join(cast(list[str], _SHOWN_TEXT(element))).split()))


def _in_force(root: HtmlElement, *tags: str) -> Iterator[HtmlElement]:
    return (e for e in root.iter(*tags) if next(e.iterancestors(*_INERT_TAGS), None) is None)


def _read_links(root: HtmlElement, base: str, markers: Markers) -> None:
    for link in _in_force(root, "link"):
        relations, href = link.get("rel", "").lower().split(), link.get("href", "")
        language = link.get("hreflang", "").lower()
        if "next" in relations:
            markers.links.append(resolve(base, href))
        elif "alternate" in relations and language not in ("", "x-default"):
            markers.translations[language] = resolve(base, href)
        elif "alternate" in relations and link.get("type") == "text/markdown":
            markers.offers_markdown = True
    markers.links += _embedded_urls(root, base)
    routes = (
        _HASH_ROUTE.fullmatch(href) for a in root.iter("a") if "#" in (href := a.get("href", ""))
    )
    markers.links += dict.fromkeys(resolve(base, r[0]) + printable(r[1]) for r in routes if r)


def _embedded_urls(root: HtmlElement, base: str) -> list[str]:
    """What frames and `embed` and `object` elements show. A PDF viewer stands for its file."""
    urls: list[str] = []
    for element in _in_force(root, "frame", "iframe", "embed", "object"):
        source = element.get("data-src") or element.get("src") or element.get("data")
        if url := resolve(base, source) if source else "":
            viewed = _VIEWED_PDF.search(url)
            urls.append(resolve(url, unquote(viewed[1])) if viewed else url)
    return urls


def _refresh(url: str, base: str, values: list[str], text_length: int) -> str:
    """The target of a refresh that acts as a redirect: at once, or soon on a near-empty page."""
    for match in filter(None, map(_REFRESH.match, values)):
        seconds, target = int(match[1]), resolve(base, match[2])
        is_stub = seconds == 0 or (seconds <= _PROMPT_SECONDS and text_length < _STUB_TEXT)
        if is_stub and target != url and target.startswith("http"):
            return target
    return ""


def _directives(text: str) -> set[str]:
    words = set(re.split(r"[\s,;]+", re.sub(r":\s+", ":", text.lower())))
    return words | {"noindex", "nofollow"} if "none" in words else words


def _header_directives(lines: str) -> set[str]:
    """The `X-Robots-Tag` directives for this crawler. `googlebot: noindex` is not among them."""
    found: set[str] = set()
    for line in lines.lower().splitlines():
        is_ours = True
        for part in line.split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and _CRAWLER_NAME.fullmatch(name):
                is_ours, part = name in (NAME.lower(), "*", "robots"), rest
            if is_ours:
                found |= _directives(part)
    return found
