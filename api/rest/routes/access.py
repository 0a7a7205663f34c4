"""Keys, organisations and the audit log."""

from typing import Annotated

from fastapi import Query, Request, Response

from ....core.access import AuditEntry, IssuedKey, Key, Organisation
from ....core.shape import Json
from ....core.typed import Line
from ....publish.publication import PAGE_SIZE
from ....service.access import keys, revocation
from ....service.access.audit import audit_entries
from ....service.access.keys import FoundedOrganisation, NewKey, NewOrganisation
from ....service.access.revocation import Revocation
from ..dependencies import KeyHolder, ReadRouter, TheRuntime
from ..paging import Offset, newest_first, page_from, page_shape

router = ReadRouter(prefix="/api/v1", tags=["management"])


@router.get("/keys", response_model=page_shape("keys", Key))
def list_keys(request: Request, runtime: TheRuntime, caller: KeyHolder, offset: Offset = 0) -> Json:
    return page_from(request, "keys", keys.list_keys(runtime, caller)[offset:], offset)


@router.post("/keys", status_code=201)
def create_key(runtime: TheRuntime, caller: KeyHolder, key: NewKey) -> IssuedKey:
    return keys.create_key(runtime, caller, key)


@router.get("/keys/{key}")
def get_key(runtime: TheRuntime, caller: KeyHolder, key: str) -> Key:
    return keys.find_key(runtime, caller, key)


@router.delete(
    "/keys/{key}",
    response_model=Revocation,
    responses={204: {"description": "The key is revoked, and nothing else ended with it."}},
)
def revoke_key(
    runtime: TheRuntime,
    caller: KeyHolder,
    key: str,
    keep: Annotated[bool, Query(description="Keep the keys and webhooks that it made.")] = False,
) -> Revocation | Response:
    done = revocation.revoke_key(runtime, caller, key, keep=keep)
    return done if done.ended_more else Response(status_code=204)


@router.get("/orgs", response_model=page_shape("orgs", Organisation))
def list_orgs(request: Request, runtime: TheRuntime, caller: KeyHolder, offset: Offset = 0) -> Json:
    found = keys.list_organisations(runtime, caller)
    return page_from(request, "orgs", found[offset:], offset)


@router.post("/orgs", status_code=201)
def create_org(runtime: TheRuntime, caller: KeyHolder, org: NewOrganisation) -> FoundedOrganisation:
    return keys.create_organisation(runtime, caller, org)


@router.get("/audit", response_model=page_shape("entries", AuditEntry))
def list_audit_entries(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    before: Annotated[int | None, Query(ge=0, lt=2**63, description="An entry's id.")] = None,
    site: Line | None = None,
    event: Line | None = None,
) -> Json:
    entries = audit_entries(runtime, caller, PAGE_SIZE + 1, before, site, event)
    return newest_first(request, "entries", entries)
