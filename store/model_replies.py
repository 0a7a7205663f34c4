"""What the model found on a site's pages, so that no text is paid for twice."""

from sqlalchemy import JSON, Column, PrimaryKeyConstraint, String, Table, delete, select

from ..core.claims import ModelReply
from ..core.digest import digest
from ..core.site import Site
from .database import Repository, metadata
from .sites import scope_of, site_scope

model_replies = Table(
    "model_replies",
    metadata,
    *site_scope(),
    Column("url_digest", String(32), nullable=False),
    Column("replies", JSON, nullable=False),
    PrimaryKeyConstraint("site_id", "url_digest"),
)


class ModelReplies(Repository):
    def of(self, site: Site) -> dict[str, list[ModelReply]]:
        """The site's stored replies by URL, the newest first."""
        query = select(model_replies.c.replies).where(model_replies.c.site_id == site.id)
        return {
            replies[0]["url"]: [ModelReply.model_validate(reply) for reply in replies]
            for replies in self._database.values(query)
        }

    def replace(self, site: Site, replies: list[ModelReply]) -> None:
        """Replace the stored replies of one page."""
        page = scope_of(site) | {"url_digest": digest(replies[0].url)}
        with self._database.write():
            self._database.change(delete(model_replies).filter_by(**page))
            self._database.insert(model_replies, page | {"replies": [r.to_json() for r in replies]})
