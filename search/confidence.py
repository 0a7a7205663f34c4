"""How likely a passage is to answer a question."""

import math

from .passages import Passage, share
from .question import Question

_BIAS = -2.35
"""Set so that a passage is quoted from log odds of 0, where about 4 in 5 quoted ones are right."""
_WEIGHTS = {
    "covered": 2.3,
    "evidence": 2.6,
    "gaps": -1.3,
    "name": -0.8,
    "topic": -0.9,
    "story": -1.5,
}
_JUDGED_BIAS = -2.35
_JUDGED_WEIGHTS = _WEIGHTS | {"verdict": 0.3}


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
    found = signs(passage, question)
    if passage.verdict is None:
        return _BIAS + sum(weight * found[sign] for sign, weight in _WEIGHTS.items())
    found["verdict"] = passage.verdict
    return _JUDGED_BIAS + sum(weight * found[sign] for sign, weight in _JUDGED_WEIGHTS.items())
