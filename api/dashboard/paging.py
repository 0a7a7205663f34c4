"""Long lists, a screen at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import quote, urlencode

from .visit import Visit

ROWS = 25
T = TypeVar("T")


@dataclass(frozen=True)
class ListPage(Generic[T]):
    rows: Sequence[T]
    earlier: str
    later: str
    caption: str = ""
    here: str = ""


def whole_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _link(visit: Visit, path: str, **changes: object) -> str:
    query = {**visit.request.query_params, "done": "", **changes}
    path = path or quote(visit.request.scope["path"])
    return f"{path}?{urlencode({name: value for name, value in query.items() if value})}"


def part_of(visit: Visit, rows: Sequence[T], path: str = "") -> ListPage[T]:
    start = min(whole_number(visit.query("from")), max(len(rows) - 1, 0)) // ROWS * ROWS
    end = min(start + ROWS, len(rows))
    return ListPage(
        rows=rows[start:end],
        earlier=_link(visit, path, **{"from": start - ROWS}) if start else "",
        later=_link(visit, path, **{"from": end}) if end < len(rows) else "",
        caption=f"{start + 1:,}–{end:,} of {len(rows):,}",
        here=_link(visit, path),
    )


def newest_part(
    visit: Visit, rows: Sequence[T], id_of: Callable[[T], object], path: str = ""
) -> ListPage[T]:
    """One screen of a log, newest first. Pass one row more than fits if older ones exist."""
    return ListPage(
        rows=rows[:ROWS],
        earlier=_link(visit, path, before="") if visit.query("before") else "",
        later=_link(visit, path, before=id_of(rows[ROWS - 1])) if len(rows) > ROWS else "",
    )
