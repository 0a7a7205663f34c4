"""Webhooks and their delivery log."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import Query, Request

from ....core.shape import Json
from ....core.webhooks import Delivery, NewWebhook
from ....publish.listing import PAGE_SIZE, paged
from ....service.webhooks import subscriptions
from ..dependencies import KeyHolder, TheRuntime, base_url_of
from ..read_router import ReadRouter

router = ReadRouter(prefix="/api/v1/webhooks", tags=["management"])


@router.get("")
def webhooks(runtime: TheRuntime, caller: KeyHolder) -> Json:
    return {"webhooks": [hook.to_json() for hook in subscriptions.list_webhooks(runtime, caller)]}


@router.post("", status_code=201)
def new_webhook(runtime: TheRuntime, caller: KeyHolder, webhook: NewWebhook) -> Json:
    return subscriptions.create_webhook(runtime, caller, webhook).to_json()


@router.get("/deliveries")
def deliveries(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    webhook: str = "",
    site: str = "",
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> Json:
    found = subscriptions.delivery_log(runtime, caller, webhook, site, offset, PAGE_SIZE + 1)
    query = urlencode({**request.query_params, "offset": offset + PAGE_SIZE})
    link = f"{base_url_of(request)}{router.prefix}/deliveries?{query}"
    return paged("deliveries", found, Delivery.to_json, 0, lambda _: link)


@router.get("/{webhook}")
def one_webhook(runtime: TheRuntime, caller: KeyHolder, webhook: str) -> Json:
    return subscriptions.find_webhook(runtime, caller, webhook).to_json()


@router.delete("/{webhook}", status_code=204)
def delete_webhook(runtime: TheRuntime, caller: KeyHolder, webhook: str) -> None:
    subscriptions.delete_webhook(runtime, caller, webhook)
