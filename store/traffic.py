"""Agents' traffic, counted by day. On SQLite it has its own file, so it never holds up a run."""

from collections.abc import Sequence
from datetime import date, datetime

from sqlalchemy import (
    BigInteger,
    Column,
    Date,
    MetaData,
    String,
    Table,
    Text,
    delete,
    func,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

from ..core.shape import Json
from .database import Database, UtcTime

_metadata = MetaData()


def _daily(name: str, *columns: Column) -> Table:
    return Table(
        name,
        _metadata,
        Column("site_id", String(32), primary_key=True),
        Column("day", Date, primary_key=True),
        *columns,
        Column("requests", BigInteger, nullable=False),
    )


traffic = _daily(
    "traffic",
    *(Column(name, Text, primary_key=True) for name in ("agent", "kind", "name")),
    Column("size", BigInteger, nullable=False),
)
unanswered = _daily(
    "unanswered",
    Column("question", Text, primary_key=True),
    Column("last_asked", UtcTime, nullable=False),
)


class Traffic:
    def __init__(self, database: Database) -> None:
        self.database = database
        with database.write() as connection:
            _metadata.create_all(connection)

    def add(self, visits: Sequence[Json], questions: Sequence[Json]) -> None:
        """Each row is one request, which is added to its day's count."""
        insert = sqlite.insert if self.database.is_sqlite else postgresql.insert
        counted, asked = insert(traffic), insert(unanswered)
        batches = (
            (counted, visits, {"size": traffic.c.size + counted.excluded.size}),
            (asked, questions, {"last_asked": asked.excluded.last_asked}),
        )
        with self.database.write() as connection:
            for statement, rows, changes in batches:
                table = statement.table
                upsert = statement.values(requests=1).on_conflict_do_update(
                    index_elements=list(table.primary_key),
                    set_=changes | {"requests": table.c.requests + 1},
                )
                if rows:
                    connection.execute(upsert, rows)

    def requests_by(self, column: str, site_id: str, since: date, **equal: str) -> list[tuple]:
        """Each value of the column with its requests, the most first."""
        total = func.sum(traffic.c.requests)
        query = select(traffic.c[column], total).filter_by(site_id=site_id, **equal)
        query = query.where(traffic.c.day >= since).group_by(column).order_by(total.desc(), column)
        with self.database.read() as connection:
            return [(value, int(count)) for value, count in connection.execute(query)]

    def bytes_served(self, site_id: str, since: date) -> int:
        query = select(func.sum(traffic.c.size)).filter_by(site_id=site_id)
        with self.database.read() as connection:
            return int(connection.scalar(query.where(traffic.c.day >= since)) or 0)

    def questions(self, site_id: str, since: date, limit: int) -> list[tuple[str, int, datetime]]:
        """Each wording with its count and its latest time, the most asked first."""
        total, last = func.sum(unanswered.c.requests), func.max(unanswered.c.last_asked)
        query = (
            select(unanswered.c.question, total, last)
            .where(unanswered.c.site_id == site_id, unanswered.c.day >= since)
            .group_by(unanswered.c.question)
            .order_by(total.desc(), last.desc(), unanswered.c.question)
        )
        with self.database.read() as connection:
            return [(text, int(n), at) for text, n, at in connection.execute(query.limit(limit))]

    def forget_site(self, site_id: str) -> None:
        with self.database.write() as connection:
            for table in (traffic, unanswered):
                connection.execute(delete(table).where(table.c.site_id == site_id))

    def forget_before(self, day: date) -> None:
        with self.database.write() as connection:
            for table in (traffic, unanswered):
                connection.execute(delete(table).where(table.c.day < day))
