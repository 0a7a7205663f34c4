"""Organisations. The first exists from the start."""

from sqlalchemy import Column, String, Table, Text, select

from ..core.errors import NotFound
from .database import Database, metadata

FIRST_ORGANISATION = "default"

organisations = Table(
    "organisations",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("slug", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
)


class Organisations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def id_of(self, slug: str) -> str:
        with self._database.read() as connection:
            found = connection.scalar(
                select(organisations.c.id).where(organisations.c.slug == slug)
            )
        if not found:
            raise NotFound(f"There is no organisation {slug!r}.")
        return found
