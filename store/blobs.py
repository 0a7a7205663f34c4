"""A site's content: immutable, compressed, and named by its digest."""

import zlib
from typing import TypeVar

from sqlalchemy import (
    Column,
    Connection,
    LargeBinary,
    PrimaryKeyConstraint,
    String,
    Table,
    delete,
    insert,
    select,
)

from ..core.digest import digest
from ..core.errors import NotFound
from ..core.shape import Shape
from ..core.site import Site
from .database import Database, metadata
from .sites import hold_site, scope_of, site_scope

BATCH_SIZE = 50
S = TypeVar("S", bound=Shape)

blobs = Table(
    "blobs",
    metadata,
    *site_scope(),
    Column("digest", String(32), nullable=False),
    Column("content", LargeBinary, nullable=False),
    PrimaryKeyConstraint("site_id", "digest"),
)


class Blobs:
    """Writes go out in small batches, so a run never holds the write lock for long."""

    def __init__(self, database: Database, site: Site) -> None:
        self._database, self._site = database, site
        self._own = blobs.c.site_id == site.id
        self._unwritten: dict[str, bytes] = {}

    def put(self, content: bytes | Shape) -> str:
        data = content if isinstance(content, bytes) else content.to_bytes()
        name = digest(data)
        self._unwritten[name] = zlib.compress(data, 3)
        if len(self._unwritten) >= BATCH_SIZE:
            self.flush()
        return name

    def flush(self) -> None:
        if self._unwritten:
            with self._database.write() as connection:
                self.flush_within(connection)

    def flush_within(self, connection: Connection) -> None:
        hold_site(connection, self._site)
        stored = select(blobs.c.digest).where(self._own, blobs.c.digest.in_(self._unwritten))
        rows = [
            {**scope_of(self._site), "digest": name, "content": self._unwritten[name]}
            for name in self._unwritten.keys() - set(connection.scalars(stored))
        ]
        if rows:
            connection.execute(insert(blobs), rows)
        self._unwritten.clear()

    def keep_only(self, wanted: set[str], revision: int) -> None:
        """Delete the rest, for as long as `revision` is current. The caller holds the lease."""
        with self._database.read() as connection:
            stored = connection.scalars(select(blobs.c.digest).where(self._own))
            unused = list(set(stored) - wanted)
        for start in range(0, len(unused), BATCH_SIZE):
            batch = blobs.c.digest.in_(unused[start : start + BATCH_SIZE])
            with self._database.write() as connection:
                if hold_site(connection, self._site) != revision:
                    return
                connection.execute(delete(blobs).where(self._own, batch))

    def get(self, name: str) -> bytes:
        content = self._unwritten.get(name)
        if content is None:
            with self._database.read() as connection:
                query = select(blobs.c.content).where(self._own, blobs.c.digest == name)
                content = connection.scalar(query)
        if content is None:
            raise NotFound(f"This revision of {self._site.slug!r} has been removed.")
        return zlib.decompress(content)

    def load(self, name: str, shape: type[S]) -> S:
        return shape.model_validate_json(self.get(name))
