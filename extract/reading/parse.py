"""The one parse of a page."""

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode

from ...core.document import Document
from ...core.errors import Unreadable
from ...core.page import Page
from ...language.text import squash
from .blocks import read_blocks
from .links import base_url, read_links, resolve
from .markup import read_markup
from .pdf import is_pdf, parse_pdf
from .scripts import count_malformed_markup, read_scripts

HTML_TYPES = ("text/html", "application/xhtml+xml")


def parse(page: Page) -> Document:
    if is_pdf(page):
        return parse_pdf(page)
    media_type = page.content_type.partition(";")[0].strip().lower()
    if media_type and media_type not in HTML_TYPES:
        raise Unreadable(f"not a page ({media_type})")
    root = html_tree(page)
    base = base_url(root, page.url)
    blocks, nodes, controls = read_blocks(root, base)
    canonical = (e.get("href", "") for e in root.iter("link") if _is_canonical(e))
    return Document(
        url=page.url,
        group=page.group,
        title=_title(root),
        language=root.get("lang", "").strip().lower().replace("_", "-"),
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


def html_tree(page: Page) -> HtmlElement:
    _, text = html_to_unicode(page.content_type, page.body)
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(), parser)
    if root is None:
        raise Unreadable("empty page")
    # The parser stops at its limits and returns what it has, which would pass for the whole page.
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise Unreadable("elements are nested too deeply, or one is too large")
    # Browsers show what follows </html>; the parser makes further roots of it.
    root.extend(list(root.itersiblings()))
    return root


def _title(root: HtmlElement) -> str:
    """A stray element can end `head` early, and a drawing has a title of its own."""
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
