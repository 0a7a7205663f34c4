"""The product that a product page shows: its heading, and the price beneath it."""

from collections.abc import Iterator

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import BlockKind, Document, SiteContext
from ...core.page import PageType
from ...language.money import find_money
from .source import Source

_MAX_EXTRA_LENGTH = 10
"""A block with more than this beside its amounts is a sentence, not a price tag."""


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    if document.type is not PageType.PRODUCT:
        return
    name, url = document.heading, document.canonical or document.url
    subject = Subject(type=EntityType.PRODUCT, name=name, url=url, sole=True)
    page = Source(document.url, subject, Method.LABELLED)
    for block in document.content():
        if block.kind is BlockKind.PARAGRAPH and block.trail[-1:] == (name,):
            amounts = list(find_money(block.text, context.country))
            extra = len(block.text) - sum(found.end - found.start for found in amounts)
            if amounts and extra <= _MAX_EXTRA_LENGTH:
                yield from page.says("name", name)
                for found in amounts:
                    field = "listPrice" if document.is_struck(block, found.start) else "price"
                    yield from page.says(field, found.money, block.text)
                return
