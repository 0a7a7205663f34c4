"""API keys, of which only digests are kept, and the dashboard's sessions."""

from datetime import datetime

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    ForeignKey,
    Integer,
    String,
    Table,
    Text,
    delete,
    select,
    update,
)

from ..core.access import Key
from ..core.clock import now
from ..core.errors import Unauthenticated
from .database import Repository, UtcTime, metadata
from .organisations import organisations
from .sites import sites

keys = Table(
    "keys",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("org_id", String(32), ForeignKey(organisations.c.id), nullable=False),
    Column("site_id", String(32), ForeignKey(sites.c.id, ondelete="CASCADE")),
    Column("digest", String(64), nullable=False, unique=True),
    Column("prefix", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("tier", Text, nullable=False),
    Column("scopes", JSON, nullable=False),
    Column("rate_limit", Integer),
    Column("created_by", Text, nullable=False, default=""),
    Column("created_at", UtcTime, nullable=False),
    Column("expires_at", UtcTime),
    Column("revoked_at", UtcTime),
    Column("client", Text, nullable=False, server_default=""),
    Column("resource", Text, nullable=False, server_default=""),
)

_NAMED = (
    select(keys, organisations.c.slug.label("org"), sites.c.slug.label("site"))
    .join(organisations, organisations.c.id == keys.c.org_id)
    .outerjoin(sites, sites.c.id == keys.c.site_id)
    .order_by(keys.c.created_at, keys.c.id)
)


class Keys(Repository):
    def add(self, key: Key, digest: str) -> None:
        row = {name: value for name, value in key if name in keys.c} | {"digest": digest}
        clash = "Another process made this key, or removed its site."
        self._database.insert(keys, row, clash=clash)

    def with_digest(self, digest: str) -> Key | None:
        return next(iter(self._where(keys.c.digest == digest)), None)

    def with_id(self, key_id: str) -> Key | None:
        return next(iter(self._where(keys.c.id == key_id)), None)

    def of(self, org_id: str | None) -> list[Key]:
        """An organisation's keys, or with None every key."""
        return self._where(keys.c.org_id == org_id) if org_id else self._where()

    def made_by(self, maker: Key) -> list[Key]:
        return self._where(keys.c.created_by == maker.actor)

    def revoke(self, key: Key, at: datetime) -> None:
        valid = update(keys).filter_by(id=key.id, revoked_at=None)
        self._database.change(valid.values(revoked_at=at))

    def require_valid(self, key: Key | None) -> None:
        """Call it in a transaction that adds something for a key, or a revocation may miss it."""
        if key:
            query = select(keys.c.revoked_at).filter_by(id=key.id).with_for_update(read=True)
            if self._database.value(query):
                raise Unauthenticated("This key has been revoked.")

    def _where(self, *conditions: ColumnElement[bool]) -> list[Key]:
        return [Key.model_validate(row) for row in self._database.rows(_NAMED.where(*conditions))]


sessions = Table(
    "sessions",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("key_id", String(32), ForeignKey(keys.c.id, ondelete="CASCADE"), nullable=False),
    Column("expires_at", UtcTime, nullable=False),
)


sent_forms = Table(
    "sent_forms",
    metadata,
    Column(
        "session_id", String(32), ForeignKey(sessions.c.id, ondelete="CASCADE"), primary_key=True
    ),
    Column("form_id", Text, primary_key=True),
)


class Sessions(Repository):
    def add(self, session_id: str, key_id: str, expires_at: datetime) -> None:
        row = {"id": session_id, "key_id": key_id, "expires_at": expires_at}
        with self._database.write():
            self._database.change(delete(sessions).where(sessions.c.expires_at < now()))
            self._database.insert(sessions, row)

    def key_id_of(self, session_id: str) -> str | None:
        return self._database.value(select(sessions.c.key_id).where(sessions.c.id == session_id))

    def add_form(self, session_id: str, form_id: str) -> None:
        """Raises Clash if the session has sent this form before."""
        self._database.insert(sent_forms, {"session_id": session_id, "form_id": form_id})

    def remove_form(self, session_id: str, form_id: str) -> None:
        self._database.change(delete(sent_forms).filter_by(session_id=session_id, form_id=form_id))

    def end(self, session_id: str) -> None:
        self._database.change(delete(sessions).where(sessions.c.id == session_id))
