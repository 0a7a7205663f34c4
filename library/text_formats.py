"""HTML, Markdown and plain text as Documents."""

import re

from lxml import etree
from w3lib.encoding import html_to_unicode

from ..core.document import Block, BlockKind, Document
from ..core.errors import Unreadable
from ..core.page import Page
from ..extract.reading.parse import html_tree, parse_tree, utf8_html

_TOKEN_CLASS = re.compile(r"pre|(?!ln)[a-z][a-z0-9]?|hljs-(?!ln)[a-z_]+|token [a-z-]+")
"""Of Sphinx, Pygments, highlight.js and Prism. `ln` is a line number, which is left out later."""
_UNWRAPPED = "coloured-token"
_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:).*?\n---\n", re.DOTALL)
_FIELD = re.compile(r"^(title|author):(.*)", re.IGNORECASE | re.MULTILINE)


def read_html(page: Page) -> Document:
    """Without the spans that colour code, which are most of a manual's elements."""
    root = html_tree(utf8_html(page))
    for code in root.iter("pre", "code", "dt"):
        for span in code.iter("span"):
            if len(span.keys()) == 1 and _TOKEN_CLASS.fullmatch(span.get("class", "")):
                span.tag = _UNWRAPPED
    etree.strip_tags(root, _UNWRAPPED)
    return parse_tree(page, root)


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
