"""Workers' heartbeats, by which one of them can tell that another has died."""

from datetime import timedelta

from sqlalchemy import Column, String, Table, delete, insert, select

from ..core.clock import now
from .database import Database, UtcTime, metadata

SILENCE = timedelta(seconds=15)

workers = Table(
    "workers",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("seen_at", UtcTime, nullable=False),
)


class Workers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def beat(self, worker_id: str) -> set[str]:
        """Gives the workers that are alive."""
        outdated = (workers.c.id == worker_id) | (workers.c.seen_at < now() - SILENCE)
        with self._database.write() as connection:
            connection.execute(delete(workers).where(outdated))
            connection.execute(insert(workers).values(id=worker_id, seen_at=now()))
            return set(connection.scalars(select(workers.c.id)))

    def leave(self, worker_id: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(workers).where(workers.c.id == worker_id))
