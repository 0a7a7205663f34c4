"""The format of stored data: one number for every database, raised by Alembic's migrations."""

from enum import StrEnum
from threading import Lock

from sqlalchemy import Connection, column, func, inspect, select, table

from ..core.errors import Unavailable
from .database import Database

FORMAT = "0005"
"""The latest migration. Naming it here spares an up-to-date store the import of Alembic."""
FORMAT_TABLE = "agentlayer_format"
_ADVISORY_LOCK = 8787

_migrating = Lock()  # Alembic keeps its context in globals


class DatabaseRole(StrEnum):
    """PostgreSQL holds both in one database, and SQLite each in a file."""

    SITES = "sites"
    ANALYTICS = "analytics"


def migrate(database: Database, parts: set[DatabaseRole]) -> None:
    with database.read() as connection:
        stored = _stored_format(connection)
    if stored > FORMAT:
        raise Unavailable(
            f"{database.engine.url.database} is from a newer release: it has format {stored}, and "
            f"this one reads up to {FORMAT}. Upgrade Agent Layer to open it."
        )
    if stored < FORMAT:
        with _migrating:
            _upgrade(database, parts)


def _stored_format(connection: Connection) -> str:
    if not inspect(connection).has_table(FORMAT_TABLE):
        return ""
    return connection.scalar(select(table(FORMAT_TABLE, column("version_num")))) or ""


def _upgrade(database: Database, parts: set[DatabaseRole]) -> None:
    from alembic import command, config

    settings = config.Config()
    settings.set_main_option("script_location", "agentlayer.store:migrations")
    with database.read() as connection:
        # Processes that start together take turns, and all but the first find nothing to do.
        if database.is_sqlite:
            # SQLite alters a table by dropping it, which would cascade to every row beneath.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.detach()
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        settings.attributes |= {"connection": connection, "parts": parts, "table": FORMAT_TABLE}
        command.upgrade(settings, FORMAT)
        connection.commit()
