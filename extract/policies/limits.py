"""The numeric limits that a page states, each with its kind and condition."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...core.document import Block, BlockKind, Document, Region, SiteContext
from ...core.page import PageType
from ...core.values import Limit
from ...language.durations import Quantity
from ...language.lexicon import Lexicon
from ...language.locale_names import country_codes
from ...language.text import fold, sentences, shorten
from ..page.names import page_name, type_by_name
from ..reading.user_generated import is_user_generated
from .conditions import clause_of, condition_of
from .figures import figures_in, masked, may_hold_figures, without_asides
from .kinds import COMPARABLE, Setting, meaning_of

_MAX_FIGURES = 12
"""A sentence with more is a table of data."""
_LONGEST_QUOTE = 380
_LONGEST_LABEL = 50
_LONGEST_WORDING = 120
_LONGEST_CAPTION = 120
_NUMBERING = re.compile(r"^[§\d.)\s]+")
_OFFER_PAGES = (PageType.PRODUCT, PageType.SERVICE)
_OFFER_KINDS = ("duration", "delivery_time", "dispatch_time", "fee")
"""Kinds that, on an offer's page, may hold for that offer alone."""
_GENERAL_PAGES = (PageType.FAQ, PageType.CONTACT, PageType.PRICING)
_GENERAL_KINDS = ("response_time", "interest", "report_window", "payment_due")
"""Kinds that other pages repeat in passing, each time in other words."""


class Term(NamedTuple):
    policy: str
    limit: Limit
    quote: str
    which: str
    """What tells the limit from others of its kind. It never holds the value."""
    wording: str
    """Its clause, with the figures masked."""
    heading: str

    @property
    def part(self) -> str:
        return limit_part(self.limit.kind, self.which)


def limit_part(kind: str, which: str) -> str:
    """Equal for two statements of one limit, whatever values they give."""
    return f"{kind}: {which.casefold()}".removesuffix(": ")


class LimitReader:
    def __init__(
        self, document: Document, context: SiteContext, lexicon: Lexicon, language: str, policy: str
    ) -> None:
        self.document, self.country = document, context.country
        self.lexicon, self.language, self.policy = lexicon, language, policy

    def terms(self) -> list[Term]:
        if self.document.type is PageType.ARTICLE:
            return []
        blocks = (
            block
            for block in self.document.blocks
            if block.kind not in (BlockKind.CODE, BlockKind.QUESTION)
            and may_hold_figures(block.text, self.lexicon, self.language)
        )
        facts: dict[tuple[str, str], list[Term]] = defaultdict(list)
        for block in blocks:
            for term in self._in_block(block):
                facts[term.policy, term.part].append(term)
        return [term for same in facts.values() for term in _told_apart(same)]

    def _in_block(self, block: Block) -> Iterator[Term]:
        is_own = block.region is Region.MAIN and not block.template
        policy = self.policy if is_own else ""
        above = block.trail[-1] if block.trail and block.region is Region.MAIN else ""
        is_caption = len(above.split()) <= 4 and len(block.text) <= _LONGEST_CAPTION
        heading = above if policy or above.endswith("?") or is_caption else ""
        sets_terms = above.endswith("?") or self.document.type in (PageType.FAQ, PageType.PRICING)
        cues = (self.lexicon.mentions("limit.cue", text) for text in (heading, block.text))
        if not (policy or sets_terms or any(cues)) or is_user_generated(self.document, block):
            return
        setting = Setting(self.lexicon, policy, _NUMBERING.sub("", heading), sets_terms)
        heads = [cell for cell in block.rows[0] if cell] if block.rows else []
        for sentence in sentences(block.text):
            is_layout = not policy and bool(block.rows) and len(sentence) > _LONGEST_CAPTION
            if not sentence.endswith("?") and not is_layout:
                yield from self._in_sentence(sentence, setting, is_own, heads)

    def _in_sentence(
        self, sentence: str, setting: Setting, is_own: bool, heads: list[str]
    ) -> Iterator[Term]:
        figures = figures_in(sentence, self.lexicon, self.language, self.country)
        for figure in figures if len(figures) <= _MAX_FIGURES else ():
            column = _column_head(sentence, figure, heads)
            if not (meaning := meaning_of(sentence, figure, setting._replace(column=column))):
                continue
            start, end = clause_of(sentence, figure, figures, self.lexicon)
            condition = self._label(sentence, figure, figures) or condition_of(
                without_asides(sentence, figure)[start:end],
                (figure.start - start, figure.end - start),
                self.lexicon,
                places=country_codes(self.language) if meaning.policy == "shipping" else None,
            )
            if not setting.policy and not self._belongs(meaning.kind, sentence, condition, is_own):
                continue
            if is_own and self.document.type in _OFFER_PAGES and meaning.kind in _OFFER_KINDS:
                condition = condition or self.document.heading
            condition = shorten(condition, _LONGEST_WORDING)
            start = max(start, sentence.rfind(" ", 0, max(0, figure.start - 70)) + 1)
            wording = shorten(masked(sentence, figures, start, end).strip(" ."), _LONGEST_WORDING)
            value, unit, least = figure[:3]
            limit = Limit(kind=meaning.kind, value=value, unit=unit, min=least, condition=condition)
            which = condition if meaning.kind in COMPARABLE else wording
            policy = meaning.policy or setting.policy or "terms"
            yield Term(policy, limit, _quote(sentence, figure.end), which, wording, setting.heading)

    def _belongs(self, kind: str, sentence: str, condition: str, is_own: bool) -> bool:
        """Whether a limit outside any policy is one of the business's terms."""
        if kind == "discount":  # not a badge on one product, or this week's sale
            is_sale = self.lexicon.mentions("limit.promotion", sentence)
            is_sale = is_sale or (is_own and self.document.type is PageType.LISTING)
            is_passing = is_sale and not self.lexicon.mentions("limit.contract", sentence)
            is_passing = is_passing or (is_own and self.document.type is PageType.PRODUCT)
            return not is_passing and (len(sentence.split()) > 4 or bool(condition))
        named = type_by_name(page_name(self.document.url))  # any page may carry FAQ markup
        is_general = self.document.type is PageType.HOME or named in _GENERAL_PAGES
        return kind not in _GENERAL_KINDS or is_general or not is_own

    def _label(self, sentence: str, figure: Quantity, figures: tuple[Quantity, ...]) -> str:
        """What a table's row, or a line such as "Scotland: 3 days", begins with."""
        label, mark, _ = sentence[: figure.start].replace(" | ", ":").partition(":")
        if not mark or len(label) > _LONGEST_LABEL:
            return ""
        if figures[0].start < len(label):  # "Orders under £40: £3.50"
            is_tier = self.policy == "cancellation" or self.lexicon.mentions("limit.bound", label)
            return label.strip() if is_tier else ""
        rest = self.lexicon.pattern("limit.cue").sub("", fold(label))
        is_plain = rest == fold(label) and not self.lexicon.mentions("limit.charge", rest)
        is_condition = self.lexicon.pattern("limit.no_condition").match(rest) is None
        says_more = (is_plain and bool(self.policy)) or self.lexicon.mentions(
            "limit.qualifier", rest
        )
        return label.strip() if says_more and is_condition else ""


def _column_head(row: str, figure: Quantity, heads: list[str]) -> str:
    """Counted from the right, since a table's corner is often empty."""
    from_right = row.count(" | ", figure.end) + 1
    is_head = from_right <= len(heads) and not re.search(r"\d", heads[-from_right])
    return heads[-from_right] if is_head and " | " in row else ""


def _told_apart(terms: list[Term]) -> list[Term]:
    """A page seldom contradicts itself: its two values differ by their heading or wording."""
    values = sorted({(term.limit.unit, term.limit.value) for term in terms})
    if len(values) == 1:
        return terms
    by_heading = len({term.heading for term in terms}) >= len(values)
    by_wording = len({term.wording for term in terms}) >= len(values)
    apart = []
    ranks = {value: rank for rank, value in enumerate(values, 1)}
    for term in terms:
        rank = ranks[term.limit.unit, term.limit.value]
        mark = term.heading if by_heading else term.wording if by_wording else f"#{rank}"
        condition = term.limit.condition or (term.heading if by_heading else "")
        limit = term.limit.replace(condition=condition)
        apart.append(term._replace(limit=limit, which=f"{term.which} {mark}".strip()))
    return apart


def _quote(sentence: str, figure_end: int) -> str:
    """The sentence or, of a very long one, a stretch that holds the figure."""
    surplus = figure_end + 80 - _LONGEST_QUOTE
    is_long = len(sentence) > _LONGEST_QUOTE and surplus > 0
    return sentence[sentence.find(" ", surplus) + 1 :] if is_long else sentence
