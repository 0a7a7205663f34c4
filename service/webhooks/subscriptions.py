"""Adding, listing and removing webhooks, and reading the delivery log."""

from uuid import uuid4

from ...core.access import Caller, Scope
from ...core.clock import now
from ...core.errors import InvalidInput, NotFound
from ...core.webhooks import Delivery, NewWebhook, Webhook, masked
from ..access.audit import audit
from ..access.secret import signing_secret
from ..common.runtime import Runtime
from ..common.sites import managed_site, org_id_of, require_reachable, require_whole_organisation

MAX_WEBHOOKS = 100
"""For each organisation."""


def create_webhook(runtime: Runtime, caller: Caller, request: NewWebhook) -> Webhook:
    site = managed_site(runtime, caller, request.site, Scope.WRITE) if request.site else None
    if not site:
        require_whole_organisation(caller)
    require_reachable(runtime, request.url)
    org_id, webhooks = site.org_id if site else org_id_of(caller), runtime.store.webhooks
    if len(webhooks.owned_by(org_id)) >= MAX_WEBHOOKS:
        raise InvalidInput(f"An organisation may have at most {MAX_WEBHOOKS} webhooks.")
    webhook = Webhook(
        id=uuid4().hex,
        url=request.url,
        site=site.slug if site else "",
        min_severity=request.min_severity,
        created_at=now(),
        created_by=caller.actor,
    )
    with runtime.store.transaction():
        runtime.store.keys.require_valid(caller.key)
        webhooks.add(org_id, site.id if site else None, webhook)
    audit(runtime, caller, "webhook.created", site, target=webhook.id)
    return webhook.replace(secret=signing_secret(runtime.settings, webhook.id))


def list_webhooks(runtime: Runtime, caller: Caller) -> list[Webhook]:
    caller.require(Scope.READ)
    own = runtime.store.webhooks.owned_by(org_id_of(caller), caller.site_id)
    return own if caller.has(Scope.WRITE) else [w.replace(url=masked(w.url)) for w in own]


def find_webhook(runtime: Runtime, caller: Caller, webhook_id: str) -> Webhook:
    for webhook in list_webhooks(runtime, caller):
        if webhook.id == webhook_id.strip().lower():
            return webhook
    raise NotFound("There is no webhook with that id.")


def delete_webhook(runtime: Runtime, caller: Caller, webhook_id: str) -> None:
    """What it has not yet been sent is given up."""
    webhook = find_webhook(runtime, caller, webhook_id)
    caller.require(Scope.WRITE)
    with runtime.store.transaction():
        runtime.store.webhooks.remove(webhook.id)
        runtime.store.outbox.cancel(webhook.id)
    site = runtime.store.sites.find(webhook.site) if webhook.site else None
    audit(runtime, caller, "webhook.deleted", site, target=webhook.id)


def delivery_log(
    runtime: Runtime,
    caller: Caller,
    webhook_id: str = "",
    slug: str = "",
    offset: int = 0,
    limit: int = 100,
) -> list[Delivery]:
    """The newest first, submissions included."""
    caller.require(Scope.READ)
    site = managed_site(runtime, caller, slug, Scope.READ) if slug else None
    org_id, site_id = (site.org_id, site.id) if site else (org_id_of(caller), caller.site_id)
    webhook_id = webhook_id and find_webhook(runtime, caller, webhook_id).id
    log = runtime.store.outbox.log(org_id, site_id, webhook_id, offset, limit)
    if not caller.has(Scope.WRITE):
        return [delivery.replace(url=masked(delivery.url)) for delivery in log]
    if not caller.site_id:
        return log
    # A key for one site may not see the addresses of the whole organisation's webhooks.
    own = {None, *(webhook.id for webhook in list_webhooks(runtime, caller))}
    return [d if d.webhook in own else d.replace(url=masked(d.url)) for d in log]
