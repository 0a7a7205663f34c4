"""Tiers of cancellation: how long before a date, and what is then charged or paid back."""

import re
from typing import NamedTuple

from ...language.durations import Quantity
from ...language.lexicon import Lexicon
from ...language.text import fold
from .figures import sort_of

_BOUNDS = (
    "limit.bound",
    "limit.beyond",
    "limit.deadline",
    "limit.within",
    "limit.under",
    "duration.range",
    "hours.between",
)
_OUTCOMES = ("cancel", "refund")
_BACK = ("limit.cue.refund", "limit.back")
_WORDS_TO_AHEAD = 2
_REST_OF_PHRASE = re.compile(r"(?: [^\W\d]+){0,3}(?= ?(?:[,.:;|(–—]|- |$))")
_REACH = 40
_FIRST_OF_A_RANGE = re.compile(r"\b\d+(?: ?[-–] ?| [a-z]{1,3} )$")
"""As in "30 to 14 days", which falls, and so is not read as one figure."""


class Tier(NamedTuple):
    time: Quantity
    when: str
    """Such as "less than 14 days before arrival"."""
    shares: tuple[Quantity, ...]
    """The percentages and amounts that go with that time."""


def tiers_of(sentence: str, figures: tuple[Quantity, ...], lexicon: Lexicon) -> list[Tier]:
    """The tiers in a sentence about cancelling. A share goes with the time in its clause."""
    is_row = bool(re.search(r": | \| | [-–—] ", sentence))
    opens_with_cue = lexicon.find(
        "limit.cue.cancel", sentence[: figures[0].start] if figures else ""
    )
    shares = [figure for figure in figures if sort_of(figure) != "time"]
    times = [
        figure
        for figure in figures
        if sort_of(figure) == "time"
        and figure.unit != "nights"
        and (
            ahead_end(sentence, figure, lexicon)
            or (shares and (is_row or (opens_with_cue and figure is figures[0])))
        )
    ]

    def time_of(share: Quantity) -> Quantity:
        part = sentence.count(";", 0, share.start)
        own = [time for time in times if sentence.count(";", 0, time.start) == part] or times
        first = next(other for other in shares if sentence.count(";", 0, other.start) == part)
        if own[0].start < first.start:
            return [time for time in own if time.start < share.start][-1]
        return next((time for time in own if time.start > share.start), own[-1])

    return [
        Tier(time, _when(sentence, time, lexicon), tuple(s for s in shares if time_of(s) is time))
        for time in times
    ]


def is_time_to_pay(sentence: str, tier: Tier, lexicon: Lexicon) -> bool:
    """True of "The balance is due 6 weeks before, or the stay is cancelled"."""

    def mentions(topics: tuple[str, ...], text: str) -> bool:
        return any(lexicon.mentions(f"limit.cue.{topic}", text) for topic in topics)

    lead = sentence[: tier.time.start]
    if mentions(("invoice",), lead) and not mentions(_OUTCOMES, lead):
        return True
    return mentions(("deposit", "invoice"), sentence) and not mentions(_OUTCOMES, sentence)


def ahead_end(sentence: str, time: Quantity, lexicon: Lexicon) -> int:
    """Where the words end that count a time back from a date, such as "in advance". Else 0."""
    text = fold(sentence)
    ahead = lexicon.pattern("limit.ahead").search(text, time.end, time.end + _REACH)
    gap = text[time.end : ahead.start()] if ahead else ""
    is_near = len(gap.strip("'s ").split()) <= _WORDS_TO_AHEAD and not re.search(r"[\d,.;:|]", gap)
    return ahead.end() if ahead and is_near else 0


def is_paid_back(sentence: str, share: Quantity, lexicon: Lexicon) -> bool:
    """Whether the nearest word for what happens to a share says "refunded", and not "charged"."""
    text = fold(sentence)
    distances = [
        (max(share.start - word.end(), word.start() - share.end), topic in _BACK)
        for topic in (*_BACK, "limit.charge", "limit.kept")
        for word in lexicon.pattern(topic).finditer(text)
    ]
    return min(distances, default=(0, False))[1]


def _when(sentence: str, time: Quantity, lexicon: Lexicon) -> str:
    text = fold(sentence)
    falling = _FIRST_OF_A_RANGE.search(text, max(0, time.start - _REACH), time.start)
    start = first = falling.start() if falling else time.start
    for topic in _BOUNDS:
        words = lexicon.pattern(topic).finditer(text, max(0, first - _REACH))
        start = min([start, *(word.start() for word in words if word.end() == first - 1)])
    end = ahead_end(sentence, time, lexicon) or time.end
    rest = _REST_OF_PHRASE.match(text, end)
    return sentence[start : rest.end() if rest else end]
