"""What tells that a sentence holds the answer: the inputs of the fitted ranking."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from ...core.claims import EntityType
from ...core.page import PageType
from ...language.lexicon import lexicon_for
from ..index.terms import phrase, stopwords
from ..query.question import CONTACTS, AnswerType, Question
from ..query.words import Word, share
from .candidates import Candidates, Matches
from .corpus import OFFERS, Corpus
from .values import states

Features = dict[str, np.ndarray]
_GRAM = 4
_COMPARED = ("mean_words_headed", "mean_words_near", "mean_grams_before", "kin_near")


def sentence_features(
    questions: Sequence[Question], matched: Sequence[list[int]], found: Candidates, corpus: Corpus
) -> Features:
    """`questions` are the question and its phrasings, and `matched` is BM25's ranking for each.

    The mean over them rewards agreement. The best of them lets one good phrasing be enough.
    """
    each = [_match(*pair, found) for pair in zip(questions, matched, strict=True)]
    features = {}
    for name in each[0]:
        values = np.array([own[name] for own in each], np.float32)
        features |= {f"mean_{name}": values.mean(axis=0), f"best_{name}": values.max(axis=0)}
    features["asked_value"] = each[0]["value"]
    features |= _covered(questions[0], found) | _related(questions[0], found)
    features |= {f"{name}_behind": features[name].max() - features[name] for name in _COMPARED}
    features |= _explained(questions, found) | _form(found) | _place(questions[0], found, corpus)
    features |= {name: np.full(len(found), value) for name, value in asking(questions).items()}
    return {name: np.asarray(values, np.float32) for name, values in features.items()}


def asking(questions: Sequence[Question]) -> dict[str, float]:
    """What kind of question it is, which changes what the other features are worth."""
    question, want = questions[0], questions[0].want
    unknown = [share(q.main, [not word.forms for word in q.main]) for q in questions]
    return {
        "has_phrasings": len(questions) > 1,
        "keywords": np.log1p(len(question.main)),
        "keywords_unknown": unknown[0],
        "phrasings_unknown": min(unknown),
        "wants_value": bool(want),
        "wants_price": want is AnswerType.PRICE,
        "wants_contact": want in CONTACTS,
        # A mention of a thing does not show that it is on offer.
        "asks_if_offered": question.asks_if_offered,
    }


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
        "words_found": np.log1p((_rarity(by_word) * importance) @ by_word.before) / 2,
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


def _covered(question: Question, found: Candidates) -> Features:
    """How much of the question itself is met, counting the words that the site never uses."""
    words = question.main
    matches = found.match([_spellings(word) for word in words])
    kin = found.match([{f" {form} ": 1 for form in question.related_terms(word)} for word in words])
    weights = np.array([word.weight for word in words])
    shares, either = _normalised(weights), np.maximum(matches.near, kin.near)
    return {
        "covered": shares @ matches.headed,
        "covered_in_chunk": shares @ matches.chunk,
        "kin": shares @ np.maximum(matches.headed, kin.headed),
        "kin_near": shares @ either,
        "rarest_missing": (weights[:, None] * (1 - either)).max(axis=0, initial=0),
        "first_word": matches.before[:1].sum(axis=0),
        "last_word": matches.before[-1:].sum(axis=0),
        "figure": matches.before[[word.has_digits for word in words]].max(axis=0, initial=0),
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
    dull = _stopword_terms(found.language)

    @cache
    def shares(text: str) -> tuple[float, float]:
        """Of all its terms, and of its keywords."""
        terms = text.split()
        keywords = {term for term in terms if term not in dull and not term.isdigit()}
        return (
            sum(term in asked for term in terms) / (len(terms) + 1),
            len(keywords & asked) / (len(keywords) + 0.2),
        )

    own = np.array([shares(sentence.terms) for sentence in found.sentences])
    heading = np.array([shares(sentence.heading_terms) for sentence in found.sentences])
    return {
        "text_explained": own[:, 0],
        "keywords_explained": own[:, 1],
        "line_above_explained": found.shifted(own[:, 1], 1),
        "line_below_explained": found.shifted(own[:, 1], -1),
        "heading_explained": heading[:, 0],
        "heading_keywords_explained": heading[:, 1],
    }


@cache
def _stopword_terms(language: str) -> frozenset[str]:
    return frozenset(phrase(word, language) for word in stopwords(language))


def _form(found: Candidates) -> Features:
    sentences, sections = found.sentences, found.section_of
    is_heading = np.array([sentence.is_heading for sentence in sentences])
    has_digit = np.array([sentence.has_digit for sentence in sentences])
    return {
        "copies": np.log(np.bincount(found.copy_of)[found.copy_of]),
        "log_length": np.log((found.lengths + 5) / 60),
        "length": found.lengths / 300,
        "is_heading": is_heading,
        "follows_heading": np.append(False, is_heading[:-1]) & ~is_heading,
        "heading_length": np.log([(len(s.heading_terms) + 5) / 30 for s in sentences]),
        "answers_a_question": np.array([sentence.is_reply for sentence in sentences]),
        "place_in_section": np.log1p(np.arange(len(found)) - np.searchsorted(sections, sections)),
        "section_length": np.log(np.bincount(sections)[sections]),
        "has_digit": has_digit,
        "digit_above": found.shifted(has_digit, 1),
        "digit_below": found.shifted(has_digit, -1),
        "is_row": np.array([sentence.is_row for sentence in sentences]),
        "is_labelled": np.array([": " in sentence.text for sentence in sentences]),
        "user_generated": np.array([found.is_user_generated(at) for at in range(len(found))]),
        **{
            f"has_{topic}": found.holding(_listed(topic, found.language))
            for topic in ("negations", "conditions", "costless", "periods")
        },
    }


@cache
def _listed(topic: str, language: str) -> dict[str, float]:
    """A lexicon's phrases as spellings. A `*` lets the term go on."""
    return {
        f" {phrase(text, language)}{'' if text.endswith('*') else ' '}": 1
        for text in lexicon_for(language).words(topic)
    }


def _place(question: Question, found: Candidates, corpus: Corpus) -> Features:
    kinds = [corpus.policy_kind(chunk) for chunk in found.chunks]
    privacy = () if question.mentions("hints.privacy") else ("privacy", "cookies")
    return {
        **{
            f"on_{page_type}": found.by_sentence(c.page_type == page_type for c in found.chunks)
            for page_type in (PageType.LISTING, PageType.FAQ, PageType.ARTICLE)
        },
        "on_card": found.by_sentence(bool(chunk.entity) for chunk in found.chunks),
        "of_offer": found.by_sentence(chunk.kind in OFFERS for chunk in found.chunks),
        "of_faq": found.by_sentence(chunk.kind == EntityType.FAQ for chunk in found.chunks),
        "in_asked_policy": found.by_sentence(kind in question.topics for kind in kinds),
        "in_terms": found.by_sentence(kind == "terms" for kind in kinds),
        "in_privacy_policy": found.by_sentence(kind in privacy for kind in kinds),
        "site_size": np.full(len(found), np.log(np.clip(corpus.index.size, 10, 500) / 60)),
    }
