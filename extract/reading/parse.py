"""The one parse of a page."""

from itertools import dropwhile

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode

from ...core.document import Document
from ...core.errors import Unreadable
from ...core.page import Page
from ...language.text import squash
from .blocks import read_blocks
from .links import base_url, read_links, resolve
from .markup import count_malformed_markup, read_markup, read_scripts
from .pdf import is_pdf, parse_pdf
from .placeholders import unmask_addresses, write_out_formulas

_HTML_TYPES = ("text/html", "application/xhtml+xml", "")
_HEAD_TAGS = ("base", "link", "meta", "noscript", "script", "style", "template", "title")
_PLAIN_ELEMENTS = etree.ElementDefaultClassLookup(element=HtmlElement)
"""The parser's own lookup calls Python for every element, to give forms a class of their own."""


def parse(page: Page) -> Document:
    if is_pdf(page):
        return parse_pdf(page)
    if not is_html(page):
        raise Unreadable(f"not a page ({page.media_type})")
    return parse_tree(page, html_tree(utf8_html(page)))


def is_html(page: Page) -> bool:
    return page.media_type in _HTML_TYPES and not is_pdf(page)


def parse_tree(page: Page, root: HtmlElement) -> Document:
    base = base_url(root, page.url)
    write_out_formulas(root)
    if b"cfemail" in page.body or b"email-protection" in page.body:
        unmask_addresses(root)
    blocks, nodes, controls = read_blocks(root, base, {s.url: s.text for s in page.stylesheets})
    canonical = (e.get("href", "") for e in root.iter("link") if _is_canonical(e))
    return Document(
        url=page.url,
        group=page.group,
        title=_title(root),
        language=squash(root.get("lang", "")).lower().replace("_", "-"),
        canonical=next((resolve(base, href) for href in canonical), ""),
        meta=_meta(root),
        markup=read_markup(root, base),
        links=read_links(root, base),
        blocks=blocks,
        nodes=nodes,
        scripts=read_scripts(root),
        controls=controls,
        malformed_markup=count_malformed_markup(root),
    )


def utf8_html(page: Page) -> bytes:
    try:
        return html_to_unicode(page.content_type, page.body)[1].encode(errors="replace")
    except (ValueError, LookupError):  # a charset such as "hex", which makes no text
        raise Unreadable("not readable as HTML") from None


def html_tree(html: bytes) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    parser.set_element_class_lookup(_PLAIN_ELEMENTS)
    root = etree.fromstring(html, parser)
    if root is None:
        raise Unreadable("empty page")
    # The parser stops at its limits and returns what it has, which would pass for the whole page.
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise Unreadable("elements are nested too deeply, or one is too large")
    # Browsers show what follows </html>; the parser makes further roots of it.
    root.extend(list(root.itersiblings()))
    _end_head_as_browsers_do(root)
    return root


def _end_head_as_browsers_do(root: HtmlElement) -> None:
    """Moves content out of `head`. Without a `body` tag, the parser leaves HTML5 tags there."""
    head = root.find("head")
    content = [] if head is None else list(dropwhile(lambda e: e.tag in _HEAD_TAGS, head))
    if content:
        body = root.find("body")
        if body is None:
            body = etree.SubElement(root, "body")
        content[-1].tail, body.text = (content[-1].tail or "") + (body.text or ""), None
        body[:0] = content


def _title(root: HtmlElement) -> str:
    """The page's title, wherever it stands, but not that of an SVG drawing."""
    own = (e for e in root.iter("title") if next(e.iterancestors("svg"), None) is None)
    return next((squash(title.text or "") for title in own), "")


def _is_canonical(link: HtmlElement) -> bool:
    return link.get("rel", "").strip().lower() == "canonical"


def _meta(root: HtmlElement) -> dict[str, str]:
    found: dict[str, str] = {}
    for element in root.iter("meta"):
        name = element.get("property") or element.get("name")
        if name and (content := squash(element.get("content", ""))):
            found.setdefault(name.strip().lower(), content)
    return found
