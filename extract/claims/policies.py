"""A policy page's key points and time limits."""

from collections.abc import Iterator

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import BlockKind, Document, SiteContext
from ...core.page import PageType
from ...core.values import Limit
from ...language.durations import find_durations
from ...language.lexicon import lexicon_for
from ...language.money import find_money
from ...language.text import essence, sentences
from ..page_names import page_name
from .source import Source

MAX_KEY_POINTS = 6


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    lexicon = lexicon_for(context.language)
    names = (document.heading, page_name(document.url))
    kind = next(filter(None, (lexicon.label("policy.kind", name) for name in names)), None)
    if document.type is not PageType.POLICY or not kind:
        return
    page = Source(document.url, Subject(type=EntityType.POLICY, name=kind), Method.PROSE)
    yield from page.says("name", document.heading)
    yield from page.says("kind", kind, document.heading)
    prose = (b for b in document.content() if b.kind is not BlockKind.HEADING)
    said = [sentence for block in prose for sentence in sentences(block.text)]
    with_figures = []
    for sentence in said:
        durations = list(find_durations(sentence, lexicon))
        if durations or any(find_money(sentence, context.country)):
            with_figures.append(sentence)
        for found in durations:
            limit = Limit(kind="window", value=found.value, unit=found.unit, min=found.min)
            yield from page.says("limits", limit, sentence, part=str(limit))
    for point in (with_figures or said[:2])[:MAX_KEY_POINTS]:
        yield from page.says("keyPoints", point, part=essence(point))
