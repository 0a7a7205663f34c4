"""The words of each language, from `lexicons/<code>.toml`.

A topic is a dotted path to a list of phrases, or to a table of such lists. Phrases match whole
words of folded text; a `*` at either end lets the word go on.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from .text import fold


class Lexicon:
    def __init__(self, tables: Iterable[dict[str, Any]]) -> None:
        self._tables = list(tables)
        self._patterns: dict[str, re.Pattern[str]] = {}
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

    def pattern(self, topic: str) -> re.Pattern[str]:
        """Finds the topic's phrases in folded text, longest first."""
        if topic not in self._patterns:
            phrases = sorted(set(self.words(topic)), key=lambda phrase: (-len(phrase), phrase))
            choices = "|".join(map(_expression, phrases)) or "(?!)"
            self._patterns[topic] = re.compile(rf"(?<![^\W\d_])(?:{choices})(?![^\W\d_])")
        return self._patterns[topic]

    def mentions(self, topic: str, text: str) -> bool:
        return bool(self.pattern(topic).search(fold(text)))

    def label(self, topic: str, text: str, *, whole: bool = False) -> str | None:
        """The first list in a table that the text mentions or, with `whole`, consists of."""
        folded = fold(text).strip()
        for name in self.labels(topic):
            pattern = self.pattern(f"{topic}.{name}")
            if pattern.fullmatch(folded) if whole else pattern.search(folded):
                return name
        return None

    def _entries(self, topic: str) -> Iterator[Any]:
        for entry in self._tables:
            for step in topic.split("."):
                entry = entry.get(step, {})
            yield entry


def _phrases(entry: Any) -> list[str]:
    if isinstance(entry, dict):
        return [phrase for inner in entry.values() for phrase in _phrases(inner)]
    return entry


def _expression(phrase: str) -> str:
    return re.escape(fold(phrase)).replace(r"\*", r"\w{0,30}").replace(r"\ ", r"[\s_-]+")


_FOLDER = files("agentlayer.language") / "lexicons"


@cache
def _table(code: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{code}.toml").read_text("utf-8"))


@cache
def languages() -> tuple[str, ...]:
    """The codes of the languages that have a lexicon, English first. Some are partial."""
    codes = sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir())
    return tuple(dict.fromkeys(["en", *codes]))


@cache
def lexicon_of(*codes: str) -> Lexicon:
    return Lexicon(_table(code) for code in codes if code in languages())


def lexicon_for(language: str) -> Lexicon:
    """A site's own language, and English, whose words turn up on sites in every language."""
    code = language.lower().partition("-")[0]
    return lexicon_of("en", code) if code in languages()[1:] else lexicon_of("en")


def every_lexicon() -> Lexicon:
    """For text whose language is not known, such as a URL."""
    return lexicon_of(*languages())
