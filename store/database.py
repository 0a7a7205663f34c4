"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import (
    Connection,
    DateTime,
    Dialect,
    Executable,
    MetaData,
    Table,
    TypeDecorator,
    create_engine,
    event,
)
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError, OperationalError

from ..core.errors import Clash, InvalidInput, Unavailable
from ..core.files import keep_private
from ..core.shape import Json

_SECONDS_TO_WAIT = 30
ENCODING = {"client_encoding": "utf8"}
"""Without it, a PostgreSQL database in SQL_ASCII gives bytes in place of text."""
_POSTGRESQL: Json = {"pool_pre_ping": True, "connect_args": ENCODING}

metadata = MetaData()


class UtcTime(TypeDecorator[datetime]):
    """SQLite forgets the time zone, so every time is stored as plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class _Transaction(threading.local):
    connection: Connection | None = None


class Database:
    """While a thread has a transaction open, all its reads and writes are part of it."""

    def __init__(self, url: str) -> None:
        try:
            self.engine = create_engine(url, **({} if url.startswith("sqlite") else _POSTGRESQL))
        except ImportError:
            raise Unavailable("PostgreSQL needs the `postgres` extra of ai-agent-layer.") from None
        except (ArgumentError, ValueError) as error:
            raise InvalidInput(f"AGENTLAYER_DATABASE_URL cannot be used: {error}") from None
        self._transaction = _Transaction()
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        if self.is_sqlite:
            keep_private(Path(self.engine.url.database or ""))
            event.listen(self.engine, "connect", _prepare_sqlite)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        if self._transaction.connection:
            yield self._transaction.connection
            return
        try:
            with self.engine.connect() as connection:
                yield connection
        except DatabaseError as error:
            if type(error) not in (DatabaseError, OperationalError):
                raise  # a fault of ours, not of the database
            raise Unavailable(f"The database cannot be used: {error.orig}") from error

    @contextmanager
    def write(self, clash: str = "") -> Iterator[Connection]:
        """A transaction, which blocks SQLite's other writers. `clash` explains a conflict."""
        try:
            with self.read() as connection:
                if self._transaction.connection:
                    yield connection
                    return
                if self.is_sqlite:
                    # A transaction that takes the lock only at its first write cannot wait for it.
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                self._transaction.connection = connection
                try:
                    yield connection
                finally:
                    self._transaction.connection = None
                connection.commit()
        except IntegrityError as error:
            raise Clash(clash or "Another process changed or removed this meanwhile.") from error

    def rows(self, query: Executable) -> list[Json]:
        with self.read() as connection:
            return [dict(row) for row in connection.execute(query).mappings()]

    def values(self, query: Executable) -> Sequence[Any]:
        """The first column."""
        with self.read() as connection:
            return connection.scalars(query).all()

    def value(self, query: Executable) -> Any:
        """The first column of the first row, or None."""
        with self.read() as connection:
            return connection.scalar(query)

    def insert(self, table: Table, *rows: Json, clash: str = "") -> None:
        if rows:
            with self.write(clash) as connection:
                connection.execute(table.insert(), rows)

    def change(self, statement: Executable, clash: str = "") -> bool:
        """Run an update or a delete. Gives whether it touched any row."""
        with self.write(clash) as connection:
            return bool(connection.execute(statement).rowcount)

    def checkpoint(self, *, wait: bool) -> None:
        """Move SQLite's write-ahead log into the main file. With `wait`, empty the log too."""
        if self.is_sqlite:
            with suppress(Unavailable), self.read() as connection:
                mode = "TRUNCATE" if wait else "PASSIVE"
                connection.exec_driver_sql(f"PRAGMA wal_checkpoint({mode})")

    def close(self) -> None:
        self.checkpoint(wait=False)
        self.engine.dispose()


class Repository:
    """The SQL of one subject."""

    def __init__(self, database: Database) -> None:
        self._database = database


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    connection.execute(f"PRAGMA busy_timeout={_SECONDS_TO_WAIT * 1000}")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")  # or deleted enquiries stay in free pages
    # Of two processes that open a new file together, SQLite may refuse one without waiting.
    for _ in range(10):
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode=WAL")
            return
        time.sleep(0.05)
    connection.execute("PRAGMA journal_mode=WAL")
