"""Organisations. The first exists from the start."""

from sqlalchemy import Column, String, Table, Text, insert, select
from sqlalchemy.exc import IntegrityError

from ..core.access import Organisation
from ..core.errors import Clash, NotFound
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
        return self._one(organisations.c.slug, slug).id

    def get(self, org_id: str) -> Organisation:
        return self._one(organisations.c.id, org_id)

    def all(self) -> list[Organisation]:
        with self._database.read() as connection:
            rows = connection.execute(select(organisations).order_by(organisations.c.slug))
            return [Organisation.model_validate(dict(row)) for row in rows.mappings()]

    def add(self, org: Organisation) -> None:
        try:
            with self._database.write() as connection:
                connection.execute(insert(organisations).values(dict(org)))
        except IntegrityError:
            raise Clash(f"The organisation {org.slug!r} exists already.") from None

    def _one(self, column: Column[str], value: str) -> Organisation:
        with self._database.read() as connection:
            found = connection.execute(select(organisations).where(column == value)).first()
        if not found:
            raise NotFound(f"There is no organisation {value!r}.")
        return Organisation.model_validate(found._asdict())
