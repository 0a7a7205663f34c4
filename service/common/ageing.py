"""The time up to which a log's entries are aged, which must not rest on today's clock."""

from collections.abc import Callable
from datetime import datetime

from ...core.clock import now

_DAYS_OF_USE = 7


def settled_time(last_before: Callable[[datetime], datetime | None]) -> datetime | None:
    """The last entry of the seventh day of use before today, if the log has that many.

    So a clock must be ahead on more than seven days before it ages anything.
    `last_before` gives the time of the log's last entry before a moment.
    """
    moment: datetime | None = now()
    for _ in range(_DAYS_OF_USE):
        moment = moment and last_before(moment.replace(hour=0, minute=0, second=0, microsecond=0))
    return moment
