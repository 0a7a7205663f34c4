"""Which of a page's questions are FAQs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...core.document import Block, BlockKind, Document, Region
from ...language.detection import language_by_common_words
from ...language.lexicon import Lexicon
from ..reading.outline import Extents
from .questions import FaqQuestion, Form, begins_with, may_have_faqs, questions_of, without_number

MAX_ANSWER_LENGTH = 2500
MAX_ANSWER_BLOCKS = 100
_ORNAMENT = re.compile(r"[QA][.:]?|0\d\.?|\d\d?\.")
_CONTROLS = ("button", "label", "option", "legend")
MAX_PROMPT_REPLY_LENGTH = 240
_ONE_WORD = re.compile(r"[!-~]+")
MIN_RUN = 3
"""So many questions in a row are an FAQ, though nothing calls them one."""


class Answers:
    def __init__(
        self,
        document: Document,
        lexicon: Lexicon,
        chosen: list[FaqQuestion],
        found: list[FaqQuestion],
    ) -> None:
        self._document, self._blocks, self._lexicon = document, document.blocks, lexicon
        self._extents = Extents(document.blocks, document.nodes)
        self._chosen = sorted(chosen, key=lambda question: (question.block, question.start))
        self._labels = {q.block: q.series for q in found if q.form is Form.LABEL}
        self._ids: dict[str, list[int]] = defaultdict(list)
        for number, node in enumerate(document.nodes):
            if "id" in node.attributes:
                self._ids[node.attributes["id"]].append(number)

    def answered(self) -> list[tuple[FaqQuestion, list[str]]]:
        kept = self._outermost()
        pairs = [
            (question, self._answer(question, following))
            for question, following in zip(kept, [*kept[1:], None], strict=False)
        ]
        # In a table of contents only the last question has anything after it.
        balance: dict[object, int] = defaultdict(int)
        for question, answer in pairs:
            balance[question.series] += 1 if answer else -1
        return [(q, answer) for q, answer in pairs if answer and balance[q.series] >= 0]

    def _outermost(self) -> list[FaqQuestion]:
        """The chosen questions, less those that an answer asks in passing."""
        kept: list[FaqQuestion] = []
        for question in self._chosen:
            outer = kept[-1] if kept else None
            is_aside = (
                outer
                and outer.asks
                and question.form in (Form.PLAIN, Form.BOLD)
                and outer.form.value < question.form.value
                and question.block < self._end(outer)
                and (question.form is Form.PLAIN or outer.form is Form.LABEL)
            )
            if not is_aside:
                kept.append(question)
        return kept

    def _answer(self, question: FaqQuestion, following: FaqQuestion | None) -> list[str]:
        start, end = self._panel(question) or (question.block, self._end(question))
        runs: list[str] = []
        length = 0
        for number in range(start, end):
            block = self._blocks[number]
            is_last = bool(following and following.block == number)
            first = question.end if number == question.block else 0
            text = block.text[first : following.start if following and is_last else None]
            text = text.strip().removeprefix("| ")  # the next cell of a table
            if runs and length + len(text) > MAX_ANSWER_LENGTH:
                break
            if any(map(str.isalnum, text)) and not self._is_control(block, text):
                runs.append(text)
                length += len(text)
            if is_last:
                break
        return runs if any(map(str.isalpha, "".join(runs))) else []

    def _panel(self, question: FaqQuestion) -> tuple[int, int] | None:
        """The blocks of the element that the question's button names."""
        for number in self._document.ancestors(self._blocks[question.block].node):
            name = self._document.nodes[number].attributes.get("aria-controls", "")
            panels = self._ids.get(name, []) if name else []
            if len(panels) == 1:  # copied markup gives many panels one id
                start, end = self._extents.starts[panels[0]], self._extents.ends[panels[0]]
                return (start, end) if question.block < start < end else None
        return None

    def _end(self, question: FaqQuestion) -> int:
        """Where the answer ends at the latest: with its element, or at a heading or a label."""
        blocks, own = self._blocks, self._blocks[question.block]
        first = question.block + (question.end >= len(own.text))
        while first < len(blocks) - 1 and not any(map(str.isalpha, blocks[first].text)):
            first += 1  # the plus sign on a button
        holder = self._extents.around(question.block, first)
        end = self._extents.ends[holder] if holder >= 0 else len(blocks)
        end = min(end, question.block + MAX_ANSWER_BLOCKS)
        is_boxed = holder >= 0 and self._extents.starts[holder] >= question.block - 1
        level = own.level if own.kind is BlockKind.HEADING else 6
        for number in range(question.block + 1, end):
            block = blocks[number]
            is_heading = block.kind is BlockKind.HEADING and block.level <= level
            in_panel = question.form is Form.LABEL and is_boxed
            if (
                block.region not in (own.region, Region.MAIN)
                or self._labels.get(number) == question.series
                or (is_heading and not in_panel)
            ):
                return number
        return end

    def _is_control(self, block: Block, text: str) -> bool:
        """Whether the text is a button, or the "Q", "A" or number beside an entry."""
        tag = self._document.nodes[block.node].tag if block.node >= 0 else ""
        is_ornament = _ORNAMENT.fullmatch(text) or self._lexicon.consists_of("faq.controls", text)
        return tag in _CONTROLS or bool(is_ornament)


class Pair(NamedTuple):
    question: str
    answer: list[str]
    """Unbroken runs of the page's text."""
    trail: tuple[str, ...]


def pairs_of(document: Document, lexicon: Lexicon, is_faq_page: bool) -> Iterator[Pair]:
    if not is_faq_page and not may_have_faqs(document, lexicon):
        return
    found = list(questions_of(document, lexicon, is_faq_page))
    if not any(question.asks or question.in_faq for question in found):
        return
    series: dict[tuple[object, bool], list[FaqQuestion]] = defaultdict(list)
    for question in found:
        series[question.series, question.in_faq].append(question)
    chosen = [q for alike in series.values() for q in _chosen(alike, document, lexicon)]
    run_in = [q for q in chosen if q.form is Form.RUN_IN]
    if 2 * len(run_in) <= len(chosen):  # these only open the answers to the others
        chosen = [q for q in chosen if q.form is not Form.RUN_IN]
    answers = Answers(document, lexicon, chosen, found)
    for question, answer in answers.answered():
        is_placeholder = "lorem ipsum" in answer[0].lower()
        if not is_placeholder and not _is_prompt(question, answer, lexicon):
            yield Pair(question.text, answer, document.blocks[question.block].trail)


def _chosen(alike: list[FaqQuestion], document: Document, lexicon: Lexicon) -> list[FaqQuestion]:
    """Those of a series that read as an FAQ's questions."""
    first = alike[0]
    worded = [q for q in alike if q.asks or begins_with(lexicon, "faq.openings", q.text)]
    asking = [q for q in alike if q.asks]
    is_set_off = first.form is Form.LABEL or (first.form is Form.HEADING and first.in_faq)
    if is_set_off and 2 * len(asking) >= len(alike) > 2:
        return [q for q in alike if q.asks or _is_about_a_case(q, asking[-1], lexicon)]
    if first.form is Form.LABEL:
        return worded if first.in_faq else [q for q in asking if not _ONE_WORD.fullmatch(q.text)]
    is_plain = first.form in (Form.PLAIN, Form.RUN_IN)
    if first.in_faq and len(worded) > 1:
        numbered = [q for q in alike if without_number(q.text) != q.text]
        return numbered if set(worded) <= set(numbered) else worded
    if first.in_faq:
        return [] if is_plain else asking
    if document.blocks[first.block].region is not Region.MAIN:
        return []
    if is_plain and not all(_is_set_apart(question, document, lexicon) for question in alike):
        return []
    runs = (list(run) for asks, run in groupby(alike, lambda q: q.asks) if asks)
    return [q for run in runs if _is_run(run, document, lexicon) for q in run]


def _is_set_apart(question: FaqQuestion, document: Document, lexicon: Lexicon) -> bool:
    """Whether a plain question has an element of its own kind, and unlike its answer's."""
    own, *after = document.blocks[question.block : question.block + 2]
    is_unlike = bool(after) and after[0].fingerprint >> 32 != own.fingerprint >> 32
    is_whole = question.end - question.start == len(own.text)
    return is_whole and is_unlike and begins_with(lexicon, "faq.openings", question.text)


def _is_about_a_case(label: FaqQuestion, last_asked: FaqQuestion, lexicon: Lexicon) -> bool:
    """Such as "My parcel is late", among questions."""
    is_sentence = label.text.count(" ") > 1 and label.block < last_asked.block
    return is_sentence or begins_with(lexicon, "faq.openings", label.text)


def _is_run(run: list[FaqQuestion], document: Document, lexicon: Lexicon) -> bool:
    """Whether questions in a row have brief answers, unlike an article's chapters."""
    between = document.blocks[run[0].block : run[-1].block]
    is_brief = sum(len(block.text) for block in between) <= MAX_ANSWER_LENGTH / 2 * (len(run) - 1)
    asked = sum(not begins_with(lexicon, "faq.prompts", q.text) for q in run)
    return is_brief and asked >= MIN_RUN and not _are_fragments(run, between, lexicon)


def _are_fragments(run: list[FaqQuestion], blocks: Sequence[Block], lexicon: Lexicon) -> bool:
    """Such as "Heel pain?" and "Locked out?". Only English questions open with so few words."""
    whole = sum(lexicon.mentions("faq.openings", question.text) for question in run)
    text = " ".join(block.text for block in blocks)
    return 2 * whole < len(run) and language_by_common_words(text) == "en"


def _is_prompt(question: FaqQuestion, answer: list[str], lexicon: Lexicon) -> bool:
    """A question that the site asks its visitor, such as "Still need help?"."""
    longest = MAX_PROMPT_REPLY_LENGTH // (3 if question.form is Form.LABEL else 1)
    is_answered = question.in_faq and len(answer[0]) > longest
    return begins_with(lexicon, "faq.prompts", question.text) and not is_answered
