"""A value that changes whenever a site's row or its action rules do, and is cheap to read."""

from functools import cached_property
from sqlite3 import Connection, Error
from threading import Lock
from typing import cast

from sqlalchemy import text

from ..core.errors import Unavailable
from .database import Database

_QUERY = """
    SELECT sites.*, action, tier, enabled
    FROM sites LEFT JOIN action_rules ON action_rules.site_id = sites.id
    WHERE slug = :slug ORDER BY action
"""


class Stamp:
    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, Lock()
        self.is_instant = database.is_sqlite
        """Reading it waits for no network and no writer."""

    @cached_property
    def _own(self) -> Connection:
        # Every request for a file reads a stamp, and SQLAlchemy would be most of its cost.
        pooled = self._database.engine.raw_connection()
        own = cast(Connection, pooled.driver_connection)
        pooled.detach()
        return own

    def of(self, slug: str) -> object:
        """The site's stamp, which is only for comparing with an earlier one."""
        if not self._database.is_sqlite:
            return self._database.rows(text(_QUERY).bindparams(slug=slug))
        try:
            with self._lock:
                return self._own.execute(_QUERY, {"slug": slug}).fetchall()
        except Error as error:
            raise Unavailable(f"The database cannot be used: {error}") from error

    def close(self) -> None:
        if own := vars(self).pop("_own", None):
            own.close()
