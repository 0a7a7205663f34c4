"""How much of a question each sentence of a chunk speaks of."""

import re
from dataclasses import dataclass
from functools import cache

from ...language.lexicon import Lexicon, lexicon_for
from ...language.money import find_money
from ..index.chunks import Chunk
from ..index.terms import padded, plain
from ..query.dates import names_day_or_month
from ..query.question import AnswerType, Question
from ..query.words import share
from .sentences import Sentence, nearby, sentences_of

_IN_A_WAY = 0.85
_CLOCK = r"(?<![\d.,])\b\d{1,2}(?:[:h]\d\d|(?:\.\d\d)? ?(?:[ap]\.?m\b|uhr|uur|h\b))|\b24 ?/ ?7\b"
_YEAR = r"\b\d{3,4}s?\b"
_DATE = r"\d[./-]\d{1,2}[./-]\d"
_PATTERNS = {
    AnswerType.PHONE: re.compile(r"(?<![\d.,])\d(?:[ ()./-]{0,3}\d){7,14}(?![\d,])"),
    AnswerType.EMAIL: re.compile(r"\w@[\w-]+\.\w"),
    AnswerType.ADDRESS: re.compile(r"\d"),
    AnswerType.HOURS: re.compile(_CLOCK),
    AnswerType.SKU: re.compile(r"\d{3}|[a-z]-?\d"),
    AnswerType.DAY: re.compile(_DATE),
    AnswerType.DATE: re.compile(rf"{_YEAR}|{_DATE}|\d[./]\d|{_CLOCK}"),
    AnswerType.YEAR: re.compile(f"{_YEAR}|{_DATE}"),
    AnswerType.AMOUNT: re.compile(r"\d"),
    AnswerType.SIZE: re.compile(
        r'\d ?(?:["″×]|x ?\d|inch|met[er]|lit[er]'
        r"|(?:[mck]?m[23]?|[mc]?l|[kmgt]b|oz|ft|feet|in|sq)\b)"
    ),
    AnswerType.WEIGHT: re.compile(r"\d ?(?:[km]?g|gr|t|lbs?|(?:kilo|gram|ton|pound)\w*)\b"),
}
_TOPICS = {
    AnswerType.HOURS: ["synonyms.closed"],
    AnswerType.STOCK: ["wants.stock"],
    AnswerType.DURATION: ["moments"],
    AnswerType.DAY: ["moments"],
    AnswerType.DATE: ["moments", "periods", "sequence"],
    AnswerType.AMOUNT: ["counts"],
    AnswerType.MATERIAL: ["materials", "wants.material"],
}
"""The lexicon's lists whose words state such a thing."""
# What a word is worth, by where it stands relative to the sentence.
_HEADING = 0.95
_TRAIL = 0.85
_NEARBY = 0.75
_ELSEWHERE = 0.35
_LACKS_WANT = 0.6
_FAINT = 0.15


def states(want: AnswerType, text: str, language: str) -> float:
    """1 if it does, 0 if not, and between for "free" as a price or "after the war" as a year."""
    folded, lexicon = plain(text), lexicon_for(language)
    if want is AnswerType.PHONE and lexicon.pattern("hints.fax").match(folded):
        return 0
    if want in _PATTERNS and _PATTERNS[want].search(folded):
        return 1
    if any(lexicon.mentions(topic, folded) for topic in _TOPICS.get(want, ())):
        return 1
    match want:
        case AnswerType.PRICE:
            costless = lexicon.mentions("costless", re.sub(r"\w-\w+", "", folded))  # not "BPA-free"
            is_share = "%" in text and lexicon.mentions("wants.price", folded)
            return any(find_money(text)) or is_share or _IN_A_WAY * costless
        case AnswerType.DURATION:
            return bool(_counted_periods(lexicon).search(folded))
        case AnswerType.DAY | AnswerType.DATE:
            return names_day_or_month(text, language)
        case AnswerType.YEAR:
            dated = _counted_periods(lexicon).search(folded) or lexicon.mentions("sequence", folded)
            return _IN_A_WAY * (bool(dated) or names_day_or_month(text, language))
        case AnswerType.WEIGHT:
            return lexicon.mentions("synonyms.weight", folded) and any(map(str.isdigit, text))
        case _:
            return 0


@cache
def _counted_periods(lexicon: Lexicon) -> re.Pattern[str]:
    """Such as "14 working days", "one (1) day" and "a 20-minute visit"."""
    count, period = (lexicon.pattern(topic).pattern for topic in ("counts", "periods"))
    return re.compile(rf"(?:\d|{count})\W{{0,3}}(?:\w+\W)?{period}")


@dataclass(frozen=True)
class Passage:
    """One sentence in its place."""

    chunk: Chunk
    sentences: tuple[Sentence, ...]
    at: int
    credits: tuple[float, ...]
    """For each word of the question."""
    titled: float
    """The share of the question that the page's title and the headings above speak of."""
    own: float
    """The share of the question that the sentence adds to its headings."""
    stated: float
    """How surely it holds the kind of thing that is wanted."""
    score: float
    verdict: float | None = None
    """A reranker's log odds that it answers."""

    @property
    def sentence(self) -> Sentence:
        return self.sentences[self.at]


def is_label_asked(sentence: Sentence, question: Question, language: str) -> bool:
    label = padded(sentence.label, language)
    return 0 < len(label.split()) <= sum(word.credit(label) > 0 for word in question.subject)


def _stated(sentence: Sentence, question: Question, language: str) -> float:
    """A label can say what a value is, as "Cable: 10 m" does for "How long is the cable?"."""
    want = question.want
    if want is AnswerType.ADDRESS:
        label = padded(sentence.label, language)
        if any(word.credit(label) for word in question.cues):
            return 1
    if want is AnswerType.DURATION and is_label_asked(sentence, question, language):
        return max(states(kind, sentence.text, language) for kind in (want, AnswerType.SIZE))
    return states(want, sentence.text, language) if want else 0


def passages_of(chunk: Chunk, question: Question, language: str) -> list[Passage]:
    """Best first."""
    found, words = sentences_of(chunk, language), question.scored
    inside = [[word.credit(sentence.cut) for word in words] for sentence in found]
    anywhere = [max(column) * _ELSEWHERE for column in zip(*inside, strict=True)]
    above = {
        (heading, trail): [
            max(w.credit(heading) * _HEADING, w.credit(trail) * _TRAIL) for w in words
        ]
        for heading, trail in {(sentence.heading, sentence.trail) for sentence in found}
    }
    passages = []
    for at, sentence in enumerate(found):
        near = [[c * _NEARBY for c in inside[other]] for other in nearby(found, at)]
        context = above[sentence.heading, sentence.trail]
        credits = tuple(map(max, inside[at], anywhere, context, *near))
        score = share(words, credits)
        # Repeating the heading, as a button does, adds nothing to it.
        new = [sentence.is_heading or not known for known in context]
        own = share(words, [c * is_new for c, is_new in zip(inside[at], new, strict=True)])
        # Looking for a value is slow, and pointless where hardly a word matches.
        stated = _stated(sentence, question, language) if score > _FAINT else 0
        cued = any(word.credit(sentence.cut + sentence.heading) for word in question.cues)
        score += own / 10 + cued / 20 + min(len(sentence.text), 80) / 2000
        if question.want:
            score *= max(_LACKS_WANT, stated)
        titled = share(words, context)
        passages.append(Passage(chunk, found, at, credits, titled, own, stated, score))
    return sorted(passages, key=lambda passage: -passage.score)
