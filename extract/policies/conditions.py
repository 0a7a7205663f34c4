"""When a limit applies, in the site's own words."""

import re
from collections.abc import Container

from ...language.durations import Quantity
from ...language.lexicon import Lexicon
from ...language.text import fold

_STOP = re.compile(r"[;!?()|—–]|[,:](?!\d)|\.(?!\w)| - ")
_PLACE = re.compile(r"(?: the)? [A-ZÀ-Þ][\w-]+(?:(?: and| &|,)? [A-ZÀ-Þ][\w-]+){0,4}")
_MAX_WORDS = 12
_QUALIFIER_REACH = 70
_WORDS_TO_CONDITION = 5


def clause_of(
    sentence: str, figure: Quantity, figures: tuple[Quantity, ...], lexicon: Lexicon
) -> tuple[int, int]:
    """The stretch of a sentence that belongs to one of its figures."""
    text, start, end = fold(sentence), 0, len(sentence)
    joint = re.compile(rf"[,;](?!\d)|{lexicon.expression('limit.clause')}")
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


def condition_of(
    clause: str, figure: tuple[int, int], lexicon: Lexicon, places: Container[str] | None
) -> str:
    """The words of a clause that say when its figure applies. `places` are for shipping."""
    start, end = figure
    before, after = clause[:start], clause[end:]
    destinations = (_destination(text, lexicon, places) for text in (before, after) if places)
    place = next(filter(None, destinations), "")
    phrase = place or _following(after, lexicon) or _leading(before, lexicon)
    phrases, text = [phrase] if phrase else [], fold(clause)
    near = (max(0, start - _QUALIFIER_REACH), end + _QUALIFIER_REACH // 2)
    for word in lexicon.pattern("limit.qualifier").finditer(text, *near):
        noun = lexicon.pattern("limit.goods").match(text, word.end() + 1)
        if word[0] not in fold(" ".join(phrases)):
            phrases.append(clause[word.start() : noun.end() if noun else word.end()])
    return ", ".join(phrases[:3])


def _following(text: str, lexicon: Lexicon) -> str:
    """Such as "for sale items", soon after the figure."""
    folded = fold(text)
    openers = re.compile("|".join(lexicon.expression(f"limit.{t}") for t in ("condition", "to")))
    for opener in openers.finditer(folded):
        gap = folded[: opener.start()]
        if len(gap.split()) > _WORDS_TO_CONDITION or _STOP.search(gap.lstrip(" ,()")):
            break
        is_to = not lexicon.pattern("limit.condition").fullmatch(opener[0])
        if (not is_to or lexicon.mentions("limit.applies", gap)) and (
            phrase := _phrase(text, opener.start(), lexicon)
        ):
            return phrase
    return ""


def _leading(text: str, lexicon: Lexicon) -> str:
    """A condition before the figure. It must open the clause and end at a stop."""
    for start in (0, *(stop.end() + 1 for stop in _STOP.finditer(text))):
        is_opener = lexicon.pattern("limit.condition").match(fold(text), start)
        if is_opener and _STOP.search(text, start) and (phrase := _phrase(text, start, lexicon)):
            return phrase
    return ""


def _phrase(text: str, start: int, lexicon: Lexicon) -> str:
    folded = fold(text)
    is_compound = re.match(r"\w+-", folded[start:])  # "on-site"
    if is_compound or lexicon.pattern("limit.no_condition").match(folded, start):
        return ""
    stop = _STOP.search(folded, start)
    words = text[start : stop.start() if stop else None].split()
    return " ".join(words) if 1 < len(words) <= _MAX_WORDS else ""


def _destination(text: str, lexicon: Lexicon, places: Container[str]) -> str:
    for opener in lexicon.pattern("limit.to").finditer(fold(text)):
        lead = " ".join(text[: opener.start()].split()[-2:])
        is_bound = not lead or any(lexicon.mentions(f"limit.{t}", lead) for t in ("cue", "goods"))
        place = _PLACE.match(text, opener.end())
        # German "nach" is both "to" and "after", and every noun has a capital.
        is_plain = not lexicon.consists_of("limit.anchor", opener[0])
        if is_bound and place and (is_plain or fold(place[0].split()[0]).strip(",") in places):
            return text[opener.start() : place.end()]
    return ""
