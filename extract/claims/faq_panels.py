"""Questions and answers, from folded panels and headings."""

from collections.abc import Iterator
from itertools import groupby

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import BlockKind, Document, SiteContext
from ...core.page import PageType
from .source import Source


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    asking = {BlockKind.QUESTION}
    if document.type is PageType.FAQ:  # elsewhere a heading's question is often rhetorical
        asking.add(BlockKind.HEADING)
    questions = {b.text for b in document.blocks if b.kind in asking and b.text[-1] in "?？؟"}
    for trail, blocks in groupby(document.blocks, lambda block: block.trail):
        if trail and trail[-1] in questions:
            answer = [block.text for block in blocks]
            subject = Subject(type=EntityType.FAQ, name=trail[-1])
            page = Source(document.url, subject, Method.LABELLED)
            yield from page.says("question", trail[-1])
            yield from page.says("answer", " ".join(answer), answer[0])
