"""What tells that a sentence holds the answer: the inputs of the fitted ranking."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ...core.page import PageType
from ..index.terms import phrase
from ..query.question import Question
from ..query.words import Word
from .candidates import Candidates, Matches
from .corpus import Corpus
from .values import states

Features = dict[str, np.ndarray]
_GRAM = 4


def sentence_features(
    questions: Sequence[Question], matched: Sequence[list[int]], found: Candidates, corpus: Corpus
) -> Features:
    """`questions` are the question and its phrasings, and `matched` is BM25's ranking for each.

    The mean over them rewards agreement. The best of them lets one good phrasing be enough.
    """
    each = [_match(*pair, found) for pair in zip(questions, matched, strict=True)]
    features = {}
    for name in each[0]:
        values = np.array([own[name] for own in each])
        features |= {f"mean_{name}": values.mean(axis=0), f"best_{name}": values.max(axis=0)}
    features["asked_value"] = each[0]["value"]
    features |= _related(questions[0], found) | _explained(questions, found)
    return features | _form(found) | _place(questions[0], found, corpus)


def _match(question: Question, matched: list[int], found: Candidates) -> Features:
    language, words = found.language, question.scored
    by_word = found.match([_spellings(word) for word in words])
    by_gram = found.match([{gram: 1} for gram in _grams([*question.subject, *question.cues])])
    pairs = pairwise(phrase(question.text, language).split())
    by_pair = found.match([{f" {first} {second} ": 1} for first, second in pairs])
    by_cue = found.match([_spellings(word) for word in question.cues])
    importance = np.array([word.importance for word in words]) * by_word.headed.any(axis=1)
    word_weights = _normalised(_rarity(by_word) * importance)
    gram_weights = _normalised(_rarity(by_gram))
    ranks = {number: 3 / (3 + rank) for rank, number in enumerate(matched)}
    want = question.want
    return {
        "words": word_weights @ by_word.own,
        "words_in_heading": word_weights @ by_word.heading,
        "words_headed": word_weights @ by_word.headed,
        "words_near": word_weights @ by_word.near,
        "grams": gram_weights @ by_gram.own,
        "grams_in_trail": gram_weights @ by_gram.trail,
        "grams_before": gram_weights @ by_gram.before,
        "grams_in_chunk": gram_weights @ by_gram.chunk,
        "pairs_near": _normalised(_rarity(by_pair)) @ by_pair.near,
        "cues": _normalised(_rarity(by_cue)) @ by_cue.headed,
        "name_missing": (1 - by_word.near[[word.exact for word in words]]).max(axis=0, initial=0),
        "value": np.array([states(want, s.text, language) if want else 0 for s in found.sentences]),
        "bm25": found.by_sentence(ranks.get(number, 0) for number in found.numbers),
    }


def _spellings(word: Word) -> dict[str, float]:
    return {f" {form} ": worth for form, worth in word.forms.items()}


def _grams(words: Iterable[Word]) -> list[str]:
    """Runs of a few characters, which forgive inflection and compounds."""
    terms = [f" {word.term} " for word in words if word.term]
    grams = (term[at : at + _GRAM] for term in terms for at in range(max(1, len(term) - _GRAM + 1)))
    return list(dict.fromkeys(grams))


def _rarity(matches: Matches) -> np.ndarray:
    """Each term's inverse frequency among the candidates, since it must tell those apart."""
    holding = np.count_nonzero(matches.own + matches.heading, axis=1)
    return np.log((matches.own.shape[1] + 2) / (holding + 1))


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum() or 1)


def _related(question: Question, found: Candidates) -> Features:
    matches = found.match([{f" {form} ": 1} for form in question.related])
    weights = _rarity(matches) / np.log(len(found) + 2)
    return {
        "related": np.log1p(weights @ matches.own),
        "related_near": np.log1p(weights @ matches.near),
    }


def _explained(questions: Sequence[Question], found: Candidates) -> Features:
    """How much of a text is the question's words: "Burger" fits better than "Burger sauce"."""
    forms = [form for q in questions for word in (*q.words, *q.cues) for form in word.forms]
    asked = set(" ".join([phrase(questions[0].text, found.language), *forms]).split())

    def share(text: str) -> float:
        terms = text.split()
        return sum(term in asked for term in terms) / (len(terms) + 1)

    return {
        "text_explained": np.array([share(s.terms) for s in found.sentences]),
        "heading_explained": np.array([share(s.heading_terms) for s in found.sentences]),
    }


def _form(found: Candidates) -> Features:
    is_heading = np.array([sentence.is_heading for sentence in found.sentences])
    return {
        "copies": np.log(np.bincount(found.copy_of)[found.copy_of]),
        "log_length": np.log((found.lengths + 5) / 60),
        "length": found.lengths / 300,
        "is_heading": is_heading,
        "follows_heading": np.append(False, is_heading[:-1]) & ~is_heading,
        "heading_length": np.log([(len(s.heading_terms) + 5) / 30 for s in found.sentences]),
        "has_digit": np.array([sentence.has_digit for sentence in found.sentences]),
        "is_row": np.array([sentence.is_row for sentence in found.sentences]),
        "user_generated": np.array([found.is_user_generated(at) for at in range(len(found))]),
    }


def _place(question: Question, found: Candidates, corpus: Corpus) -> Features:
    kinds = [corpus.policy_kind(chunk) for chunk in found.chunks]
    privacy = () if question.mentions("hints.privacy") else ("privacy", "cookies")
    return {
        **{
            f"on_{page_type}": found.by_sentence(c.page_type == page_type for c in found.chunks)
            for page_type in (PageType.LISTING, PageType.FAQ, PageType.ARTICLE)
        },
        "in_terms": found.by_sentence(kind == "terms" for kind in kinds),
        "in_privacy_policy": found.by_sentence(kind in privacy for kind in kinds),
    }
