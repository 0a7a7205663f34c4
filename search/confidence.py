"""How likely a passage is to answer a question."""

import math

from .passages import Passage, share
from .question import Question

_BIAS = -2.35
"""Shifted so that 0 is where a passage is good enough to quote."""
_WEIGHTS = {
    "covered": 2.3,
    "evidence": 2.6,
    "gaps": -1.3,
    "name": -0.8,
    "topic": -0.9,
    "story": -1.5,
}
_VERDICT = 0.2
_NEUTRAL_VERDICT = -5
"""Rerankers learn from web search, and rate most true answers to customers below 0."""


def signs(passage: Passage, question: Question) -> dict[str, float]:
    pairs = list(zip(question.scored, passage.credits, strict=True))
    main = [(word, credit) for word, credit in pairs if not word.light and not word.aside] or pairs
    return {
        # The share of what is asked that the passage speaks of.
        "covered": share([word for word, _ in main], [credit for _, credit in main]),
        # Three rare words in common are less likely to be chance than one.
        "evidence": math.log1p(sum(word.weight * credit for word, credit in pairs)),
        "gaps": math.log1p(sum(word.weight * (1 - credit) for word, credit in main)),
        # A name, or a term of trade such as "warranty", is missing or far away.
        "name": max((1 - credit for word, credit in pairs if word.exact), default=0),
        "topic": max((1 - credit for word, credit in main if word.topic), default=0),
        # A question to the business is seldom answered by an article that has the same words.
        "story": float(passage.chunk.is_article and question.mentions("you")),
    }


def log_odds(passage: Passage, question: Question) -> float:
    """The weights are those of a logistic regression on labelled questions, rounded."""
    odds = _BIAS + sum(_WEIGHTS[sign] * value for sign, value in signs(passage, question).items())
    if passage.verdict is None:
        return odds
    return odds + _VERDICT * (passage.verdict - _NEUTRAL_VERDICT)
