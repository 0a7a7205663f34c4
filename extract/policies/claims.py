"""Policies as claims: their key points, their limits, and return terms in markup."""

from collections.abc import Iterator

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import BlockKind, Document
from ...language.lexicon import Lexicon
from ...language.text import match_key, sentences
from ..company.leftovers import is_leftover
from ..company.page import CompanyPage
from ..page.claim_writer import ClaimWriter
from ..page.policy_pages import is_archived, policy_kind
from ..page.view import PageView
from .figures import figures_in, masked
from .limits import LimitReader

MAX_KEY_POINTS = 6
_SHORTEST, _LONGEST = 20, 320


def key_points(
    document: Document, lexicon: Lexicon, language: str, place: str, kind: str
) -> Iterator[tuple[str, str]]:
    """Each sentence, with a name for it that a change of its figures leaves alone."""
    prose = (b for b in document.content() if b.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM))
    ranked: dict[str, tuple[int, str]] = {}
    for sentence in sorted({sentence for block in prose for sentence in sentences(block.text)}):
        if _SHORTEST <= len(sentence) <= _LONGEST and not sentence.endswith((":", "?")):
            figures = figures_in(sentence, lexicon, language, place)
            signs = (
                (4, bool(figures)),
                (3, lexicon.mentions("company.negative.refusal", sentence)),
                (2, lexicon.mentions(f"policy.kind.{kind}", sentence) and kind != "terms"),
                (1, lexicon.mentions("limit.cue", sentence)),
                (1, lexicon.mentions("limit.rule", sentence)),
                (-4, lexicon.mentions("limit.boilerplate", sentence)),
            )
            weight = sum(points for points, is_there in signs if is_there)
            if figures or sentence.endswith((".", "!", "。")):
                ranked[match_key(masked(sentence, figures))] = weight, sentence
    for name in sorted(ranked, key=lambda name: (-ranked[name][0], name))[:MAX_KEY_POINTS]:
        yield ranked[name][1], name


def policy_claims(view: PageView) -> Iterator[Claim]:
    document, context = view.document, view.context
    page = view.shared(CompanyPage)
    language, lexicon = page.language, page.lexicon
    if view.shared(is_leftover) or is_archived(document, context, lexicon):
        return
    own = policy_kind(document, lexicon) or ""

    def source(kind: str) -> ClaimWriter:
        """A policy's own page is believed before any other."""
        method = Method.LABELLED if kind == own else Method.PROSE
        return ClaimWriter(document.url, Subject(type=EntityType.POLICY, name=kind), method)

    if own:
        yield from source(own).says("name", document.heading)
        yield from source(own).says("kind", own, document.heading)
        for point, name in key_points(document, lexicon, language, context.place, own):
            yield from source(own).says("keyPoints", point, part=name)
    for found in LimitReader(page, own).terms():
        policy = source(found.policy).doubting(found.doubt)
        if found.policy != own:
            yield from policy.says("kind", found.policy, found.quote)
        yield from policy.says("limits", found.limit, found.quote, found.part, found.context)
