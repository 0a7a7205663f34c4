"""Webhooks and their delivery log."""

from fastapi import Request

from ....core.shape import Json
from ....core.webhooks import Attempt, Delivery, NewWebhook, Webhook
from ....publish.publication import PAGE_SIZE
from ....service.webhooks import subscriptions
from ..dependencies import KeyHolder, ReadRouter, TheRuntime
from ..paging import Offset, page_from, page_shape

router = ReadRouter(prefix="/api/v1/webhooks", tags=["management"])


@router.get("", response_model=page_shape("webhooks", Webhook))
def list_webhooks(
    request: Request, runtime: TheRuntime, caller: KeyHolder, offset: Offset = 0
) -> Json:
    found = subscriptions.list_webhooks(runtime, caller)
    return page_from(request, "webhooks", found[offset:], offset)


@router.post("", status_code=201)
def create_webhook(runtime: TheRuntime, caller: KeyHolder, webhook: NewWebhook) -> Webhook:
    return subscriptions.create_webhook(runtime, caller, webhook)


@router.get("/deliveries", response_model=page_shape("deliveries", Delivery))
def list_deliveries(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    webhook: str = "",
    site: str = "",
    offset: Offset = 0,
) -> Json:
    rest = subscriptions.delivery_log(runtime, caller, webhook, site, offset, PAGE_SIZE + 1)
    return page_from(request, "deliveries", rest, offset)


@router.post("/deliveries/{delivery}/replay", status_code=202)
def replay_delivery(runtime: TheRuntime, caller: KeyHolder, delivery: str) -> Delivery:
    return subscriptions.replay_delivery(runtime, caller, delivery)


@router.post("/{webhook}/test")
def send_test_message(runtime: TheRuntime, caller: KeyHolder, webhook: str) -> Attempt:
    return subscriptions.send_test(runtime, caller, webhook)


@router.get("/{webhook}")
def get_webhook(runtime: TheRuntime, caller: KeyHolder, webhook: str) -> Webhook:
    return subscriptions.find_webhook(runtime, caller, webhook)


@router.delete("/{webhook}", status_code=204)
def delete_webhook(runtime: TheRuntime, caller: KeyHolder, webhook: str) -> None:
    subscriptions.delete_webhook(runtime, caller, webhook)
