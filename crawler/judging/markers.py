"""What a page's tags and headers tell a crawler, apart from its text."""

import re
from dataclasses import dataclass, field

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode

from ...core.errors import Unreadable
from ...core.page import Page
from ...core.product import NAME
from ...extract.reading.links import base_url, resolve
from ...extract.reading.pdf import is_pdf
from .bulk import require_modest

_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_PROMPT_SECONDS, _STUB_TEXT = 10, 500
_DIRECTIVES_WITH_VALUES = re.compile(r"max-[a-z-]+|unavailable_after")
_HEADER_LINK = re.compile(r'<([^<>]*)>[^<]{0,200}?rel="?canonical', re.IGNORECASE)
_MOUNTS = etree.XPath(
    "//*[self::app-root or @id='root' or @id='app' or @id='__next' or @id='__nuxt'"
    " or @id='___gatsby' or @id='svelte' or @id='q-app' or @data-reactroot or @ng-view or @ui-view]"
)
_UNCOMPILED = etree.XPath("boolean(//*[@ng-app or @v-cloak][contains(., '{{')])")
_SCRIPTS = etree.XPath(
    "boolean(//script[not(@type) or @type='module' or contains(@type, 'javascript')])"
)
_PLACEHOLDER_TEXT = 40


@dataclass
class Markers:
    robots: set[str] = field(default_factory=set)
    """The directives that are addressed to this crawler, such as "noindex"."""
    refresh: str = ""
    canonical: str = ""
    """From a `Link` header."""
    translations: dict[str, str] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)
    """Frames, and the next page of a list."""
    offers_markdown: bool = False
    is_html: bool = False
    has_scripts: bool = False
    has_empty_mount: bool = False
    """It has the element that a framework fills, with nothing in it yet."""
    images: int = 0


def read_markers(page: Page) -> Markers:
    """Raises Unreadable for a page past the limits."""
    link_header = page.headers.get("link", "")
    canonical = _HEADER_LINK.search(link_header)
    markers = Markers(
        robots=_header_directives(page.headers.get("x-robots-tag", "")),
        canonical=resolve(page.url, canonical[1]) if canonical else "",
        offers_markdown="text/markdown" in link_header,
    )
    root = _tree(page)
    if root is None:
        markers.refresh = _refresh(page.url, page.url, [page.headers.get("refresh", "")], 0)
        return markers
    markers.is_html, markers.has_scripts = True, bool(_SCRIPTS(root))
    etree.strip_elements(root, "script", "style", "noscript", "template", with_tail=False)
    base = base_url(root, page.url)
    refreshes = [page.headers.get("refresh", "")]
    for meta in root.iter("meta"):
        if meta.get("name", "").strip().lower() in ("robots", NAME.lower()):
            markers.robots |= _directives(meta.get("content", ""))
        elif meta.get("http-equiv", "").strip().lower() == "refresh":
            refreshes.append(meta.get("content", ""))
    if any(refreshes):
        markers.refresh = _refresh(page.url, base, refreshes, _text_length(root))
    _read_links(root, base, markers)
    mounts: list[HtmlElement] = _MOUNTS(root)  # pyright: ignore[reportAssignmentType]
    is_empty = any(_text_length(mount) < _PLACEHOLDER_TEXT for mount in mounts[:5])
    markers.has_empty_mount = is_empty or bool(_UNCOMPILED(root))
    markers.images = sum(1 for _ in root.iter("img"))
    return markers


def _tree(page: Page) -> HtmlElement | None:
    if "html" not in (page.content_type.partition(";")[0].strip().lower() or "html") or is_pdf(
        page
    ):
        return None
    try:
        html = html_to_unicode(page.content_type, page.body)[1].encode(errors="replace")
        require_modest(html)
        return etree.fromstring(html, HTMLParser(encoding="utf-8", remove_comments=True))
    except (etree.LxmlError, ValueError, LookupError):  # such as a charset that is none
        raise Unreadable("not readable as HTML") from None


def _text_length(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _read_links(root: HtmlElement, base: str, markers: Markers) -> None:
    for link in root.iter("link"):
        relations, href = link.get("rel", "").lower().split(), link.get("href", "")
        language = link.get("hreflang", "").lower()
        if "next" in relations:
            markers.links.append(resolve(base, href))
        elif "alternate" in relations and language not in ("", "x-default"):
            markers.translations[language] = resolve(base, href)
        elif "alternate" in relations and link.get("type") == "text/markdown":
            markers.offers_markdown = True
    markers.links += [resolve(base, f.get("src", "")) for f in root.iter("frame", "iframe")]


def _refresh(url: str, base: str, values: list[str], text_length: int) -> str:
    """A page that is meant to be read before it moves on is no redirect."""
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
    """`googlebot: noindex` is addressed to another crawler, up to the next name."""
    found: set[str] = set()
    for line in lines.lower().splitlines():
        is_ours = True
        for part in line.split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and not _DIRECTIVES_WITH_VALUES.fullmatch(name):
                is_ours, part = name in (NAME.lower(), "*", "robots"), rest
            if is_ours:
                found |= _directives(part)
    return found
