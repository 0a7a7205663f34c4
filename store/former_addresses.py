"""What a site had at an address that it has left, kept in case it returns there."""

from sqlalchemy import JSON, Column, PrimaryKeyConstraint, String, Table, delete, select

from ..core.changes import FactStep
from ..core.corrections import Correction
from ..core.digest import digest
from ..core.shape import Shape
from ..core.site import Site
from .database import Repository, metadata
from .sites import scope_of, site_scope

former_addresses = Table(
    "former_addresses",
    metadata,
    *site_scope(),
    Column("address", String(32), nullable=False),
    Column("kept", JSON, nullable=False),
    PrimaryKeyConstraint("site_id", "address"),
)


class Kept(Shape):
    corrections: tuple[Correction, ...]
    history: tuple[FactStep, ...]
    """The oldest first."""
    keys: dict[str, str]
    """The entities' permanent keys, to which the corrections and the history refer."""


class FormerAddresses(Repository):
    def kept(self, site: Site, address: str) -> Kept | None:
        query = select(former_addresses.c.kept).filter_by(site_id=site.id, address=digest(address))
        found = self._database.value(query)
        return Kept.model_validate(found) if found else None

    def keep(self, site: Site, address: str, kept: Kept) -> None:
        row = scope_of(site) | {"address": digest(address), "kept": kept.to_json()}
        with self._database.write():
            self.forget(site, address)
            self._database.insert(former_addresses, row)

    def forget(self, site: Site, address: str) -> None:
        which = {"site_id": site.id, "address": digest(address)}
        self._database.change(delete(former_addresses).filter_by(**which))
