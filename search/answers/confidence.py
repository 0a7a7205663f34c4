"""What tells that the best passage is the answer, and that the site has one at all."""

import math
import re
from collections.abc import Sequence
from statistics import mean

import numpy as np

from ..query.question import Question
from ..query.words import Word, share
from ..ranking.features import asking
from ..ranking.ranking import Ranking
from ..ranking.values import states
from .passages import Passage

_IN_TRAIL = 0.85
"""What a word is worth that stands only in a heading far above."""
_BRIEF = 3
_RIVALS = 20
_OF_BEST_SENTENCE = ("keywords_explained", "heading_keywords_explained", "related", "in_terms")
_FIGURE = re.compile(r"[1-9]\d*")


def way_of_asking(questions: Sequence[Question]) -> str:
    """The kind of question that selects the thresholds. A few words often match by chance."""
    question, *phrasings = questions
    return "phrased" if phrasings else "brief" if len(question.main) <= _BRIEF else "long"


def passage_features(passage: Passage, ranking: Ranking) -> dict[str, float]:
    span = slice(passage.span.start, passage.span.stop)
    best = span.start + int(ranking.scores[span].argmax())
    features = {
        **_standing(passage, ranking),
        **_words_met(passage, best, ranking.questions),
        **asking(ranking.questions),
        **{name: ranking.features[name][best] for name in _OF_BEST_SENTENCE},
        "length": passage.length / 400,
    }
    return {name: float(value) for name, value in features.items()}


def _standing(passage: Passage, ranking: Ranking) -> dict[str, float]:
    """The ranking's view: how good the passage is, and how far it leads."""
    span, shares = slice(passage.span.start, passage.span.stop), ranking.shares
    lead = shares[span].sum()
    rivals = [at for at in ranking.best_sentences(_RIVALS) if at not in passage.span]
    agreeing = [at for at in rivals if _says_the_same(passage, at, ranking.questions[0])]
    agreed = lead + shares[agreeing].sum()
    evidence = np.logaddexp.reduce(ranking.scores)
    chance = agreed / (1 + math.exp(-evidence))
    return {
        "lead": lead,
        "agreement": agreed,
        "best_rival": max((shares[at] for at in rivals if at not in agreeing), default=0),
        "evidence": evidence / 4,
        "ranking_odds": math.log((chance + 0.01) / (1.01 - chance)),
    }


def _says_the_same(passage: Passage, at: int, question: Question) -> bool:
    """Whether another sentence gives the passage's figures, or else most of its words."""
    other = passage.found.sentences[at]
    if question.want and (figures := set(_FIGURE.findall(other.text))):
        own = set(_FIGURE.findall(passage.text))
        return bool(own) and (figures <= own or own <= figures)
    terms = set(other.terms.split())
    return len(terms.intersection(passage.terms.split())) > 0.6 * len(terms)


def _words_met(passage: Passage, best: int, questions: Sequence[Question]) -> dict[str, float]:
    question, *phrasings = questions
    sentence = passage.found.sentences[best]
    terms = "".join(each.terms for each in passage.sentences) + sentence.heading_terms

    def matches(words: Sequence[Word]) -> list[float]:
        return [max(w.credit(terms), w.credit(sentence.trail_terms) * _IN_TRAIL) for w in words]

    found = list(zip(question.main, matches(question.main), strict=True))
    gaps = [word.weight * (1 - match) for word, match in found]
    absent = [
        w
        for w, m in found
        if not m and not any(f" {k} " in terms for k in question.related_terms(w))
    ]
    has_value = states(question.want, passage.text, passage.found.language) if question.want else 1
    agreement = [share(p.main, matches(p.main)) for p in phrasings] or [0]
    return {
        # Three rare words in common are less likely to be chance than one.
        "words_found": math.log1p(sum(word.weight * match for word, match in found)),
        "many_words_found": min(4, max(0, sum(match for _, match in found) - 2)) / 2,
        "words_missing": math.log1p(sum(gaps)),
        "share_found": share(question.main, [match for _, match in found]),
        "all_found": all(match for _, match in found),
        "rarest_word_missing": max(gaps, default=0),
        "words_only_elsewhere": math.log1p(sum(word.weight for word in absent if word.forms)),
        "words_nowhere": math.log1p(sum(word.weight for word in absent if not word.forms)),
        "name_missing": max((1 - match for word, match in found if word.exact), default=0),
        "figure_missing": any(word.has_digits for word in absent),
        "value_missing": 1 - has_value,
        "phrasings_agree": mean(agreement),
        "best_phrasing": max(agreement),
        "worst_phrasing": min(agreement),
    }
