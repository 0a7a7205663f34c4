"""Revoking a key, and with it the keys and webhooks that it made."""

from datetime import datetime

from pydantic import Field

from ...core.access import Caller, Key
from ...core.clock import now
from ...core.site import Site
from ..common.runtime import Runtime
from .audit import audit
from .keys import find_key, list_keys


class Revocation(Key):
    """A revoked key, and what ended with it."""

    revoked_keys: tuple[str, ...] = Field(
        default=(), description="The ids of the keys that it made, and that those made."
    )
    disabled_webhooks: tuple[str, ...] = Field(
        default=(), description="The ids of the webhooks that any of these keys added."
    )
    removed_site_webhooks: tuple[str, ...] = Field(
        default=(), description="The entries of `config.webhooks` that they set, as `site/name`."
    )

    @property
    def ended_more(self) -> bool:
        return bool(self.revoked_keys or self.disabled_webhooks or self.removed_site_webhooks)


def revoke_key(runtime: Runtime, caller: Caller, key_id: str, *, keep: bool = False) -> Revocation:
    """Revoke a key and, unless `keep`, what it made. The key may be revoked already."""
    key = find_key(runtime, caller, key_id)
    for scope in key.scopes:  # or an admin could lock the operator out
        caller.require(scope)
    store, at = runtime.store, now()
    done = Revocation(**dict(key.replace(revoked_at=key.revoked_at or at)))
    with store.transaction():
        store.keys.revoke(key, at)
        if not keep:
            made = _revoke_descendants(runtime, caller, key, at)
            actors = {each.actor for each in (key, *made)}
            done = done.replace(
                revoked_keys=tuple(each.id for each in made if not each.revoked_at),
                disabled_webhooks=_disable_webhooks(runtime, actors),
                removed_site_webhooks=_remove_site_webhooks(runtime, actors),
            )
    if done.ended_more or not key.revoked_at:
        site = store.sites.find(key.site) if key.site else None
        details = {"keep": keep or None, "ended": what_else_ended(runtime, caller, done)}
        audit(
            runtime, caller, "key.revoked", site, target=key.id, details=details, org_id=key.org_id
        )
    return done


def what_else_ended(runtime: Runtime, caller: Caller, done: Revocation) -> list[str]:
    """A sentence for each key and webhook that ended with the key."""
    names = {key.id: key.name or key.prefix for key in list_keys(runtime, caller)}
    return [
        *(
            f"Also revoked the key {key_id} ({names.get(key_id, 'of another organisation')})."
            for key_id in done.revoked_keys
        ),
        *(f"Disabled the webhook {webhook_id}." for webhook_id in done.disabled_webhooks),
        *(f"Removed the submissions webhook {name}." for name in done.removed_site_webhooks),
    ]


def _revoke_descendants(runtime: Runtime, caller: Caller, key: Key, at: datetime) -> list[Key]:
    """Revoke the keys made from this one, except the caller's own. Gives them as they were."""
    family = [key]
    for maker in family:
        for made in runtime.store.keys.made_by(maker):
            if made.actor != caller.actor:
                runtime.store.keys.revoke(made, at)
                family.append(made)
    return family[1:]


def _disable_webhooks(runtime: Runtime, actors: set[str]) -> tuple[str, ...]:
    ids = tuple(webhook.id for webhook in runtime.store.webhooks.enabled_by(actors))
    for webhook_id in ids:
        runtime.store.webhooks.disable(webhook_id)
        runtime.store.outbox.cancel(webhook_id)
    return ids


def _remove_site_webhooks(runtime: Runtime, actors: set[str]) -> tuple[str, ...]:
    removed = []
    for site in runtime.store.sites.all():
        if names := [name for name, actor in site.webhook_setters.items() if actor in actors]:
            _remove_from(runtime, runtime.store.sites.get_for_update(site) or site, names)
            removed += [f"{site.slug}/{name}" for name in names]
    return tuple(removed)


def _remove_from(runtime: Runtime, site: Site, names: list[str]) -> None:
    urls = {name: url for name, url in site.config.webhooks.items() if name not in names}
    setters = {name: actor for name, actor in site.webhook_setters.items() if name in urls}
    runtime.store.sites.save_settings(
        site.replace(config=site.config.replace(webhooks=urls), webhook_setters=setters)
    )
    runtime.store.outbox.cancel_submissions(site, except_to=urls.values())
