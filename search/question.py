"""Reading a question: what kind of thing it wants, and which words say what it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from ..language.text import fold
from .forms import RELATIVE, SYNONYM, compound_parts, other_forms, synonyms
from .index import Index
from .tokens import UNSPACED, phrase, respelt, words
from .wording import Wording, language_of, wording_of

MAX_WORDS = 64
_LIGHT = 0.25
_ASIDE = 0.45

_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0981-\u0dff])"
_WORD = re.compile(
    rf"[{UNSPACED}]+|(?=(?:{_LETTER}|[-.])*\d){_LETTER}+(?:(?:-|(?<=\d)[.,](?=\d)){_LETTER}+)*|{_LETTER}+"
)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_CLAUSE = re.compile(r"(?:[^.,;:!?¿؟،]|(?<=\w)[.,:](?=\w))+[?؟]?")


class Want(StrEnum):
    """The kind of thing that is asked for. Each has a list under `wants` in the lexicons."""

    PHONE = "phone"
    EMAIL = "email"
    ADDRESS = "address"
    HOURS = "hours"
    PRICE = "price"
    STOCK = "stock"
    SKU = "sku"
    DURATION = "duration"
    DATE = "date"
    AMOUNT = "amount"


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

    def credit(self, cut: str) -> float:
        """How surely the word is in text that `phrase` has cut, with a space at each end."""
        return max((worth for form, worth in self.forms.items() if f" {form} " in cut), default=0)


@dataclass(frozen=True)
class Question:
    text: str
    wording: Wording
    want: Want | None
    words: tuple[Word, ...]
    cues: tuple[Word, ...] = ()
    """The words that told what is wanted. They help to find it, but need not be in it."""

    @cached_property
    def subject(self) -> list[Word]:
        return [word for word in self.words if not word.light]

    @cached_property
    def topics(self) -> set[str]:
        return {word.topic for word in self.words if word.topic}

    @cached_property
    def telling(self) -> str:
        """The question without its stopwords."""
        if _UNSPACED.search(self.text):
            return self.text
        return " ".join(word.text for word in (*self.words, *self.cues))

    def mentions(self, topic: str) -> bool:
        return bool(self.wording.pattern(topic).search(fold(self.text)))


def read_question(text: str, index: Index) -> Question:
    text = " ".join(respelt(text).replace("\u200c", " ").split())
    wording = wording_of(language_of(text, index.language))
    folded, focus = fold(text), _focus(text, wording)
    want, cue_spans = _want(folded, focus, wording)
    rest = _blanked(text, [m.span() for m in wording.pattern("courtesies").finditer(folded)])
    found = list(_words(_blanked(rest, cue_spans), text, focus, wording, index))
    cues = [
        w for start, end in cue_spans for w in _words(text[start:end], "", None, wording, index)
    ]
    if not any(not word.aside and not word.light for word in found):
        # "Do you have it?" leans on what was said before.
        found = [replace(w, aside=False, weight=w.weight / _ASIDE) if w.aside else w for w in found]
    if not found and not cues:
        found = [_word(word, "", index) for word in words(text)]
    distinct = {word.topic or word.term: word for word in sorted(found, key=lambda w: w.weight)}
    kept = [word for word in found if distinct[word.topic or word.term] is word]
    return Question(text, wording, want, tuple(kept[:MAX_WORDS]), tuple(cues))


def _focus(text: str, wording: Wording) -> range:
    """From the clause that asks to the end. People often tell their story first."""
    clauses = [clause for clause in _CLAUSE.finditer(text) if clause[0].strip()]
    asking = [c for c in clauses if wording.pattern("openers").match(fold(c[0]).strip())]
    marked = [c for c in clauses if text[: c.start()].endswith("¿")]
    first = (marked or asking or clauses)[:1]
    return range(first[0].start() if first else 0, len(text))


def _want(folded: str, focus: range, wording: Wording) -> tuple[Want | None, list[tuple[int, int]]]:
    """The kind with the first and longest phrase, and where its phrases stand."""
    found = [
        (match, want)
        for want in Want
        for match in wording.pattern(f"wants.{want}").finditer(folded)
        if match.start() in focus
    ]
    # "How much" alone wants an amount, but with "cost" anywhere it wants a price.
    vague = (Want.AMOUNT, Want.DATE)
    found = [
        (match, want)
        for match, want in found
        if not any(
            o.start() <= match.start() and match.end() <= o.end() and len(o[0]) > len(match[0])
            for o, _ in found
        )
    ]
    if not found:
        return None, []
    want = min(found, key=lambda pair: (pair[1] in vague, pair[0].start()))[1]
    return want, [match.span() for match, kind in found if kind is want or kind in vague]


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _words(
    text: str, whole: str, focus: range | None, wording: Wording, index: Index
) -> Iterator[Word]:
    expressions = {m.start(): m for m in wording.expressions.finditer(fold(text))}
    done = 0
    for match in _WORD.finditer(text):
        if match.start() < done:
            continue
        start, done = expressions.get(match.start(), match).span()
        written = text[start:done]
        aside = focus is not None and start not in focus
        for word in _read(written, _is_name(written, whole, start, wording), wording, index):
            yield replace(word, aside=True, weight=word.weight * _ASIDE) if aside else word


def _read(written: str, named: bool, wording: Wording, index: Index) -> Iterator[Word]:
    text = fold(written)
    if _UNSPACED.match(text):
        yield from (_word(pair, "", index) for pair in words(text))
    elif named or text not in wording.stopwords:
        topic = wording.topic_of(text)
        word = _word(text, topic, index)
        if not named and not topic and wording.is_light(text):
            yield replace(word, light=True, weight=word.weight * _LIGHT)
        elif not word.forms and (parts := compound_parts(text, index)):
            for part in parts:
                yield Word(text, {part: RELATIVE}, index.rarity(index.count(part)), part)
        else:
            yield replace(word, exact=named and not topic)


def _word(text: str, topic: str, index: Index) -> Word:
    term = phrase(text, index.language)
    forms = other_forms(text, index) if not topic or index.count(term) else {}
    forms |= dict.fromkeys(synonyms(topic, index.language) if topic else (), SYNONYM)
    forms |= {term: 1.0} if term else {}
    counts = {form: count for form in forms if (count := index.count(form))}
    weight = index.rarity(counts.get(term) or max(counts.values(), default=0))
    return Word(text, {form: forms[form] for form in counts}, weight, term, topic)


def _is_name(written: str, whole: str, start: int, wording: Wording) -> bool:
    """A model number, or a word whose capitals are not just those of a sentence or a heading."""
    if any(map(str.isdigit, written)):
        return len(written) > 2 and not wording.pattern("ordinals").fullmatch(fold(written))
    if len(written) < 2 or not whole or whole.isupper() or whole.istitle():
        return False
    if written.isupper():
        return fold(written) not in wording.stopwords
    opens_sentence = (
        not whole[:start].rstrip(" ¿¡\"'(“").strip() or whole[:start].rstrip(" ¿¡")[-1:] in ".!?:"
    )
    return (
        written[0].isupper()
        and not opens_sentence
        and not wording.capitalises_nouns
        and fold(written) not in wording.stopwords
    )
