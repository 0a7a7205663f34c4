"""Owners' corrections. They are written with the revision that publishes them."""

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    PrimaryKeyConstraint,
    String,
    Table,
    delete,
    insert,
    select,
)

from ..core.corrections import Correction
from ..core.site import Site
from .database import Database, metadata
from .sites import scope_of, site_scope

corrections = Table(
    "corrections",
    metadata,
    *site_scope(),
    Column("id", String(32), nullable=False),
    Column("correction", JSON, nullable=False),
    PrimaryKeyConstraint("site_id", "id"),
)


class Corrections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, site: Site) -> list[Correction]:
        query = select(corrections.c.correction).where(corrections.c.site_id == site.id)
        with self._database.read() as connection:
            found = map(Correction.model_validate, connection.scalars(query))
            return sorted(found, key=lambda c: (c.entity, c.field, c.part))

    def replace(self, connection: Connection, site: Site, wanted: list[Correction]) -> None:
        connection.execute(delete(corrections).where(corrections.c.site_id == site.id))
        if rows := [scope_of(site) | {"id": c.id, "correction": c.to_json()} for c in wanted]:
            connection.execute(insert(corrections), rows)
