"""Bringing a database up to this version's tables."""

from importlib.resources import files

from sqlalchemy import Connection, inspect, text

from ..core.errors import Unavailable
from .database import Database

_MIGRATION_LOCK = 8787


def migrate(database: Database) -> None:
    names = (file.name for file in files("agentlayer.store.migrations.versions").iterdir())
    versions = sorted(name[:4] for name in names if name[:4].isdigit())
    with database.read() as connection:
        stored = _stored_versions(connection)
    if not stored <= set(versions):
        raise Unavailable("This database is from a newer release. Upgrade Agent Layer to open it.")
    if stored != {versions[-1]}:
        _upgrade(database)


def _stored_versions(connection: Connection) -> set[str]:
    if not inspect(connection).has_table("alembic_version"):
        return set()
    return set(connection.scalars(text("SELECT version_num FROM alembic_version")))


def _upgrade(database: Database) -> None:
    from alembic import command, config  # slow to import, and rarely needed

    settings = config.Config()
    settings.set_main_option("script_location", "agentlayer.store:migrations")
    with database.write() as connection:
        if not database.is_sqlite:  # nodes that start together take turns
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
        settings.attributes["connection"] = connection
        command.upgrade(settings, "head")
