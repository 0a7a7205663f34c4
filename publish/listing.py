"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..core.shape import Json

PAGE_SIZE = 200
T = TypeVar("T")


def paged(
    name: str,
    items: Sequence[T],
    shape: Callable[[T], Json],
    offset: int,
    link_from: Callable[[int], str],
) -> Json:
    end = offset + PAGE_SIZE
    page: Json = {name: [shape(item) for item in items[offset:end]]}
    return page | {"next": link_from(end)} if end < len(items) else page
