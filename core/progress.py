"""How far a run has come."""

from collections.abc import Callable
from typing import Literal

from .shape import Shape


class Progress(Shape):
    stage: Literal["crawling", "reading", "indexing"]
    done: int
    total: int


OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """For callers that show none."""
