"""The budget of one run."""

from ..core.site import CrawlConfig
from ..core.skips import Skip
from .limits import max_attempts
from .selection.lanes import Lane
from .selection.picker import Turn


class Budget:
    """Pages in flight are reserved in it, which makes it exact."""

    def __init__(self, config: CrawlConfig) -> None:
        self._config = config
        self.spent = self._attempts = 0
        self._in_flight: list[Lane] = []

    @property
    def has_room(self) -> bool:
        return (
            len(self._in_flight) < self._config.concurrency
            and self.spent + len(self._in_flight) < self._config.max_pages
            and self._attempts < max_attempts(self._config)
        )

    @property
    def has_spare(self) -> bool:
        """Not while a page in flight may yet link to something better."""
        return all(lane is Lane.SPARE for lane in self._in_flight)

    @property
    def end_reason(self) -> Skip:
        return Skip.OVER_BUDGET if self.spent >= self._config.max_pages else Skip.TOO_MANY_ERRORS

    def reserve(self, turn: Turn) -> None:
        self._in_flight.append(turn.lane)
        self._attempts += 1

    def release(self, turn: Turn, *, downloaded: bool) -> None:
        self._in_flight.remove(turn.lane)
        self.spent += downloaded
