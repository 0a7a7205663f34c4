"""Keys and tenants for tests."""

from agentlayer.core.access import LOCAL
from agentlayer.service.access.keys import (
    NewKey,
    NewOrganisation,
    authenticate,
    create_key,
    create_organisation,
)


def make_key(layer, *scopes, tier="restricted", org=None, **bounds):
    """The key's text. `bounds` are site, expires_at and rate_limit."""
    request = NewKey(name="test", tier=tier, scopes=scopes, **bounds)
    return create_key(layer.runtime, LOCAL, request, org).key


def make_tenant(layer, slug):
    """The text of a new organisation's admin key."""
    return create_organisation(layer.runtime, LOCAL, NewOrganisation(slug=slug)).admin_key.key


def bearer(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


def caller_with(layer, key):
    return authenticate(layer.runtime, key)
