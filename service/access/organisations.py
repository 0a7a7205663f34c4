"""Making and listing organisations."""

from uuid import uuid4

from ...core.access import Caller, IssuedKey, Organisation, Scope, Tier
from ...core.errors import InvalidInput
from ...core.shape import Input
from ...core.typed import Line
from ...core.urls import slugify
from ..runtime import Runtime
from .audit import audit
from .keys import NewKey, issue, widest_scopes

MAX_SLUG_LENGTH = 30
"""It begins the slugs of the organisation's sites, and must leave them room."""


class NewOrganisation(Input):
    name: Line = ""
    slug: Line = ""


class FoundedOrganisation(Organisation):
    admin_key: IssuedKey


def create_organisation(
    runtime: Runtime, caller: Caller, request: NewOrganisation
) -> FoundedOrganisation:
    """It comes with an admin key, because no key of another organisation can make it one."""
    caller.require(Scope.OPERATOR)
    slug = slugify(request.slug or request.name)
    if not 0 < len(slug) <= MAX_SLUG_LENGTH:
        raise InvalidInput(f"An organisation needs a slug of 1 to {MAX_SLUG_LENGTH} characters.")
    org = Organisation(id=uuid4().hex, slug=slug, name=request.name or slug)
    runtime.store.organisations.add(org)
    audit(runtime, caller, "org.created", target=slug)
    scopes = tuple(widest_scopes(slug, None))
    key = issue(runtime, caller, NewKey(name="admin", tier=Tier.RESTRICTED, scopes=scopes), org)
    return FoundedOrganisation(**dict(org), admin_key=key)


def list_organisations(runtime: Runtime, caller: Caller) -> list[Organisation]:
    """The operator sees them all, and anyone else their own."""
    caller.require(Scope.READ)
    everyone = runtime.store.organisations.all()
    return [org for org in everyone if caller.has(Scope.OPERATOR) or org.id == caller.org_id]
