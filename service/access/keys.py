"""Making, checking and listing keys, and the organisations that hold them."""

import secrets
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from pydantic import Field, field_validator

from ...core.access import ANONYMOUS, LOCAL, Caller, IssuedKey, Key, Organisation, Scope, Tier
from ...core.clock import now, rfc3339
from ...core.errors import Clash, Forbidden, InvalidInput, NotFound, Unauthenticated
from ...core.moments import Moment
from ...core.shape import Input
from ...core.site import Site
from ...core.typed import Line
from ...core.urls import slugify
from ...store.organisations import FIRST_ORGANISATION
from ..common.runtime import Runtime
from ..common.sites import managed_site
from .audit import audit
from .secret import signature

PREFIX = "al_"
_FIRST_KEY_ID = "first"
MAX_SLUG_LENGTH = 30
"""It begins the slugs of the organisation's sites, and must leave them room."""


class NewKey(Input):
    name: Line = ""
    tier: Tier = Field(
        default=Tier.AUTHENTICATED, description="If left out, `public` for the scope `read`."
    )
    scopes: tuple[Scope, ...] = Field(default=(), max_length=16)
    site: Line | None = None
    expires_at: Moment | None = Field(default=None, description="UTC, unless it says otherwise.")
    rate_limit: int | None = Field(default=None, ge=1, le=10**9, description="Requests a minute.")

    @field_validator("expires_at")
    @classmethod
    def _in_the_future(cls, moment: datetime | None) -> datetime | None:
        if moment and (moment <= now() or moment.year == datetime.max.year):
            raise ValueError("must be in the future, and before the year 9999")
        return moment


def create_key(
    runtime: Runtime, caller: Caller, request: NewKey, org: str | None = None
) -> IssuedKey:
    """Make a key for the caller's organisation. Only a local caller may name another `org`."""
    caller.require(Scope.ADMIN)
    if set(request.scopes) == {Scope.READ} and "tier" not in request.model_fields_set:
        request = request.replace(tier=Tier.PUBLIC)  # a key for looking must not send enquiries
    if caller.key:
        request = no_stronger(request, caller, caller.key)
    site = managed_site(runtime, caller, request.site, Scope.ADMIN) if request.site else None
    organisations = runtime.store.organisations
    named = organisations.id_of(slugify(org)) if org and caller.local else caller.org_id
    owner = organisations.get(named or (site.org_id if site else FIRST_ORGANISATION))
    if site and site.org_id != owner.id:
        raise InvalidInput(f"The site {site.slug!r} does not belong to {owner.slug!r}.")
    if Scope.OPERATOR in request.scopes and (site or owner.id != FIRST_ORGANISATION):
        raise InvalidInput("An `operator` key belongs to the first organisation, and to no site.")
    return issue(runtime, caller, request, owner, site)


def widest_scopes(org: str | None, site: str | None) -> list[Scope]:
    confined = site or slugify(org or FIRST_ORGANISATION) != FIRST_ORGANISATION
    return [scope for scope in Scope if not (confined and scope is Scope.OPERATOR)]


def no_stronger(request: NewKey, caller: Caller, maker: Key) -> NewKey:
    """Refuses a key stronger than its maker. A bound that is left open becomes the maker's."""
    if not maker.tier.covers(request.tier):
        if "tier" in request.model_fields_set:
            raise Forbidden(f"A key of the tier `{maker.tier}` cannot make a stronger one.")
        request = request.replace(tier=maker.tier)
    for scope in request.scopes:
        caller.require(scope)
    bounds: dict[str, Any] = {"site": request.site or maker.site}
    for name, words in (("expires_at", "lasts longer"), ("rate_limit", "has a higher rate limit")):
        asked, own = getattr(request, name), getattr(maker, name)
        if asked and own and asked > own:
            raise Forbidden(f"A key cannot make one that {words} than itself.")
        bounds[name] = asked or own
    return request.replace(**bounds)


def issue(
    runtime: Runtime,
    caller: Caller,
    request: NewKey,
    owner: Organisation,
    site: Site | None = None,
    key_id: str | None = None,
    *,
    client: str = "",
    resource: str = "",
) -> IssuedKey:
    """Makes a key without checking who asks. `client` and `resource` make it an OAuth grant."""
    token = PREFIX + secrets.token_hex(24)
    key = IssuedKey(
        id=key_id or secrets.token_hex(6),
        key=token,
        prefix=token[: len(PREFIX) + 6],
        name=request.name,
        tier=request.tier,
        scopes=tuple(scope for scope in Scope if scope in request.scopes),
        org=owner.slug,
        org_id=owner.id,
        site=site.slug if site else None,
        site_id=site.id if site else None,
        created_at=now(),
        created_by=caller.actor,
        expires_at=request.expires_at,
        rate_limit=request.rate_limit,
        client=client,
        resource=resource,
    )
    with runtime.store.transaction():
        runtime.store.keys.require_valid(caller.key)
        runtime.store.keys.add(key, signature(runtime.settings, token))
    details = request.to_json() | {"tier": key.tier, "client": client, "resource": resource}
    audit(runtime, caller, "key.created", site, target=key.id, details=details, org_id=owner.id)
    return key


def first_admin_key(runtime: Runtime) -> IssuedKey | None:
    """A key that may do everything, unless the installation has had one."""
    keys = runtime.store.keys.of(FIRST_ORGANISATION)
    if not any(Scope.OPERATOR in key.scopes for key in keys):
        request = NewKey(name="admin", tier=Tier.RESTRICTED, scopes=tuple(Scope))
        owner = runtime.store.organisations.get(FIRST_ORGANISATION)
        with suppress(Clash):  # the fixed id lets only one of two starting servers make it
            return issue(runtime, LOCAL, request, owner, key_id=_FIRST_KEY_ID)
    return None


def authenticate(runtime: Runtime, token: str, visitor: Caller = ANONYMOUS) -> Caller:
    """The caller who holds this token, with the address and user agent of `visitor`."""
    digest = signature(runtime.settings, token.strip())
    return holder_of(runtime.store.keys.with_digest(digest), visitor)


def holder_of(key: Key | None, visitor: Caller) -> Caller:
    """The caller for a visitor who has proved to hold this key. Refuses an invalid key."""
    if not key:
        raise Unauthenticated("This key is not known.")
    if key.revoked_at:
        raise Unauthenticated("This key has been revoked.")
    if key.expires_at and key.expires_at <= datetime.now(UTC):
        raise Unauthenticated(f"This key expired at {rfc3339(key.expires_at)}.")
    return replace(visitor, local=False, key=key, tier=key.tier, scopes=key.scopes)


def list_keys(runtime: Runtime, caller: Caller) -> list[Key]:
    caller.require(Scope.ADMIN)
    keys = runtime.store.keys.of(caller.org_id)
    return [key for key in keys if caller.reaches(key.org_id, key.site_id)]


def find_key(runtime: Runtime, caller: Caller, key_id: str) -> Key:
    caller.require(Scope.ADMIN)
    key = runtime.store.keys.with_id(slugify(key_id))
    if not key or not caller.reaches(key.org_id, key.site_id):
        raise NotFound("There is no key with that id.")
    return key


class NewOrganisation(Input):
    name: Line = ""
    slug: Line = ""


class FoundedOrganisation(Organisation):
    admin_key: IssuedKey


def create_organisation(
    runtime: Runtime, caller: Caller, request: NewOrganisation
) -> FoundedOrganisation:
    """Make an organisation with its first admin key, which no other organisation could make."""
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
