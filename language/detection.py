"""Which language a text is in. Themes declare English whatever their owners write."""

import re
import unicodedata
from collections import Counter
from functools import cache

from babel.core import get_global

from .lexicon import languages, lexicon_of

_SAMPLE = 4000
_MIN_TELLTALES = 5
_SCRIPTS = {
    "ARABIC": "Arab",
    "ARMENIAN": "Armn",
    "BENGALI": "Beng",
    "CJK": "Hani",
    "CYRILLIC": "Cyrl",
    "DEVANAGARI": "Deva",
    "GEORGIAN": "Geor",
    "GREEK": "Grek",
    "HANGUL": "Kore",
    "HEBREW": "Hebr",
    "HIRAGANA": "Jpan",
    "KATAKANA": "Jpan",
    "LATIN": "Latn",
    "TAMIL": "Taml",
    "THAI": "Thai",
}
_OWN_LETTERS = {"fa": "[پچژگکی]", "uk": "[іїє]", "ja": "[ぁ-ヿ]"}
"""Languages that are not the likeliest of their script, by the letters that give them away."""


def language_of(text: str, declared: str = "") -> str:
    """The declared language, unless the text is plainly in another."""
    text = text[:_SAMPLE]
    scripts: Counter[str] = Counter()
    for letter, count in Counter(text).items():
        if script := _script(letter):
            scripts[script] += count * (3 if script in ("Hani", "Jpan", "Kore") else 1)
    script, letters = scripts.most_common(1)[0] if scripts else ("", 0)
    if letters < 40:
        return declared
    if script == "Latn":
        return _by_words(text, declared)
    usual = likely_locale(declared)[1]
    if usual == script or (script == "Hani" and usual in ("Hans", "Hant", "Jpan")):
        return declared
    for code, own in _OWN_LETTERS.items():
        if len(re.findall(own, text)) * 50 > letters:
            return code
    return likely_locale(f"und_{script}")[0]


def likely_locale(code: str) -> tuple[str, str, str]:
    """The language, script and country that a code most often stands for."""
    language, script, country = get_global("likely_subtags").get(code, "__").split("_")
    return language, script, country


@cache
def _script(letter: str) -> str:
    return _SCRIPTS.get(unicodedata.name(letter, "").partition(" ")[0], "")


def _by_words(text: str, declared: str) -> str:
    words = Counter(re.findall(r"\w+", text.lower()))
    scores = {
        code: sum(words[word] for word in lexicon_of(code).words("company.telltale"))
        for code in languages()
    }
    best = max(scores, key=lambda code: scores[code])
    plain = scores[best] >= max(_MIN_TELLTALES, words.total() / 20, 3 * scores.get(declared, 0))
    # A language without telltales may share a few with its neighbours.
    checkable = not declared or bool(lexicon_of(declared).words("company.telltale"))
    return best if plain and checkable else declared
