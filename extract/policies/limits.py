"""The numeric limits that a page states, each with its kind and condition."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...core.document import Block, BlockKind, Document, Region, SiteContext
from ...core.page import PageType
from ...core.values import Limit
from ...language.lexicon import Lexicon
from ...language.text import fold, sentences, shorten
from .conditions import clause_of, condition_of
from .figures import figures_in, masked
from .kinds import COMPARABLE, OTHER, Setting, meaning_of

_LONGEST_QUOTE = 380
_LONGEST_LABEL = 50
_LONGEST_WORDING = 120
_OFFER_PAGES = (PageType.PRODUCT, PageType.SERVICE)
_OFFER_KINDS = ("duration", "delivery_time", "dispatch_time")
"""Kinds that, on an offer's page, may hold for that offer alone."""


class Term(NamedTuple):
    policy: str
    limit: Limit
    quote: str
    wording: str
    """Its clause, with the figures masked."""

    @property
    def part(self) -> str:
        """What tells the limit from its policy's others. It never holds the value."""
        is_comparable = self.limit.kind in COMPARABLE
        which = self.limit.condition if is_comparable else self.wording
        return f"{self.limit.kind}: {which.casefold()}".removesuffix(": ")


class LimitReader:
    def __init__(
        self, document: Document, context: SiteContext, lexicon: Lexicon, language: str, policy: str
    ) -> None:
        self.document, self.country = document, context.country
        self.lexicon, self.language, self.policy = lexicon, language, policy

    def terms(self) -> list[Term]:
        terms = [term for block in self._blocks() for term in self._in_block(block)]
        values: dict[tuple[str, str], set[object]] = defaultdict(set)
        for term in terms:
            values[term.policy, term.part].add((term.limit.value, term.limit.unit))
        # A page seldom contradicts itself: its two values differ in something, which their
        # wording says.
        return [
            term._replace(limit=term.limit.replace(condition=term.wording))
            if len(values[term.policy, term.part]) > 1
            else term
            for term in terms
        ]

    def _blocks(self) -> Iterator[Block]:
        is_commentary = self.document.type is PageType.ARTICLE
        for block in self.document.blocks:
            if block.kind in (BlockKind.CODE, BlockKind.QUESTION):
                continue
            if block.region is Region.HEADER or block.template:
                if self.document.type is not PageType.ARTICLE:
                    yield block
            elif not is_commentary and block.region is not Region.NAVIGATION:
                yield block

    def _in_block(self, block: Block) -> Iterator[Term]:
        is_own = block.region is Region.MAIN and not block.template
        policy = self.policy if is_own else ""
        heading = block.trail[-1] if block.trail and is_own else ""
        is_answer = heading.endswith("?") or self.document.type is PageType.FAQ
        said = sentences(block.text)
        for sentence in said:
            if (
                sentence.endswith("?")
                or (not self.lexicon.mentions("limit.cue", sentence)
                and not (
                    policy
                    or is_answer
                    or (self.lexicon.mentions("limit.cue", heading)
                    and len(block.text) < 200)
                ))
            ):
                continue
            setting = Setting(
                self.lexicon,
                policy,
                heading if policy or is_answer or len(block.text) < 200 else "",
            )
            for term in self._in_sentence(sentence, setting):
                is_for_offer = is_own and self.document.type in _OFFER_PAGES
                if is_for_offer and term.limit.kind in _OFFER_KINDS and not term.limit.condition:
                    yield term._replace(limit=term.limit.replace(condition=self.document.heading))
                else:
                    yield term

    def _in_sentence(self, sentence: str, setting: Setting) -> Iterator[Term]:
        figures = figures_in(sentence, self.lexicon, self.language, self.country)
        for figure in figures:
            if not (meaning := meaning_of(sentence, figure, setting)):
                continue
            start, end = clause_of(sentence, figure, figures, self.lexicon)
            condition = self._label(sentence[: figures[0].start]) or condition_of(
                sentence[start:end], figure.start - start, figure.end - start, self.lexicon
            )
            if meaning is OTHER:
                condition = condition or setting.heading
            limit = Limit(
                kind=meaning.kind,
                value=figure.value,
                unit=figure.unit,
                min=figure.min,
                condition=shorten(condition, _LONGEST_WORDING),
            )
            start = max(start, sentence.rfind(" ", 0, max(0, figure.start - 70)) + 1)
            wording = shorten(masked(sentence, figures, start, end).strip(" ."), _LONGEST_WORDING)
            policy = meaning.policy or setting.policy or "terms"
            yield Term(policy, limit, _quote(sentence, figure.end), wording)

    def _label(self, opening: str) -> str:
        """What a table's row, or a line such as "Scotland: 3 days", begins with."""
        label, mark, _ = opening.replace(" | ", ":").partition(":")
        rest = self.lexicon.pattern("limit.cue").sub("", fold(label))
        says_more = rest == fold(label) or self.lexicon.mentions("limit.qualifier", rest)
        return label.strip() if mark and says_more and len(label) <= _LONGEST_LABEL else ""


def _quote(sentence: str, figure_end: int) -> str:
    """The sentence or, of a very long one, a stretch that holds the figure."""
    surplus = figure_end + 80 - _LONGEST_QUOTE
    is_long = len(sentence) > _LONGEST_QUOTE and surplus > 0
    return sentence[sentence.find(" ", surplus) + 1 :] if is_long else sentence
