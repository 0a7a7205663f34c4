"""Reading ranges of clock times, such as "9-5" and "de 9h à 12h30", as "09:00-17:00"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .lexicon import Lexicon
from .locale_names import has_half_days
from .text import DASH, fold

ALL_DAY = "00:00-24:00"
_HOUR = 60
_NOON = 12 * _HOUR
_DAY = 24 * _HOUR
_QUARTER = "00|15|30|45"
_WORDED = ("hours.always", "hours.noon", "hours.midnight")


class FoundTimes(NamedTuple):
    range: str
    start: int
    end: int


class _Time(NamedTuple):
    minutes: int
    """After midnight."""
    half: str
    """Of the day, "a" or "p", if the text says which."""
    is_loose: bool
    """It may lie in either half of the day."""


def time_range(opens: int, closes: int) -> str:
    """A range such as "09:00-17:00", from minutes after midnight."""
    closes = _DAY if closes in (0, _DAY - 1) else closes  # forms that lack 24:00 say 23:59
    return "-".join(f"{m // _HOUR:02}:{m % _HOUR:02}" for m in (opens % _DAY, closes))


def minutes_of(times: str) -> tuple[int, int]:
    """The ends of a range. One that passes midnight ends beyond 24:00."""
    opens, closes = (int(end[:2]) * _HOUR + int(end[3:]) for end in times.split("-"))
    return opens, closes if closes > opens else closes + _DAY


def find_times(text: str, lexicon: Lexicon, language: str) -> Iterator[FoundTimes]:
    folded = fold(text)
    if not _range_sign(lexicon).search(folded) and not lexicon.may_mention(_WORDED, text):
        return
    position = 0
    while match := _range_pattern(lexicon).search(folded, position):
        if times := _read_range(match, lexicon, language):
            yield FoundTimes(times, *match.span())
        position = match.end() if times else match.start() + 1


def names_clock_time(text: str, lexicon: Lexicon) -> bool:
    """Whether a time of day is named, as in "from 6pm"."""
    return bool(re.search(rf"\d(?:[:.h][0-5]\d| ?{_suffix(lexicon)})", fold(text)))


def _read_range(match: re.Match[str], lexicon: Lexicon, language: str) -> str:
    if match["always"]:
        return ALL_DAY
    first, last = match["first"], match["last"]
    if match["weak"] and not all(names_clock_time(end, lexicon) for end in (first, last)):
        return ""  # "9/12" and "9 and 5" are no ranges
    if last.isdecimal() and lexicon.pattern("hours.counted").match(match.string, match.end() + 1):
        return ""  # "5-10 minutes"
    if match["weak"] and match["weak"].isalpha() and not match["between"]:
        return ""
    opens, closes = _read_time(first, lexicon), _read_time(last, lexicon)
    if max(opens.minutes, closes.minutes) > _DAY:
        return ""
    end = _closing(opens, closes, language)
    if end is None or (end % _DAY == opens.minutes % _DAY != 0):
        return ""
    # "6-10pm" and "1-5" begin after noon, and "8-10pm" is a whole day.
    earliest = (7 if closes.half else 6) * _HOUR
    may_be_late = opens.is_loose and (closes.half == "p" or closes.is_loose)
    is_late = may_be_late and opens.minutes < min(earliest, end - _NOON)
    return time_range(opens.minutes + _NOON * is_late, end)


def _closing(opens: _Time, closes: _Time, language: str) -> int | None:
    """The closing time in minutes, or None if it could be either afternoon or night."""
    start, end = opens.minutes, closes.minutes
    if not closes.is_loose or end == 0 or end >= _NOON:
        return end
    if end <= 3 * _HOUR and not has_half_days(language) and start >= end:
        return end if start > 10 * _HOUR else None
    passes_noon = end <= start < end + _NOON  # "9-5"
    is_afternoon = opens.is_loose and start < 6 * _HOUR  # "1-5"
    return end + _NOON if passes_noon or is_afternoon else end


def _read_time(written: str, lexicon: Lexicon) -> _Time:
    for word, minutes in (("noon", _NOON), ("midnight", 0)):
        if lexicon.consists_of(f"hours.{word}", written):
            return _Time(minutes, "", False)
    figures = re.findall(r"\d\d?", written)
    hour, minute = int(figures[0]), int(figures[1]) if figures[1:] else 0
    suffix = re.search(r"\d ?([ap])(?:\.? ?m|$)", written)
    half = suffix[1] if suffix else ""
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    return _Time(hour * _HOUR + minute, half, not half and not written.startswith("0"))


def _suffix(lexicon: Lexicon) -> str:
    return rf"(?:[ap](?:\.? ?m\b\.?|\b(?! ?\d))|{lexicon.expression('hours.clock')}\.?)"


@cache
def _range_pattern(lexicon: Lexicon) -> re.Pattern[str]:
    to, also, between, noon, midnight, always, all_day = (
        lexicon.expression(f"hours.{topic}")
        for topic in ("to", "and", "between", "noon", "midnight", "always", "all_day")
    )
    minutes = rf"(?:[:.hu：時]| h )[0-5]\d(?::00|分)?|,(?:{_QUARTER})|時"
    figure = rf"(?:\d\d?(?:{minutes})?|(?:[01]\d|2[0-4])(?:{_QUARTER}))(?!\d)"
    time = rf"{noon}|{midnight}|{figure}(?: ?{_suffix(lexicon)})?"
    starts = r"(?<![\d/$€£+])(?<!\d[:.,-])(?!(?:19|20)\d\d)"
    link = rf" ?(?:{DASH}|{to}|(?P<weak>[/|]|{also})) ?"
    return re.compile(
        rf"(?P<always>{always}|(?<!\w ){all_day}(?!'))"
        rf"|(?P<between>{between} )?{starts}(?P<first>{time}){link}(?P<last>{time})"
        r"(?![./-]?\d| ?[%€$£])"
    )


@cache
def _range_sign(lexicon: Lexicon) -> re.Pattern[str]:
    """What every range of figures holds. It is far quicker to look for."""
    to, also = lexicon.expression("hours.to"), lexicon.expression("hours.and")
    return re.compile(rf"\d\D{{0,12}}?(?:{DASH}|{to}|[/|]|{also}) ?\d|24 ?h")
