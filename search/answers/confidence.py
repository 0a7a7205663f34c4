"""How likely a passage is to answer a question."""

import math
from collections.abc import Sequence

from ...language.lexicon import lexicon_for
from ..query.question import AnswerType, Question
from ..query.words import Word, share
from ..ranking.passages import Passage, is_label_asked
from ..ranking.sentences import Sentence

_BIAS = -2.25
"""Shifted so that 0 is where a passage is good enough to quote."""
_WEIGHTS = {
    "covered": 3.3,
    "evidence": 3.0,
    "gaps": -0.8,
    "name": -1.0,
    "topic": -0.8,
    "apart": -0.9,
    "passing": -0.7,
    "label": 1.1,
    "vague": -1.7,
    "other_count": -0.7,
    "length": -1.1,
    "brief": -0.4,
}
_BRIEF_QUESTION = 3
_BESIDE = 3
"""How many terms apart two words may be, and still belong together."""
_LONG_SENTENCE = 300
_VERDICT = 0.3
_NEUTRAL_VERDICT = -2
"""Rerankers learn from web search and rate many true answers low, so only a high verdict counts."""


def log_odds(passage: Passage, question: Question, language: str) -> float:
    """The weights are a logistic regression's on labelled questions. `brief` is a margin."""
    signs = _signs(passage, question, language)
    odds = _BIAS + sum(weight * signs[sign] for sign, weight in _WEIGHTS.items())
    if passage.verdict is None:
        return odds
    return odds + _VERDICT * max(0, passage.verdict - _NEUTRAL_VERDICT)


def _signs(passage: Passage, question: Question, language: str) -> dict[str, float]:
    sentence = passage.sentence
    every = list(zip(question.scored, passage.credits, strict=True))
    main = [(word, credit) for word, credit in every if word in question.main]
    apart = [not _are_together(*pair, sentence) for pair in question.compounds]
    is_labelled = is_label_asked(sentence, question, language)
    return {
        # The share of what is asked that the passage speaks of.
        "covered": share(question.main, [credit for _, credit in main]),
        # Three rare words in common are less likely to be chance than one.
        "evidence": math.log1p(sum(word.weight * credit for word, credit in every)),
        "gaps": math.log1p(sum(word.weight * (1 - credit) for word, credit in main)),
        # A name, or a term of trade such as "warranty", is missing or far away.
        "name": max((1 - credit for word, credit in every if word.exact), default=0),
        "topic": max((1 - credit for word, credit in main if word.topic), default=0),
        # "Home" here and "visit" there are not "home visits".
        "apart": sum(apart) / (len(apart) or 1),
        # What a business offers has a heading or a line of its own, not a mention in passing.
        "passing": (question.asks_if_offered and not sentence.is_short) * (1 - passage.titled),
        "label": is_labelled,
        "vague": bool(question.want) and passage.stated < 1,
        "other_count": question.want is AnswerType.AMOUNT
        and not _counts(question.main, sentence, language),
        # A long sentence holds more words by chance.
        "length": min(1, len(sentence.text) / _LONG_SENTENCE),
        # And a few words are easily met by chance.
        "brief": len(question.main) <= _BRIEF_QUESTION and not is_labelled,
    }


def _are_together(first: Word, second: Word, sentence: Sentence) -> bool:
    cuts = (sentence.cut, sentence.heading, sentence.trail)
    return any(_are_close(first.places(cut), second.places(cut)) for cut in cuts)


def _counts(words: Sequence[Word], sentence: Sentence, language: str) -> bool:
    """Whether a number stands beside one of the words."""
    lexicon, terms = lexicon_for(language), enumerate(sentence.cut.split())
    numbers = [at for at, term in terms if term.isdigit() or lexicon.mentions("counts", term)]
    return any(_are_close(word.places(sentence.cut), numbers) for word in words)


def _are_close(places: Sequence[int], others: Sequence[int]) -> bool:
    return any(abs(place - other) <= _BESIDE for place in places for other in others)
