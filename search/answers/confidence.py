"""How likely the best passage is to be the answer, and the site to have one at all."""

import math
from collections.abc import Sequence
from statistics import mean

from ..query.question import Question
from ..query.words import Word, share
from ..ranking.fitted import Weights
from ..ranking.ranking import Ranking
from ..ranking.values import states
from .passages import Passage

BIAS = "bias"
_BRIEF = 3
_IN_TRAIL = 0.85
"""What a word is worth that stands only in a heading far above."""


def probability(features: dict[str, float], weights: Weights) -> float:
    log_odds = weights[BIAS] + sum(weights[name] * value for name, value in features.items())
    return (1 + math.tanh(log_odds / 2)) / 2


def way_of_asking(questions: Sequence[Question]) -> str:
    """Each has its own thresholds, since a few words alone are easily met by chance."""
    question, *phrasings = questions
    return "phrased" if phrasings else "brief" if len(question.main) <= _BRIEF else "long"


def passage_features(passage: Passage, ranking: Ranking) -> dict[str, float]:
    question, *phrasings = ranking.questions
    span = slice(passage.span.start, passage.span.stop)
    best = span.start + int(ranking.scores[span].argmax())
    sentence, ranked = passage.found.sentences[best], ranking.features
    terms = "".join(each.terms for each in passage.sentences) + sentence.heading_terms

    def matches(words: Sequence[Word]) -> list[float]:
        return [max(w.credit(terms), w.credit(sentence.trail_terms) * _IN_TRAIL) for w in words]

    found = list(zip(question.main, matches(question.main), strict=True))
    gaps = [word.weight * (1 - match) for word, match in found]
    has_value = states(question.want, passage.text, passage.found.language) if question.want else 1
    features = {
        # The ranking's view: how far the passage leads, and how good it is.
        "lead": ranking.shares[span].sum(),
        "copies": ranked["copies"][best],
        "score": ranking.scores[best] / 10,
        # Three rare words in common are less likely to be chance than one.
        "words_found": math.log1p(sum(word.weight * match for word, match in found)),
        "words_missing": math.log1p(sum(gaps)),
        "rarest_word_missing": max(gaps, default=0),
        "name_missing": max((1 - match for word, match in found if word.exact), default=0),
        "value_missing": 1 - has_value,
        "words_around": ranked["best_grams_in_chunk"][best],
        "related_words": ranked["related"][best],
        "says_little_else": ranked["text_explained"][best],
        "small_print": ranked["in_terms"][best] + ranked["in_privacy_policy"][best],
        "length": passage.length / 400,
        # A mention of a thing does not show that it is on offer.
        "asks_if_offered": question.asks_if_offered,
        "has_phrasings": bool(phrasings),
        "phrasings_agree": mean([share(p.main, matches(p.main)) for p in phrasings] or [0]),
        "phrasings_unknown": min(map(_unknown, phrasings), default=0),
    }
    return {name: float(value) for name, value in features.items()}


def _unknown(question: Question) -> float:
    """The share of its keywords that the site never uses."""
    return share(question.main, [not word.forms for word in question.main])
