"""A value that changes whenever any process commits, and costs less to read than a row."""

from functools import cached_property
from sqlite3 import Connection, Error
from threading import Lock
from typing import cast

from ..core.errors import Unavailable
from .database import Database


class Stamp:
    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, Lock()
        self.is_instant = database.is_sqlite
        """Reading it waits for no network and no writer."""

    @cached_property
    def _watcher(self) -> Connection:
        # SQLite counts the commits of other connections, so this one does nothing else.
        connection = self._database.engine.raw_connection()
        watcher = cast(Connection, connection.driver_connection)
        connection.detach()
        return watcher

    def read(self) -> object:
        if not self._database.is_sqlite:
            with self._database.read() as connection:
                return connection.exec_driver_sql("SELECT pg_current_snapshot()::text").scalar()
        try:
            with self._lock:
                return self._watcher.execute("PRAGMA data_version").fetchall()
        except Error as error:
            raise Unavailable(f"The database cannot be used: {error}") from error

    def close(self) -> None:
        if watcher := vars(self).pop("_watcher", None):
            watcher.close()
