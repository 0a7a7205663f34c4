"""When a limit applies, in the site's own words."""

import re

from ...language.durations import Quantity
from ...language.lexicon import Lexicon
from ...language.text import fold

_STOP = re.compile(r"[,;:!?()|—–]|\.(?!\d)| - ")
_MAX_WORDS = 9


def clause_of(
    sentence: str, figure: Quantity, figures: tuple[Quantity, ...], lexicon: Lexicon
) -> tuple[int, int]:
    """The stretch of a sentence that belongs to one of its figures."""
    text, start, end = fold(sentence), 0, len(sentence)
    joint = re.compile(rf"[,;](?!\d)|{lexicon.pattern('limit.clause').pattern}")
    for other in figures:
        if other.end <= figure.start and (
            joints := list(joint.finditer(text, other.end, figure.start))
        ):
            start = joints[-1].end()
        elif other.start >= figure.end and (
            joints := list(joint.finditer(text, figure.end, other.start))
        ):
            end = min(end, joints[-1].start())
    return start, end


def condition_of(clause: str, start: int, end: int, lexicon: Lexicon) -> str:
    """From a clause whose figure stands between `start` and `end`."""
    phrases = [
        phrase
        for text, is_after in ((clause[:start], False), (clause[end:], True))
        for phrase in _phrases(text, lexicon, is_after)
    ][:1]
    text = fold(clause)
    for word in lexicon.pattern("limit.qualifier").finditer(text):
        noun = lexicon.pattern("limit.goods").match(text, word.end() + 1)
        written = clause[word.start() : noun.end() if noun else word.end()]
        if not any(fold(word[0]) in fold(phrase) for phrase in phrases):
            phrases.append(written)
    return ", ".join(phrases[:3])


def _phrases(text: str, lexicon: Lexicon, is_after: bool) -> list[str]:
    folded, found = fold(text), []
    for opener in lexicon.pattern("limit.condition").finditer(folded):
        stop = _STOP.search(folded, opener.end())
        if lexicon.pattern("limit.no_condition").match(folded, opener.start()):
            continue
        phrase = text[opener.start() : stop.start() if stop else None]
        words = phrase.split()
        # Before the figure, only a phrase that a comma closes is known to end there.
        is_whole = len(words) > 1 and (is_after or bool(stop) or _names_place(words))
        if opener[0] == "to" and not _names_place(words) and not _follows_applies(folded, opener):
            continue
        if is_whole:
            found.append(" ".join(words[:_MAX_WORDS] if is_after or stop else _place(words)))
    return found


def _names_place(words: list[str]) -> bool:
    return len(_place(words)) > 1 and _place(words)[-1][0].isupper()


def _place(words: list[str]) -> list[str]:
    """The opening word, and the capitalised name that follows it."""
    count = 1
    while count < len(words) and (words[count][0].isupper() or words[count] in ("the", "and")):
        count += 1
    return words[:count]


def _follows_applies(text: str, opener: re.Match[str]) -> bool:
    return text[: opener.start()].rstrip().endswith(("applies", "apply"))
