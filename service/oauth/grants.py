"""Grants. Each is a key that nobody holds: its client uses it through short-lived tokens."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from ...core.access import Caller, Key, Scope, Tier
from ...core.clock import now
from ...core.errors import Forbidden, NotFound, Unauthenticated
from ...core.oauth import CodeBinding, GrantToken, OAuthClient, TokenKind
from ...core.site import Site
from ...core.urls import host_of
from ..access.audit import audit
from ..access.keys import PREFIX, NewKey, holder_of, issue, no_stronger
from ..access.secret import signature
from ..common.runtime import Runtime
from ..common.sites import find_site

LIFETIMES = {
    TokenKind.CODE: timedelta(minutes=5),
    TokenKind.ACCESS: timedelta(hours=1),
    TokenKind.REFRESH: timedelta(days=30),
}
MAX_GRANTS_PER_KEY = 100


@dataclass(frozen=True)
class Consent:
    """What a person lets a client do."""

    client: OAuthClient
    binding: CodeBinding
    resource: str
    """The address of the one MCP server at which the tokens will work."""
    site: str | None
    """That server's site. None for the server of all sites."""
    tier: Tier
    as_owner: bool = False


def create_grant(runtime: Runtime, maker: Caller, consent: Consent) -> str:
    """Makes a grant that is no stronger than `maker`'s key, and gives its authorization code."""
    key = maker.key
    assert key
    site = _own_site(runtime, maker, consent.site or key.site)
    if not key.tier.covers(consent.tier):
        raise Forbidden(f"This key has the tier `{key.tier}`, and cannot allow more. Choose less.")
    made = runtime.store.keys.made_by(key)
    if sum(bool(k.client and not k.revoked_at) for k in made) >= MAX_GRANTS_PER_KEY:
        raise Forbidden(f"This key has {MAX_GRANTS_PER_KEY} connections. Revoke one on Keys first.")
    returns_to = host_of(consent.binding.redirect_uri)[-100:]
    wanted = NewKey(
        name=f"{consent.client.name or 'OAuth client'} ({returns_to})",
        tier=consent.tier,
        scopes=(Scope.WRITE,) if consent.as_owner else (),
    )
    owner = runtime.store.organisations.get(key.org_id)
    request = no_stronger(wanted, maker, key)
    grant = issue(
        runtime, maker, request, owner, site, client=consent.client.id, resource=consent.resource
    )
    return _new_token(runtime, grant, TokenKind.CODE, consent.binding)


def _own_site(runtime: Runtime, maker: Caller, slug: str | None) -> Site | None:
    if not slug:
        return None
    with suppress(NotFound):
        site = find_site(runtime, maker, slug)
        if maker.reaches(site.org_id, site.id):
            return site
    raise Forbidden(f"This key is not for a site called {slug[:100]!r}.")


def find_token(runtime: Runtime, text: str, kind: TokenKind) -> tuple[GrantToken, Key] | None:
    """A token of this kind and its grant, unless either has expired or been revoked."""
    token = runtime.store.oauth_tokens.find(signature(runtime.settings, text))
    if not token or token.kind is not kind:
        return None
    grant = runtime.store.keys.with_id(token.key_id)
    if not grant or grant.revoked_at or (grant.expires_at and grant.expires_at <= now()):
        return None
    return token, grant


def redeem(runtime: Runtime, visitor: Caller, token: GrantToken, grant: Key) -> tuple[str, str]:
    """Swaps a code or a refresh token for a new access token and refresh token.

    A second use means that somebody else has a copy, so it revokes the grant.
    """
    with runtime.store.transaction():
        if runtime.store.oauth_tokens.use(token):
            access = _new_token(runtime, grant, TokenKind.ACCESS)
            return access, _new_token(runtime, grant, TokenKind.REFRESH)
    revoke_grant(runtime, visitor, grant, f"its {token.kind} token was used twice")
    raise Unauthenticated("This was used before, so the grant is revoked. Sign in again.")


def revoke_grant(runtime: Runtime, visitor: Caller, grant: Key, reason: str) -> None:
    """For its client's doing. People revoke a grant as they do any key."""
    runtime.store.keys.revoke(grant, now())
    site = runtime.store.sites.find(grant.site) if grant.site else None
    client = replace(visitor, key=grant)
    audit(runtime, client, "key.revoked", site, target=grant.id, details={"reason": reason})


def is_access_token(text: str) -> bool:
    return text.strip().startswith(_prefix(TokenKind.ACCESS))


def authenticate_token(runtime: Runtime, text: str, resource: str, visitor: Caller) -> Caller:
    """The caller that an access token stands for, if it was issued for `resource`."""
    found = find_token(runtime, text.strip(), TokenKind.ACCESS)
    if not found:
        raise Unauthenticated("This token has expired or been revoked.")
    if found[1].resource != resource:
        raise Unauthenticated("This token was issued for another address.")
    return holder_of(found[1], visitor)


def scopes_of(grant: Key) -> list[str]:
    """Its OAuth scopes: each tier that it covers, and its own scopes."""
    return [*(tier.value for tier in Tier if grant.tier.covers(tier)), *map(str, grant.scopes)]


def _prefix(kind: TokenKind) -> str:
    return f"{PREFIX}{kind}_"


def _new_token(
    runtime: Runtime, grant: Key, kind: TokenKind, binding: CodeBinding | None = None
) -> str:
    text = _prefix(kind) + secrets.token_hex(24)
    token = GrantToken(
        digest=signature(runtime.settings, text),
        kind=kind,
        key_id=grant.id,
        expires_at=now() + LIFETIMES[kind],
        binding=binding,
    )
    runtime.store.oauth_tokens.add(token)
    return text
