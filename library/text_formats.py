"""HTML, Markdown and plain text as Documents."""

import re
from typing import cast

from lxml import etree
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from ..core.document import Block, BlockKind, Document
from ..core.errors import Unreadable
from ..core.page import Page
from ..extract.reading.parse import html_tree, parse_tree, utf8_html

_TOKEN_CLASS = re.compile(
    r"(?!ln)[a-z][a-z0-9]?|pre|sig-[\w -]+|default_value|hljs-(?!ln)[a-z_]+|token [a-z-]+"
)
"""Of Pygments, Sphinx, highlight.js and Prism. `ln` is a line number, which is left out later."""
_UNWRAPPED = "coloured-token"
_UNUSED_ATTRIBUTES = ("accesskey", "align", "valign", "width", "border", "summary", "target")
_MENUS = etree.XPath("//nav | //*[@role='navigation']")
_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:).*?\n---\n", re.DOTALL)
_FIELD = re.compile(r"^(title|author):(.*)", re.IGNORECASE | re.MULTILINE)


def read_html(page: Page) -> Document:
    """Read a file without its menus and the colouring of its code.

    In a manual those are half of the elements, and so half of the work.
    """
    root = html_tree(utf8_html(page))
    _drop_menus(root)
    etree.strip_attributes(root, *_UNUSED_ATTRIBUTES)
    for code in root.iter("pre", "code", "dt"):
        for token in code.iter("span", "em"):
            if token.keys() == ["class"] and _TOKEN_CLASS.fullmatch(token.get("class", "")):
                token.tag = _UNWRAPPED
    etree.strip_tags(root, _UNWRAPPED)
    return parse_tree(page, root)


def _drop_menus(root: HtmlElement) -> None:
    """A `nav` that is not mostly links stays: one that is never closed holds the whole page."""
    for menu in cast(list[HtmlElement], _MENUS(root)):
        linked = sum(map(_letters, menu.iter("a")))
        if 2 * linked > _letters(menu) and menu.getparent() is not None:
            menu.clear(keep_tail=True)


def _letters(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def html_document(url: str, html: str) -> Document:
    return read_html(Page(url, html.encode(), "text/html; charset=utf-8"))


def _decoded(page: Page) -> str:
    """With no charset named, a `meta` tag in a code sample would be taken for the file's own."""
    declared = page.content_type if "charset" in page.content_type else "text/plain; charset=utf-8"
    return "\n".join(map(str.rstrip, html_to_unicode(declared, page.body)[1].splitlines()))


def markdown_document(page: Page) -> Document:
    from markdown_it import MarkdownIt

    text = _decoded(page)
    front = _FRONT_MATTER.match(text)
    # Without raw HTML, because `List<String>` in a sentence would be lost as a tag.
    html = MarkdownIt(options_update={"html": False}).enable("table").render
    document = html_document(page.url, html(text[front.end() :] if front else text))
    if front:
        about = {name.lower(): value.strip(" \"'") for name, value in _FIELD.findall(front[0])}
        document.title, document.meta = about.get("title", ""), about
    return document


def text_document(page: Page) -> Document:
    text = _decoded(page)
    if "\0" in text:
        raise Unreadable("not text")
    paragraphs = filter(None, re.split(r"\n{2,}", text.strip("\n")))
    return Document(page.url, blocks=[Block(BlockKind.PARAGRAPH, own) for own in paragraphs])
