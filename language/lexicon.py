"""The words of each language, from `lexicons/<code>/<subject>.toml`.

A topic is a dotted path to a list of phrases, or to a table of such lists. Phrases match whole
words of folded text; a `*` at either end lets the word go on. Chinese and Japanese have no spaces,
so their phrases match anywhere.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from .text import fold

_LETTER = r"[^\W\d_\u3040-\u9fff]"
"""A letter of a script that separates its words with spaces."""
_LETTERS = re.compile(rf"{_LETTER}+")
_ONLY_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))
_WHOLE_WORD = re.compile(rf"(?<!{_LETTER})(?<!\*){_LETTER}+(?!{_LETTER}|\*)")


class _Signs(NamedTuple):
    """Of each of a topic's phrases, the parts that any text holding the phrase must hold."""

    words: dict[str, list[frozenset[str]]]
    """The phrases' whole words, under the longest of them."""
    stems: tuple[str, ...]
    """For the phrases that have no whole word."""


class Lexicon:
    def __init__(self, tables: Iterable[dict[str, Any]]) -> None:
        self._tables = list(tables)
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._signs: dict[str | tuple[str, ...], _Signs] = {}
        self._labels: dict[str, list[str]] = {}

    def words(self, topic: str) -> list[str]:
        """The phrases of a topic, as written."""
        return [phrase for entry in self._entries(topic) for phrase in _phrases(entry)]

    def labels(self, topic: str) -> list[str]:
        """The names of the lists in a table."""
        if topic not in self._labels:
            names = (name for entry in self._entries(topic) for name in entry)
            self._labels[topic] = list(dict.fromkeys(names))
        return self._labels[topic]

    def expression(self, topic: str) -> str:
        """The source of `pattern`, to build a larger one from."""
        phrases = sorted(set(self.words(topic)), key=lambda phrase: (-len(phrase), phrase))
        choices = "|".join(map(_expression, phrases)) or "(?!)"
        return rf"(?<!{_LETTER})(?:{choices})(?!{_LETTER})"

    def pattern(self, topic: str) -> re.Pattern[str]:
        """Finds the topic's phrases in folded text, longest first."""
        if topic not in self._patterns:
            self._patterns[topic] = re.compile(self.expression(topic))
        return self._patterns[topic]

    def may_mention(self, topics: str | tuple[str, ...], text: str) -> bool:
        """A quick test that clears most texts with no pattern compiled or run."""
        if topics not in self._signs:
            each = (topics,) if isinstance(topics, str) else topics
            self._signs[topics] = _signs([word for topic in each for word in self.words(topic)])
        (words, stems), (folded, written) = self._signs[topics], _vocabulary(text)
        for word in words.keys() & written:
            if any(map(written.issuperset, words[word])):
                return True
        return any(map(folded.__contains__, stems))

    def find(self, topic: str, text: str) -> re.Match[str] | None:
        """The first of the topic's phrases, as a match in the folded text."""
        return self.pattern(topic).search(fold(text)) if self.may_mention(topic, text) else None

    def mentions(self, topic: str, text: str) -> bool:
        return self.find(topic, text) is not None

    def consists_of(self, topic: str, text: str) -> bool:
        """Whether the whole text is one of the topic's phrases."""
        return self.may_mention(topic, text) and bool(
            self.pattern(topic).fullmatch(fold(text).strip())
        )

    def label(self, topic: str, text: str, *, whole: bool = False) -> str | None:
        """The first list in a table that the text mentions or, with `whole`, consists of."""
        fits = self.consists_of if whole else self.mentions
        names = self.labels(topic) if self.may_mention(topic, text) else ()
        return next((name for name in names if fits(f"{topic}.{name}", text)), None)

    def _entries(self, topic: str) -> Iterator[Any]:
        for entry in self._tables:
            for step in topic.split("."):
                entry = entry.get(step, {})
            yield entry


@lru_cache(maxsize=4096)
def _vocabulary(text: str) -> tuple[str, frozenset[str]]:
    """The folded text and its words. Cached, since many topics are tested against one line."""
    folded = fold(text)
    if folded.isascii():  # several times faster than the pattern
        return folded, frozenset(folded.encode().translate(_ONLY_LETTERS).decode().split())
    return folded, frozenset(_LETTERS.findall(folded))


def _signs(phrases: list[str]) -> _Signs:
    words, stems = defaultdict(list), set()
    for phrase in map(fold, phrases):
        if whole := _WHOLE_WORD.findall(phrase):
            words[max(whole, key=len)].append(frozenset(whole))
        else:
            stems.add(max(re.split(r"[* ]", phrase), key=len))
    return _Signs(words, tuple(stems))


def _phrases(entry: Any) -> list[str]:
    if isinstance(entry, dict):
        return [phrase for inner in entry.values() for phrase in _phrases(inner)]
    return entry


def _expression(phrase: str) -> str:
    return re.escape(fold(phrase)).replace(r"\*", r"\w{0,30}").replace(r"\ ", r"[\s_-]+")


_WRITTEN_AS = {"nb": "no", "nn": "no"}
_FOLDER = files("agentlayer.language") / "lexicons"


@cache
def _table(code: str) -> dict[str, Any]:
    subjects = (tomllib.loads(file.read_text("utf-8")) for file in (_FOLDER / code).iterdir())
    return {topic: entry for subject in subjects for topic, entry in subject.items()}


@cache
def languages() -> tuple[str, ...]:
    """The codes of the languages that have a lexicon, English first. Some are partial."""
    codes = sorted(folder.name for folder in _FOLDER.iterdir())
    return tuple(dict.fromkeys(["en", *codes]))


@cache
def lexicon_of(*codes: str) -> Lexicon:
    written = (_WRITTEN_AS.get(code, code) for code in codes)
    return Lexicon(_table(code) for code in written if code in languages())


def lexicon_for(language: str) -> Lexicon:
    """A site's own language, and English, whose words turn up on sites in every language."""
    code = language.lower().partition("-")[0]
    code = _WRITTEN_AS.get(code, code)
    return lexicon_of("en", code) if code in languages()[1:] else lexicon_of("en")


def every_lexicon() -> Lexicon:
    """For text whose language is not known, such as a URL."""
    return lexicon_of(*languages())
