"""Ranking a site's sentences for a question: FTS5 finds chunks, and a fitted model scores them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from ..index.chunks import Chunk
from ..index.fts import Index
from ..query.question import Question
from .candidates import Candidates
from .corpus import Corpus
from .features import Features, sentence_features
from .fitted import Network, fitted

DEPTH = 40
"""How many chunks are taken for the question's own words."""
_FEW = 12
"""How many are taken for each other way of finding them."""
_SMALL_SITE = 60
"""A site of so few chunks is read whole, since its answer may have none of the words."""
_MEANING = 1.0
"""What a chunk's sentences gain for each standard deviation that it is nearer in meaning."""
_COPY = 0.1
"""The weight of a sentence in its chunk's score, if a better chunk has the same sentence."""


@dataclass(frozen=True)
class Ranking:
    questions: Sequence[Question]
    """The question, then its phrasings."""
    candidates: Candidates
    features: Features
    network: Network
    matched: Collection[int]
    """The numbers of the chunks that the search found. The others only fill up a small site."""

    @cached_property
    def scores(self) -> np.ndarray:
        """The log odds of each sentence against there being no answer."""
        return self.network.log_odds(self.features) + _MEANING * self.features.get("meaning", 0)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """That each sentence holds the answer, if any does. A heading's goes to what it heads."""
        odds, sections = np.exp(self.scores - self.scores.max()), self.candidates.section_of
        heads = np.flatnonzero(self.features["follows_heading"][1:] * (np.diff(sections) == 0))
        odds[heads + 1] += odds[heads]
        odds[heads] = 0
        return odds / odds.sum()

    @cached_property
    def shares(self) -> np.ndarray:
        """`probabilities`, with those of identical sentences summed on the likeliest of them."""
        copy_of, order = self.candidates.copy_of, np.argsort(-self.probabilities, kind="stable")
        best = order[np.unique(copy_of[order], return_index=True)[1]]
        shares = np.zeros(len(copy_of))
        shares[best] = np.bincount(copy_of, self.probabilities)[copy_of[best]]
        return shares

    def best_sentences(self, limit: int) -> list[int]:
        order = np.argsort(-self.shares, kind="stable")[:limit]
        return [int(at) for at in order if self.shares[at]]

    def best_chunks(self) -> list[tuple[Chunk, float]]:
        found = self.candidates
        scores = found.by_chunk((1 - _COPY) * self.shares + _COPY * self.probabilities)
        order = np.argsort(-scores, kind="stable")
        return [
            (found.chunks[n], float(scores[n])) for n in order if found.numbers[n] in self.matched
        ]


def rank(
    questions: Sequence[Question], corpus: Corpus, kinds: Collection[str] = (), depth: int = DEPTH
) -> Ranking | None:
    """None if nothing is found. `questions` are the question and its phrasings."""
    index, (asked, *phrasings) = corpus.index, questions
    rankings = [_with_any_form(asked, index, depth, kinds)]
    rankings += [_with_any_form(phrasing, index, _FEW, kinds) for phrasing in phrasings]
    as_typed = [word.term for word in (*asked.subject, *asked.cues) if word.term in word.forms]
    others = [index.matches(as_typed, depth, kinds), index.matches(asked.related, _FEW, kinds)]
    similarity = corpus.embeddings and corpus.embeddings.similarity([q.text for q in questions])
    if corpus.embeddings and similarity is not None:
        others.append(corpus.embeddings.nearest(similarity, depth // 2, kinds))
    matched = dict.fromkeys(chain(*rankings, *others))
    rest = range(1, index.size + 1) if index.size <= _SMALL_SITE and not kinds else ()
    if not matched and not (rest and asked.want):
        return None
    found = Candidates({n: index.chunk(n) for n in chain(matched, rest)}, index.language)
    features = sentence_features(questions, rankings, found, corpus)
    if similarity is not None:
        features["meaning"] = found.by_sentence(similarity[n - 1] for n in found.numbers)
    return Ranking(questions, found, features, fitted().ranking, matched)


def _with_any_form(
    question: Question, index: Index, limit: int, kinds: Collection[str]
) -> list[int]:
    forms = [form for word in (*question.words, *question.cues) for form in word.forms]
    return index.matches(forms, limit, kinds)
