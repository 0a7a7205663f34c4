"""Dates and times as people type them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import product
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

_DATES = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S")
_UNIX_TIME = re.compile(r"\d{10,}(\.\d+)?")
_OFFSET_WITHOUT_PLUS = re.compile(r"(T[\d:.]+) (?=\d\d:?\d\d$)")  # in a URL, + is a space
_ADVICE = "Write it as 2030-01-31 or 2030-01-31T09:00."


def _read(sent: object) -> object:
    """Pydantic alone would take 2030 and 20300131 for seconds since 1970."""
    if not isinstance(sent, str | int):
        return sent
    text = str(sent).strip().upper()
    if _UNIX_TIME.fullmatch(text):
        return text
    with suppress(ValueError):
        return datetime.fromisoformat(_OFFSET_WITHOUT_PLUS.sub(r"\1+", text))
    words, readings = " ".join(re.split(r"[\s,./-]+", text)), set[datetime]()
    for date, time in product(_DATES, _TIMES):
        with suppress(ValueError):
            readings.add(datetime.strptime(words, date + time))
    if len(readings) != 1:
        cause = "could be read in two ways" if readings else "is not a date"
        raise ValueError(f"{str(sent)[:40]!r} {cause}. {_ADVICE}")
    return readings.pop()


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("the year is out of range") from None


Moment = Annotated[datetime, BeforeValidator(_read), AfterValidator(_in_utc)]
"""In UTC, unless it names another offset."""
