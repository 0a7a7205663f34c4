"""Connections, transactions and backups, alike on SQLite and PostgreSQL."""

import os
import sqlite3
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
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
from ..core.shape import Json

_SECONDS_TO_WAIT = 30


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
            self.engine = create_engine(url, pool_pre_ping=not url.startswith("sqlite"))
        except ImportError:
            raise Unavailable("PostgreSQL needs the `postgres` extra of ai-agent-layer.") from None
        except (ArgumentError, ValueError) as error:
            raise InvalidInput(f"AGENTLAYER_DATABASE_URL cannot be used: {error}") from None
        self._transaction = _Transaction()
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        if self.is_sqlite:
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
        """Keep it short: SQLite has one writer at a time. `clash` explains a broken constraint."""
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
        """Whether it touched any row."""
        with self.write(clash) as connection:
            return bool(connection.execute(statement).rowcount)

    def close(self) -> None:
        self.engine.dispose()


class Repository:
    """The SQL of one subject."""

    def __init__(self, database: Database) -> None:
        self._database = database


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    connection.execute(f"PRAGMA busy_timeout={_SECONDS_TO_WAIT * 1000}")
    connection.execute("PRAGMA foreign_keys=ON")
    # Of two processes that open a new file together, SQLite may refuse one without waiting.
    for _ in range(10):
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode=WAL")
            return
        time.sleep(0.05)
    connection.execute("PRAGMA journal_mode=WAL")


def copy_sqlite(source: Path, target: Path) -> None:
    """A file that was never needed is not there, and is left out."""
    if not source.is_file():
        return
    try:
        with closing(sqlite3.connect(source, timeout=60)) as connection:
            connection.execute("VACUUM INTO ?", (str(target),))
    except sqlite3.DatabaseError as error:
        raise Unavailable(f"{source} could not be copied: {error}") from None


def dump_postgresql(url: URL, target: Path) -> None:
    # The password goes by the environment, where other users of the machine cannot see it.
    address = URL.create(
        "postgresql", url.username, None, url.host, url.port, url.database, url.query
    )
    environment = os.environ | ({"PGPASSWORD": url.password} if url.password else {})
    command = ["pg_dump", "--format=custom", f"--file={target}", f"--dbname={address}"]
    try:
        subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise Unavailable("A backup of PostgreSQL needs `pg_dump` on PATH.") from None
    except subprocess.CalledProcessError as error:
        raise Unavailable(f"pg_dump failed: {error.stderr.strip()}") from None
