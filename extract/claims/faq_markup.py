"""Questions and answers, from schema.org."""

from collections.abc import Iterator

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import Document, SiteContext
from ..schema_org import top_items
from .source import Source


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    for item in top_items(document):
        question = item.text("name")
        for answer in item.items("acceptedAnswer")[:1]:
            if question and answer.text("text"):
                subject = Subject(type=EntityType.FAQ, name=question)
                page = Source(document.url, subject, Method.MARKUP)
                yield from page.says("question", question)
                yield from page.says("answer", answer.text("text"))
