"""Keys, organisations and the audit log."""

from typing import Annotated

from fastapi import Query, Request

from ....core.access import Key, Organisation
from ....core.shape import Json
from ....publish.listing import PAGE_SIZE, paged
from ....service.access.audit import audit_entries
from ....service.access.keys import NewKey, create_key, find_key, list_keys, revoke_key
from ....service.access.organisations import (
    NewOrganisation,
    create_organisation,
    list_organisations,
)
from ..dependencies import KeyHolder, Offset, TheRuntime, base_url_of
from ..newest_first import newest_first
from ..read_router import ReadRouter

router = ReadRouter(prefix="/api/v1", tags=["management"])
Filter = Annotated[str | None, Query(max_length=200, pattern=r"^[^\x00]*$")]


@router.get("/keys")
def keys(request: Request, runtime: TheRuntime, caller: KeyHolder, offset: Offset = 0) -> Json:
    link = f"{base_url_of(request)}/api/v1/keys?offset="
    return paged("keys", list_keys(runtime, caller), Key.to_json, offset, lambda n: f"{link}{n}")


@router.post("/keys", status_code=201)
def new_key(runtime: TheRuntime, caller: KeyHolder, key: NewKey) -> Json:
    return create_key(runtime, caller, key).to_json()


@router.get("/keys/{key}")
def one_key(runtime: TheRuntime, caller: KeyHolder, key: str) -> Json:
    return find_key(runtime, caller, key).to_json()


@router.delete("/keys/{key}", status_code=204)
def revoke(runtime: TheRuntime, caller: KeyHolder, key: str) -> None:
    revoke_key(runtime, caller, key)


@router.get("/orgs")
def orgs(request: Request, runtime: TheRuntime, caller: KeyHolder, offset: Offset = 0) -> Json:
    link, found = f"{base_url_of(request)}/api/v1/orgs?offset=", list_organisations(runtime, caller)
    return paged("orgs", found, Organisation.to_json, offset, lambda n: f"{link}{n}")


@router.post("/orgs", status_code=201)
def new_org(runtime: TheRuntime, caller: KeyHolder, org: NewOrganisation) -> Json:
    return create_organisation(runtime, caller, org).to_json()


@router.get("/audit")
def audit(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    before: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    site: Filter = None,
    event: Filter = None,
) -> Json:
    entries = audit_entries(runtime, caller, PAGE_SIZE + 1, before, site, event)
    return newest_first(request, "entries", entries)
