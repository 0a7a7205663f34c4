"""Reading lengths of time in text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .lexicon import Lexicon
from .text import fold


class Duration(NamedTuple):
    value: int
    unit: str
    min: int | None
    start: int
    end: int


@cache
def _pattern(lexicon: Lexicon) -> re.Pattern[str]:
    to, unit = (lexicon.pattern(topic).pattern for topic in ("duration.range", "duration.unit"))
    return re.compile(
        rf"(?<![\w.,])(?:(\d{{1,3}}) ?(?:[-–]|{to}) ?)?(\d{{1,3}})\)?[ -]?({unit})",
    )


def find_durations(text: str, lexicon: Lexicon) -> Iterator[Duration]:
    """Such as "30 days", "fourteen (14) days" and "2–3 business days"."""
    for match in _pattern(lexicon).finditer(fold(text)):
        if unit := lexicon.label("duration.unit", match[3], whole=True):
            yield Duration(int(match[2]), unit, int(match[1]) if match[1] else None, *match.span())
