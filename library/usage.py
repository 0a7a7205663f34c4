"""The record of searches and reads."""

import re
import sqlite3
from collections import Counter
from datetime import UTC, datetime, timedelta

from ..core.clock import now, rfc3339
from ..core.errors import InvalidInput
from ..search.index.terms import stopwords
from .query import parse_query
from .replies import Counted, Stats

_HOURS = {"h": 1, "d": 24, "w": 24 * 7}


def record_use(
    connection: sqlite3.Connection,
    action: str,
    *,
    query: str = "",
    source: str = "",
    found: bool = True,
    online: bool = False,
) -> None:
    with connection:
        row = (rfc3339(now()), action, query, source, found, online)
        connection.execute("INSERT INTO uses VALUES (?, ?, ?, ?, ?, ?)", row)


def read_since(typed: str) -> datetime:
    text = typed.strip()
    if ago := re.fullmatch(r"([0-9]{1,4}) ?(h|d|w)(?:ours?|ays?|eeks?)?", text.lower()):
        return now() - timedelta(hours=int(ago[1]) * _HOURS[ago[2]])
    try:
        moment = datetime.fromisoformat(text.upper())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InvalidInput(f"{text[:40]!r} is no time. Write 24h, 7d, 4w or 2026-03-01.") from None


def _words_of(text: str) -> list[str]:
    try:
        query = parse_query(text)
    except InvalidInput:  # an earlier release may have taken it
        return []
    asked = (clause.text.lower() for clause in query.phrases + query.words)
    return [word for word in asked if word not in stopwords("en")]


def usage_stats(connection: sqlite3.Connection, since: datetime | None, limit: int) -> Stats:
    uses = connection.execute(
        "SELECT action, query, source, found, online FROM uses WHERE at >= ?",
        (rfc3339(since) if since else "",),
    ).fetchall()
    searches = [(query, found) for action, query, _, found, _ in uses if action == "search"]
    online = [online for action, *_, online in uses if action in ("get", "read")]
    sources = Counter(source for _, _, source, found, _ in uses if source and found)
    words = Counter(word for query, _ in searches for word in _words_of(query))
    misses = Counter(query.lower() for query, found in searches if not found)

    def top(counts: Counter[str]) -> tuple[Counted, ...]:
        return tuple(Counted(name=name, count=count) for name, count in counts.most_common(limit))

    return Stats(
        searches=len(searches),
        reads=len(online),
        sources=top(sources),
        words=top(words),
        found_nothing=top(misses),
        served_offline=round(1 - sum(online) / len(online), 3) if online else None,
        omitted=sum(max(0, len(counts) - limit) for counts in (sources, words, misses)),
    )
