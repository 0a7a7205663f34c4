"""The main content of a page that has no site around it to show a template."""

import trafilatura

from ...core.document import BlockKind, Document, Region
from ...core.page import Page, PageType
from ...language.text import essence
from .parse import html_tree


def mark_boilerplate(document: Document, page: Page) -> None:
    """Trafilatura is sure of articles, but drops the prices and lists of other pages."""
    article = ""
    if document.type is PageType.ARTICLE and document.nodes:
        article = essence(trafilatura.extract(html_tree(page), include_comments=False) or "")
    for block in document.blocks:
        is_title = block.kind is BlockKind.HEADING and block.level == 1
        outside_article = bool(article) and essence(block.text) not in article
        block.template = not is_title and (block.region is not Region.MAIN or outside_article)
