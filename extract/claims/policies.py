"""Policies: the key points of their pages, and their limits wherever those are stated."""

from collections.abc import Iterator

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import Document, SiteContext
from ..policies.key_points import key_points
from ..policies.limits import LimitReader
from ..policies.pages import is_archived, policy_kind
from ..site_context import page_language, page_lexicon
from .source import Source


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    language = page_language(document, context)
    lexicon = page_lexicon(language, context)
    # A page that declares the site's language and is written in English is its theme's demo.
    declared = document.language.partition("-")[0]
    is_demo = language == "en" and declared == context.language != "en"
    if is_demo or is_archived(document, context, lexicon):
        return
    own = policy_kind(document, lexicon) or ""

    def source(kind: str) -> Source:
        """A policy's own page is believed before any other."""
        method = Method.LABELLED if kind == own else Method.PROSE
        return Source(document.url, Subject(type=EntityType.POLICY, name=kind), method)

    if own:
        yield from source(own).says("name", document.heading)
        yield from source(own).says("kind", own, document.heading)
        for point, name in key_points(document, lexicon, language, context.country, own):
            yield from source(own).says("keyPoints", point, part=name)
    for term in LimitReader(document, context, lexicon, language, own).terms():
        if term.policy != own:
            yield from source(term.policy).says("kind", term.policy, term.quote)
        yield from source(term.policy).says("limits", term.limit, term.quote, term.part)
