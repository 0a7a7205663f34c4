"""Which language a text is in. Themes declare English whatever their owners write."""

import re
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

from babel.core import get_global

from .lexicon import languages, lexicon_of

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SAMPLE = 4000
_MIN_BYTES = 60
_MIN_COMMON_WORDS = 5
_MAX_REPEATS = 3
"""An English price list says "per" on every line, and is not Italian for that."""
_MIN_COMMON_SHARE = 0.05
_SURE = 0.5
_POSSIBLE = 0.1
"""A declared language stands at this probability: Bosnian and Croatian are hard to tell apart."""


def language_of(text: str, declared: str = "") -> str:
    """The declared language, unless py3langid is sure of another.

    Its model takes a second to load, so it is not asked where common words confirm `declared`.
    """
    text = text[:_SAMPLE]
    if len(text.encode()) < _MIN_BYTES or _common_word_counts(text).get(declared, 0) > 1:
        return declared
    probabilities = dict(_identifier().rank(text))
    best = max(probabilities, key=lambda code: probabilities[code])
    is_other = probabilities[best] >= _SURE and probabilities.get(declared, 0) < _POSSIBLE
    return best if is_other else declared


def language_by_common_words(text: str) -> str:
    """The language with a lexicon that the text is plainly in, else "". It needs no model."""
    ranked = _common_word_counts(text[:_SAMPLE]).most_common(2)
    (best, most), (_, second), *_ = [*ranked, ("", 0), ("", 0)]
    return best if most >= max(_MIN_COMMON_WORDS, 2 * second) else ""


def likely_locale(code: str) -> tuple[str, str, str]:
    """The language, script and country that a code most often stands for."""
    language, script, country = get_global("likely_subtags").get(code, "__").split("_")
    return language, script, country


def _common_word_counts(text: str) -> Counter[str]:
    """How many of the text's words are each language's common ones. Stray ones count for none."""
    words = Counter(re.findall(r"\w+", text.lower()))
    counts = {
        code: sum(min(words[word], _MAX_REPEATS) for word in own)
        for code, own in _common_words().items()
    }
    least = max(1, sum(min(n, _MAX_REPEATS) for n in words.values()) * _MIN_COMMON_SHARE)
    return Counter({code: count for code, count in counts.items() if count >= least})


@cache
def _common_words() -> dict[str, list[str]]:
    return {code: lexicon_of(code).words("company.telltale") for code in languages()}


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The three-letter codes are mostly dialects, which would split their language's vote.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
