"""Agents' traffic, counted by day."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from operator import itemgetter

from sqlalchemy import BigInteger, Column, Date, MetaData, String, Table, Text, delete, func, select

from ..core.analytics import Unanswered
from ..core.shape import Json
from .database import Repository, UtcTime

analytics_metadata = MetaData()


def _daily(name: str, *columns: Column) -> Table:
    return Table(
        name,
        analytics_metadata,
        Column("site_id", String(32), primary_key=True),
        Column("day", Date, primary_key=True),
        *columns,
        Column("requests", BigInteger, nullable=False),
    )


traffic = _daily(
    "daily_traffic",
    *(Column(name, Text, primary_key=True) for name in ("agent", "kind", "name")),
    Column("size", BigInteger, nullable=False),
)
unanswered = _daily(
    "daily_unanswered",
    Column("question", Text, primary_key=True),
    Column("last_asked", UtcTime, nullable=False),
    Column("unsure", BigInteger, nullable=False),
)


class Traffic(Repository):
    def add(self, visits: Sequence[Json], questions: Sequence[Json]) -> None:
        """A row is added to its day's count. It is one request, unless it says `requests`."""
        if self._database.is_sqlite:
            from sqlalchemy.dialects.sqlite import insert
        else:
            from sqlalchemy.dialects.postgresql import insert

        counted, asked = insert(traffic), insert(unanswered)
        asked_again = {
            "last_asked": asked.excluded.last_asked,
            "unsure": unanswered.c.unsure + asked.excluded.unsure,
        }
        batches = (
            (counted, visits, {"size": traffic.c.size + counted.excluded.size}),
            (asked, questions, asked_again),
        )
        with self._database.write() as connection:
            for statement, rows, changes in batches:
                table = statement.table
                key = [column.name for column in table.primary_key]
                total = {"requests": table.c.requests + statement.excluded.requests}
                upsert = statement.on_conflict_do_update(index_elements=key, set_=changes | total)
                # In one order, or two servers that count the same things could deadlock.
                ordered = sorted(rows, key=itemgetter(*key))
                if ordered:
                    connection.execute(upsert, [{"requests": 1} | row for row in ordered])

    def requests_by(self, column: str, site_id: str, since: date, **equal: str) -> list[tuple]:
        """Each value of the column with its requests, the most first."""
        total = func.sum(traffic.c.requests)
        query = select(traffic.c[column], total).filter_by(site_id=site_id, **equal)
        query = query.where(traffic.c.day >= since).group_by(column).order_by(total.desc(), column)
        with self._database.read() as connection:
            return [(value, int(count)) for value, count in connection.execute(query)]

    def bytes_served(self, site_id: str, since: date) -> int:
        query = select(func.sum(traffic.c.size)).filter_by(site_id=site_id)
        return int(self._database.value(query.where(traffic.c.day >= since)) or 0)

    def questions(self, site_id: str, since: date, limit: int) -> list[Unanswered]:
        """One entry for each wording, the most asked first."""
        total, last = func.sum(unanswered.c.requests), func.max(unanswered.c.last_asked)
        query = (
            select(unanswered.c.question, total, last, func.sum(unanswered.c.unsure))
            .where(unanswered.c.site_id == site_id, unanswered.c.day >= since)
            .group_by(unanswered.c.question)
            .order_by(total.desc(), last.desc(), unanswered.c.question)
        )
        with self._database.read() as connection:
            return [
                Unanswered(question=text, count=count, last_asked=at, unsure=unsure)
                for text, count, at, unsure in connection.execute(query.limit(limit))
            ]

    def forget_site(self, site_id: str) -> None:
        for table in (traffic, unanswered):
            self._database.change(delete(table).where(table.c.site_id == site_id))

    def erase_deleted(self) -> None:
        self._database.checkpoint(wait=True)

    def last_before(self, moment: datetime) -> datetime | None:
        """The start of the last earlier day that had traffic."""
        earlier = select(func.max(traffic.c.day)).where(traffic.c.day < moment.date())
        day = self._database.value(earlier)
        return day and datetime.combine(day, time.min, UTC)

    def forget_before(self, moment: datetime) -> None:
        for table in (traffic, unanswered):
            self._database.change(delete(table).where(table.c.day < moment.date()))
