"""What agents read and asked."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from pydantic import Field

from .shape import Shape


@dataclass(frozen=True, slots=True)
class AgentRequest:
    """One file read, or one action called."""

    site_id: str
    at: datetime
    user_agent: str
    kind: Literal["file", "action"]
    name: str
    size: int
    """Bytes in the reply, before compression."""
    unanswered: str = ""
    """The question, if it got no answer."""
    unsure: bool = False
    """The reply had passages that may hold the answer."""


class Unanswered(Shape):
    question: str = Field(description="The most common wording.")
    count: int
    last_asked: datetime
    unsure: int = Field(
        default=0, description="How many of `count` got passages that may hold the answer."
    )
    also_asked_as: tuple[str, ...] = ()

    @property
    def is_unsure(self) -> bool:
        """Whether most who asked got passages that may answer it, rather than silence."""
        return 2 * self.unsure > self.count


class Tally(Shape):
    name: str
    requests: int


class Day(Shape):
    day: date
    requests: int


class TokensSaved(Shape):
    estimate: int
    method: str


class Analytics(Shape):
    unanswered: tuple[Unanswered, ...] = Field(description="The site's content gaps.")
    site: str
    since: date
    requests: int
    agents: tuple[Tally, ...] = ()
    files: tuple[Tally, ...] = ()
    actions: tuple[Tally, ...] = ()
    days: tuple[Day, ...] = ()
    tokens_saved: TokensSaved | None = None
