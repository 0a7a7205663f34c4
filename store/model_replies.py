"""What the model found on a site's pages, so that no text is paid for twice."""

from sqlalchemy import JSON, Column, PrimaryKeyConstraint, String, Table, delete, insert, select

from ..core.digest import digest
from ..core.findings import ModelReply
from ..core.site import Site
from .database import Database, metadata
from .sites import scope_of, site_scope

model_replies = Table(
    "model_replies",
    metadata,
    *site_scope(),
    Column("page", String(32), nullable=False),
    Column("replies", JSON, nullable=False),
    PrimaryKeyConstraint("site_id", "page"),
)


class ModelReplies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, site: Site) -> dict[str, list[ModelReply]]:
        """By URL, the newest first."""
        query = select(model_replies.c.replies).where(model_replies.c.site_id == site.id)
        with self._database.read() as connection:
            pages = [list(map(ModelReply.model_validate, r)) for r in connection.scalars(query)]
        return {replies[0].url: replies for replies in pages}

    def replace(self, site: Site, replies: list[ModelReply]) -> None:
        """Those of one page."""
        page = digest(replies[0].url)
        own = (model_replies.c.site_id == site.id) & (model_replies.c.page == page)
        row = {"page": page, "replies": [reply.to_json() for reply in replies]}
        with self._database.write() as connection:
            connection.execute(delete(model_replies).where(own))
            connection.execute(insert(model_replies).values(scope_of(site) | row))
