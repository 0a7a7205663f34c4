"""Reading a question: what kind of thing it wants, and which words say what it is about."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import chain, islice, pairwise

from ...language.text import fold, squash
from ..index.fts import Index
from ..index.terms import padded, respelt, words
from .dates import days_in
from .vocabulary import Wording, language_of, wording_of
from .words import Word, as_abroad, known_word, read_words, related_forms

_CLAUSE = re.compile(r"(?:[^.,;:!?¿؟،]|(?<=\w)[.,:](?=\w))+")
_MAX_WORDS = 120
MATTERS = {
    "shipping",
    "returns",
    "cancellation",
    "warranty",
    "install",
    "repair",
    "discount",
    "rent",
}
"""Synonym lists for terms of business. Text about a product alone does not cover these."""


Span = tuple[int, int]


class AnswerType(StrEnum):
    """Each has a list of phrases under `wants` in the lexicons."""

    PHONE = "phone"
    EMAIL = "email"
    ADDRESS = "address"
    HOURS = "hours"
    PRICE = "price"
    STOCK = "stock"
    SKU = "sku"
    DURATION = "duration"
    DAY = "day"
    DATE = "date"
    YEAR = "year"
    """When something happened."""
    AMOUNT = "amount"
    WEIGHT = "weight"
    SIZE = "size"
    MATERIAL = "material"


PROPERTIES = (AnswerType.WEIGHT, AnswerType.SIZE, AnswerType.MATERIAL)
CONTACTS = (AnswerType.PHONE, AnswerType.EMAIL, AnswerType.ADDRESS)
_VAGUE = (AnswerType.AMOUNT, AnswerType.DATE, AnswerType.DAY)
""""How much" alone wants an amount, but with "cost" anywhere it wants a price."""


def asking_part(folded: str, wording: Wording) -> int:
    """Where the clause that asks begins. People often tell their story first."""
    clauses = _CLAUSE.finditer(folded)
    opened = (c.start() for c in clauses if wording.pattern("openers").match(c[0].strip()))
    return folded.find("¿") if "¿" in folded else next(opened, 0)


def wanted(folded: str, start: int, wording: Wording) -> tuple[AnswerType | None, list[Span]]:
    """The kind whose phrase comes first, and where the words that ask for it stand."""

    def spans(topic: str) -> list[Span]:
        return [match.span() for match in wording.pattern(topic).finditer(folded, start)]

    every = [(span, want) for want in AnswerType for span in spans(f"wants.{want}")]
    found = [(span, want) for span, want in every if not any(_within(span, o) for o, _ in every)]
    if not found:
        return None, []
    (first, end), want = min(found, key=lambda pair: (pair[1] in _VAGUE, pair[0]))
    cues = [span for span, kind in found if kind is want or kind in _VAGUE]
    bare_when = want is AnswerType.DATE and " " not in folded[first:end]
    if (bare_when or want is AnswerType.DAY) and spans("hints.hours"):
        want = AnswerType.HOURS
    if want is AnswerType.DURATION and spans("synonyms.founded"):
        want = AnswerType.YEAR  # "How long have you been in business?" "Since 1984."
    if want in (*CONTACTS, AnswerType.HOURS):
        cues += spans(f"hints.{want}")
    return want, cues


def _within(span: Span, other: Span) -> bool:
    return span != other and other[0] <= span[0] and span[1] <= other[1]


@dataclass(frozen=True)
class Question:
    text: str
    wording: Wording
    want: AnswerType | None
    words: tuple[Word, ...]
    cues: tuple[Word, ...] = ()
    """The words that told what is wanted. They help to find it, but need not be in it."""
    related_to: Mapping[str, list[str]] = field(default_factory=dict)
    """The site's other terms for the subjects of some of its own, such as "cash" for "card"."""

    @cached_property
    def related(self) -> list[str]:
        return list(dict.fromkeys(chain(*self.related_to.values())))

    def related_terms(self, word: Word) -> list[str]:
        """The related terms that this word brought in."""
        own = padded(word.text, self.wording.language)
        lists = (
            forms
            for term, forms in self.related_to.items()
            if own in f" {term} " or f" {term} " in own
        )
        return list(chain(*lists))

    @cached_property
    def subject(self) -> list[Word]:
        return [word for word in self.words if not word.light]

    @property
    def scored(self) -> tuple[Word, ...]:
        """What passages are compared with. "Your phone number?" has nothing but cues."""
        return self.words if self.subject else self.words + self.cues

    @cached_property
    def topics(self) -> set[str]:
        return {word.topic for word in self.words if word.topic}

    @cached_property
    def main(self) -> list[Word]:
        """The keywords of the clause that asks."""
        return [w for w in self.scored if not w.light and not w.aside] or list(self.scored)

    @cached_property
    def compounds(self) -> list[tuple[Word, Word]]:
        """Words that stand side by side, as "home visits" do."""
        spaced = fold(self.text).replace("-", " ")
        return [(a, b) for a, b in pairwise(self.main) if f"{a.text} {b.text}" in spaced]

    @cached_property
    def matters(self) -> list[Word]:
        """The keywords that name a term of business, such as a warranty."""
        return [word for word in self.words if word.topic in MATTERS and not word.aside]

    @cached_property
    def asks_if_offered(self) -> bool:
        return not self.want and self.mentions("hints.selling")

    @cached_property
    def days(self) -> list[str]:
        """The weekdays that it names. Compounds ("Samstagvormittag") count only for hours."""
        is_of_hours = self.want is AnswerType.HOURS or self.mentions("hints.hours")
        text = self.wording.pattern("not_days").sub("", fold(self.text))
        return days_in(text, self.wording.language, whole=not is_of_hours)

    def is_vague(self, word: Word) -> bool:
        """Words such as "bottle" and "version" may help to choose, but need not be in a name."""
        return any(self.wording.lists(f"hints.{name}", word.text) for name in ("offer", "stock"))

    def is_narrower_than(
        self, name: str, described: str = "", implied: Collection[str] = ()
    ) -> bool:
        """As an "oil boiler service" is than a "boiler service" that does not speak of oil.

        Words of the `implied` topics narrow nothing.
        """
        return any(
            noun.credit(name) and not word.credit(name + described)
            for word, noun in self.compounds
            if not self.is_vague(word) and word.topic not in implied
        )

    def has_qualifier_beyond(self, terms: str, language: str) -> bool:
        """Whether it says "used", "next day" or the like, and the padded `terms` do not."""
        qualifiers = self.wording.pattern("hints.qualifiers").findall(fold(self.text))
        return any(padded(qualifier, language) not in terms for qualifier in qualifiers)

    def mentions(self, topic: str) -> bool:
        return bool(self.wording.pattern(topic).search(fold(self.text)))


def read_question(text: str, index: Index) -> Question:
    text = squash(respelt(text).replace("\u200c", " "))
    wording = wording_of(language_of(text, index.language))
    folded = fold(text)
    focus = asking_part(folded, wording)
    want, cue_spans = wanted(folded, focus, wording)
    polite = [match.span() for match in wording.pattern("courtesies").finditer(folded)]
    rest = _blanked(text, polite + cue_spans)
    found = list(islice(read_words(rest, text, focus, wording, index), _MAX_WORDS))
    cues = [w for a, b in cue_spans for w in read_words(text[a:b], "", 0, wording, index)]
    if all(word.aside or word.light for word in found) and want not in (
        *CONTACTS,
        AnswerType.HOURS,
    ):
        # "Do you have it?" refers to what was said before.
        found = [word.brought_in() for word in found]
    if any(word.topic == "shipping" for word in found):
        found = [as_abroad(word, wording, index) for word in found]
    if not found and not cues and want not in CONTACTS:
        found = [known_word(word, "", index) for word in words(text)[:_MAX_WORDS]]
    distinct = {word.topic or word.term: word for word in sorted(found, key=lambda w: w.weight)}
    kept = tuple(word for word in found if distinct[word.topic or word.term] is word)
    related = related_forms(text, wording.language, index)
    return Question(text, wording, want, kept, tuple(cues[:_MAX_WORDS]), related)


def parts_of(question: Question) -> tuple[str, str] | None:
    """The halves of two questions in one, joined by "and" or set one after the other."""
    text, folded, wording = question.text, fold(question.text), question.wording
    joints = [*wording.pattern("conjunctions").finditer(folded), *re.finditer(r"\?", folded)]
    for joint in sorted(joints, key=lambda match: match.start()):
        first, second = text[: joint.start()].strip(" ,?"), text[joint.end() :].strip(" ,¿")
        clauses = [*(clause.strip() for clause in _CLAUSE.findall(fold(first))), fold(second)]
        *before, after = (bool(wording.pattern("openers").match(clause)) for clause in clauses)
        if after and any(before) and min(len(first.split()), len(second.split())) > 1:
            return first, second
    return None


def _blanked(text: str, spans: list[Span]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
