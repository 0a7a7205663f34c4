"""Registered OAuth clients, and the digests of codes and tokens."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    String,
    Table,
    Text,
    delete,
    select,
    update,
)

from ..core.clock import now
from ..core.oauth import GrantToken, OAuthClient
from .access import keys
from .database import Repository, UtcTime, metadata

clients = Table(
    "oauth_clients",
    metadata,
    Column("id", String(64), primary_key=True),
    Column("name", Text, nullable=False),
    Column("redirect_uris", JSON, nullable=False),
    Column("auth_method", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
)

tokens = Table(
    "oauth_tokens",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("kind", Text, nullable=False),
    Column("key_id", String(32), ForeignKey(keys.c.id, ondelete="CASCADE"), nullable=False),
    Column("expires_at", UtcTime, nullable=False, index=True),
    Column("binding", JSON),
    Column("used", Boolean, nullable=False, default=False),
)


class OAuthClients(Repository):
    def add(self, client: OAuthClient, max_unused: int) -> None:
        """Adds a client, and forgets the oldest of those that hold no grant past `max_unused`."""
        in_use = select(keys.c.client).where(keys.c.revoked_at.is_(None))
        surplus = (
            select(clients.c.id)
            .where(clients.c.id.not_in(in_use))
            .order_by(clients.c.created_at.desc())
            .offset(max_unused - 1)
        )
        with self._database.write():
            self._database.change(delete(clients).where(clients.c.id.in_(surplus)))
            self._database.insert(clients, dict(client) | {"created_at": datetime.now(UTC)})

    def find(self, client_id: str) -> OAuthClient | None:
        rows = self._database.rows(select(clients).where(clients.c.id == client_id))
        return OAuthClient.model_validate(rows[0]) if rows else None


class OAuthTokens(Repository):
    def add(self, token: GrantToken) -> None:
        row = dict(token) | {"binding": token.binding and token.binding.to_json()}
        with self._database.write():
            self._database.change(delete(tokens).where(tokens.c.expires_at < now()))
            self._database.insert(tokens, row)

    def find(self, digest: str) -> GrantToken | None:
        """A token that has not expired. A used one is found too, so that its reuse is noticed."""
        query = select(tokens).where(tokens.c.digest == digest, tokens.c.expires_at > now())
        rows = self._database.rows(query)
        return GrantToken.model_validate(rows[0]) if rows else None

    def use(self, token: GrantToken) -> bool:
        """False if it had been used. Of two requests at once, only one gets True."""
        unused = update(tokens).where(tokens.c.digest == token.digest, ~tokens.c.used)
        return self._database.change(unused.values(used=True))
