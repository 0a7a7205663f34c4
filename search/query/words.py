"""The words of a question: how the site writes each, and how much each counts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ...language.lexicon import lexicon_for, lexicon_of
from ...language.locale_names import country_codes
from ...language.text import fold
from ..index.fts import Index
from ..index.terms import UNSPACED, is_unspaced, padded, phrase, words
from .vocabulary import Wording

SYNONYM = 0.8
RELATIVE = 0.8
"""Another ending, or part of a compound."""
TYPO = 0.7
DOUBTFUL = 0.3
"""Enough to search by, but not to answer by: Iceland is one slip from Ireland."""
_MIN_PART = 3
_MIN_ROOT = 4
_MIN_TYPO = 5
_SURE_TYPO = 8
_MAX_WORD = 40
_MAX_LETTERS = 40
_LIGHT = 0.25
_ASIDE = 0.45
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0981-\u0dff])"
_WORD = re.compile(
    rf"[{UNSPACED}]+|(?=(?:{_LETTER}|[-.])*\d){_LETTER}+(?:(?:-|(?<=\d)[.,](?=\d)){_LETTER}+)*|{_LETTER}+"
)
_VERSION = re.compile(r"v(?:ersion )?(\d+(?:\.\d+)*)\b")
_HIRAGANA = re.compile("[\u3041-\u3096]")


@cache
def synonyms(topic: str, language: str) -> tuple[str, ...]:
    """The forms that stand for a topic on a site in this language."""
    lexicon = lexicon_for(language)
    own = set(lexicon.words(f"synonyms.{topic}"))
    # "Instalment" has the stem of "install", which a site more likely means.
    by_length = sorted(lexicon.words("synonyms"), key=len, reverse=True)
    shortest = {phrase(text, language): text for text in by_length}
    return tuple(form for form, text in shortest.items() if text in own)


@cache
def related_terms(words_of: str, language: str) -> dict[str, list[str]]:
    """Each subject's words in one language, as terms of text in another."""
    lexicon = lexicon_of(words_of)
    return {
        subject: [phrase(text, language) for text in lexicon.words(f"related.{subject}")]
        for subject in lexicon.labels("related")
    }


def related_forms(question: str, language: str, index: Index) -> dict[str, list[str]]:
    """For each term of the question that belongs to some subjects, the site's others for them."""
    asked, own = padded(question, language), padded(question, index.language)
    found: dict[str, list[str]] = {}
    for subject, terms in related_terms(language, language).items():
        if not (used := [term for term in terms if f" {term} " in asked]):
            continue
        lists = (related_terms(code, index.language) for code in {index.language, "en"})
        forms = sorted({form for each in lists for form in each.get(subject, ())})
        forms = [form for form in forms if f" {form} " not in own and index.count(form)]
        for term in used:
            found.setdefault(term, []).extend(forms)
    return found


def other_forms(word: str, index: Index) -> dict[str, float]:
    """The site's terms that are probably this word."""
    term = phrase(word, index.language)
    if not (word.isalpha() and _MIN_ROOT <= len(word) <= _MAX_WORD):
        return {}
    forms: list[str] = []
    if len(term) >= _MIN_PART:
        forms += [other for other in index.terms_from(term[:_MIN_PART]) if _related(term, other)]
    if lexicon_of(index.language).words("compound_links") and len(term) >= _MIN_ROOT:
        forms += index.terms_around(term)
    if index.count(term):
        return dict.fromkeys(forms, RELATIVE)
    forms += [form for form in _splits(word, index) if index.count(form)]
    return dict.fromkeys(forms, RELATIVE) or _corrections(word, index)


def compound_parts(word: str, index: Index) -> list[str]:
    """The two terms of a compound that the site only uses apart."""
    if not lexicon_of(index.language).words("compound_links") or len(word) > _MAX_WORD:
        return []
    for form in _splits(word, index):
        parts = form.split()
        if all(len(part) >= _MIN_ROOT and index.count(part) for part in parts):
            return parts
    return []


def _related(term: str, other: str) -> bool:
    """Whether one stem is the other with a short ending, as in "deliv" and "deliveri"."""
    short, long = sorted((term, other), key=len)
    # Scripts that leave out vowels have shorter roots.
    spare = min(3, len(short) - (_MIN_PART if short.isascii() else _MIN_PART - 1))
    is_root = len(short) > _MIN_ROOT or not short.isascii()
    return is_root and long.startswith(short) and 0 < len(long) - len(short) <= spare


def _splits(word: str, index: Index) -> Iterator[str]:
    links = ["", *lexicon_of(index.language).words("compound_links")]
    for cut in range(_MIN_PART, len(word) - _MIN_PART + 1):
        for link in links:
            if word[:cut].endswith(link) and cut - len(link) >= _MIN_PART:
                yield phrase(f"{word[: cut - len(link)]} {word[cut:]}", index.language)


def _corrections(word: str, index: Index) -> dict[str, float]:
    """The site's term that is one slip away: letters swapped, or one missed, added or changed."""
    known = index.terms_from(word[0])
    halves = [(word[:cut], word[cut:]) for cut in range(1, len(word) + 1)]
    swaps = [a + b[1] + b[0] + b[2:] for a, b in halves if len(b) > 1]
    slips = []
    if len(word) >= _MIN_TYPO:
        letters = [letter for letter, _ in Counter("".join(known)).most_common(_MAX_LETTERS)]
        slips += [a + b[1:] for a, b in halves if b]
        slips += [a + c + rest for a, b in halves for rest in (b, b[1:]) for c in letters]
    for spellings, worth in ((swaps, TYPO), (slips, TYPO if len(word) >= _SURE_TYPO else DOUBTFUL)):
        stems = set(phrase(" ".join(spellings), index.language).split())
        if term := next((term for term in known if term in stems), None):
            return {term: worth}
    return {}


@dataclass(frozen=True)
class Word:
    text: str
    forms: dict[str, float]
    """How the site writes it, and what each form is worth. Empty if the site never does."""
    weight: float
    term: str = ""
    topic: str = ""
    """The name of its list of synonyms."""
    exact: bool = False
    """A name or a model number. Text without it is about something else."""
    light: bool = False
    """Too common to say what the question is about."""
    aside: bool = False
    """Outside the clause that asks."""

    @property
    def has_digits(self) -> bool:
        return any(map(str.isdigit, self.text))

    @property
    def importance(self) -> float:
        """Its weight, apart from how rare it is."""
        return (_LIGHT if self.light else 1) * (_ASIDE if self.aside else 1)

    def is_missed(self, credit: float) -> bool:
        """Whether it is a name or model number, and `credit` is too low to count as a match."""
        return self.exact and credit <= (0.5 if self.has_digits else DOUBTFUL)

    def credit(self, terms: str) -> float:
        """How surely the word is in the `padded` terms, from 0 to 1."""
        found = (worth for form, worth in self.forms.items() if f" {form} " in terms)
        return max(found, default=0)

    def set_aside(self) -> "Word":
        return replace(self, aside=True, weight=self.weight * _ASIDE)

    def brought_in(self) -> "Word":
        return replace(self, aside=False, weight=self.weight / _ASIDE) if self.aside else self

    def lightened(self) -> "Word":
        return replace(self, light=True, weight=self.weight * _LIGHT)


def share(words: Sequence[Word], credits: Sequence[float]) -> float:
    """The mean of the credits, by the words' weights."""
    total = sum(word.weight for word in words)
    return sum(w.weight * c for w, c in zip(words, credits, strict=True)) / total if total else 0


def read_words(text: str, whole: str, focus: int, wording: Wording, index: Index) -> Iterator[Word]:
    """`text` is the `whole` question with parts blanked. Its asking clause begins at `focus`."""
    patterns = (wording.expressions, _VERSION)
    expressions = {m.start(): m for pattern in patterns for m in pattern.finditer(fold(text))}
    done = 0
    for match in _WORD.finditer(text):
        if match.start() < done:
            continue
        start, done = expressions.get(match.start(), match).span()
        written = text[start:done]
        for word in _read(written, _is_name(written, whole, start, wording), wording, index):
            yield word.set_aside() if start < focus else word


def _read(written: str, named: bool, wording: Wording, index: Index) -> Iterator[Word]:
    text = fold(written)
    if is_unspaced(text):
        for gram in words(text):
            word = known_word(gram, "", index)
            # Hiragana spell particles and endings, so a pair with one is seldom a word.
            light = bool(_HIRAGANA.search(gram))
            yield word.lightened() if light else word
    elif named or text not in wording.stopwords:
        topic = wording.topic_of(text)
        word = known_word(text, topic, index)
        if not named and not topic and wording.is_light(text):
            yield word.lightened()
        elif not word.forms and (parts := compound_parts(text, index)):
            for part in parts:
                yield Word(text, {part: RELATIVE}, index.rarity(index.count(part)), part)
        else:
            yield replace(word, exact=named and not topic)


def known_word(text: str, topic: str, index: Index) -> Word:
    term = phrase(text, index.language)
    forms = other_forms(text, index) if not topic or index.count(term) else {}
    forms |= dict.fromkeys(synonyms(topic, index.language) if topic else (), SYNONYM)
    forms |= {term: 1.0} if term else {}
    if version := _VERSION.fullmatch(text):
        forms |= {phrase(f"{name} {version[1]}", index.language): 1.0 for name in ("v", "version")}
    counts = {form: count for form in forms if (count := index.count(form))}
    weight = index.rarity(counts.get(term) or max(counts.values(), default=0))
    return Word(text, {form: forms[form] for form in counts}, weight, term, topic)


def _is_name(written: str, whole: str, start: int, wording: Wording) -> bool:
    """A model number, or a word whose capitals are not just those of a sentence or a heading."""
    if _VERSION.fullmatch(fold(written)):
        return True
    if any(map(str.isdigit, written)):
        return len(written) > 2 and not wording.pattern("ordinals").fullmatch(fold(written))
    if not whole or whole.isupper() or whole.istitle() or fold(written) in wording.stopwords:
        return False
    opens_sentence = whole[:start].rstrip(" ¿¡\"'(“")[-1:] in ".!?:"
    if len(written) > 1 and written.isupper():
        return True
    return written[0].isupper() and not opens_sentence and not wording.capitalises_nouns


def as_abroad(word: Word, wording: Wording, index: Index) -> Word:
    """Makes a country an exact word. One that the site never names matches "abroad" instead."""
    if word.text not in country_codes(wording.language):
        return word
    if word.term in word.forms:
        return replace(word, exact=True)
    abroad = known_word("", "abroad", index)
    return replace(abroad, text=word.text, exact=True, aside=word.aside)
