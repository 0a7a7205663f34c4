"""The write actions. Each records a request for the business, and confirms nothing."""

import secrets
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, Literal

from pydantic import Field

from ...core.access import Tier
from ...core.actions import AVAILABILITY_NOTE, ActionEvidence
from ...core.claims import EntityType
from ...core.clock import now
from ...core.entities import Entity
from ...core.errors import Clash, InvalidInput
from ...core.shape import Shape
from ...core.submissions import OrderedItem, Submission
from ...core.values import CompanyLink, Money, Variant
from ...language.text import essence
from ..snapshot import Snapshot
from ..webhooks.messages import queue_submission
from .action import Action, Call
from .lookup import named
from .request_forms import (
    AppointmentRequest,
    Enquiry,
    ItemWanted,
    OrderRequest,
    QuoteRequest,
    RequestForm,
)
from .site_links import EMAIL, link_evidence, links_for_people

NOTICE = (
    "This records a request. It is not a confirmed order or booking: nothing is reserved or "
    "charged until the business itself replies."
)


class Recorded(Shape):
    id: str
    action: str
    status: Literal["recorded"]
    confirmed: Literal[False] = Field(description="Only the business can confirm.")
    notice: str
    at: datetime
    items: tuple[OrderedItem, ...] = ()
    note: str = ""
    links: tuple[CompanyLink, ...] = Field(default=(), description="The site's own pages for this.")
    replayed: bool = Field(default=False, description="It was recorded before, and not again.")


def _record(call: Call, action: str, form: RequestForm) -> tuple[Submission, bool]:
    """The submission, and whether it was there already."""
    site, actor = call.snapshot.site, call.caller.actor
    stored = call.runtime.store.submissions(site)
    arguments = form.to_json()
    key = arguments.pop("idempotencyKey", None)
    earlier = stored.sent_before(actor, key) if key else None
    if not earlier:
        wanted: tuple[ItemWanted, ...] = getattr(form, "items", ())
        submission = Submission(
            id=f"sub_{secrets.token_hex(12)}",
            site=site.slug,
            action=action,
            at=now(),
            actor=actor,
            arguments=arguments,
            items=tuple(
                _item(call.snapshot, one, isinstance(form, OrderRequest)) for one in wanted
            ),
            idempotency_key=key,
        )
        tell = partial(
            queue_submission,
            runtime=call.runtime,
            site=site,
            action=action,
            data=submission.to_json(),
        )
        if stored.add(submission, also=tell):
            return submission, False
        earlier = stored.sent_before(actor, key) if key else None  # a retry got there first
    if not earlier:
        raise Clash(f"The site {site.slug!r} has just been removed.")
    if (earlier.action, earlier.arguments) != (action, arguments):
        raise InvalidInput("This idempotency key was used for a different request.")
    return earlier, True


def _item(site: Snapshot, wanted: ItemWanted, to_buy: bool) -> OrderedItem:
    found = named(site.knowledge.of_type(EntityType.PRODUCT, EntityType.SERVICE), wanted.key)
    if len(found) != 1:
        choice = ", ".join(entity.key for entity in found[:10])
        fault = f"could be any of {choice}" if found else "is not a product or service of this site"
        raise InvalidInput(f"items: {wanted.key!r} {fault}.")
    entity = found[0]
    variant = _variant(entity, wanted.variant, required=to_buy)
    stated = entity.fact("price")
    price = stated.value if stated and isinstance(stated.value, Money) else None
    return OrderedItem(
        key=entity.key,
        name=entity.name,
        url=entity.url,
        quantity=wanted.quantity,
        variant=variant.name if variant else wanted.variant,
        # A variant may differ from its product, so it takes nothing over.
        sku=variant.sku if variant else entity.text("sku"),
        price=variant.price if variant else price,
        availability=variant.availability if variant else entity.text("availability"),
    )


def _variant(entity: Entity, typed: str, required: bool) -> Variant | None:
    variants = [fact.value for fact in entity.facts if isinstance(fact.value, Variant)]
    for variant in variants:
        if essence(typed) and essence(typed) in (essence(variant.name), essence(variant.sku)):
            return variant
    if variants and (typed or (required and len(variants) > 1)):
        names = "; ".join(variant.name for variant in variants[:30])
        raise InvalidInput(f"items: the `variant` of {entity.key} must be one of: {names}.")
    return None


def _request(
    name: str,
    purpose: str,
    form: type[RequestForm],
    evidence: Callable[[Snapshot], list[ActionEvidence]],
    link_kind: str,
    tier: Tier = Tier.AUTHENTICATED,
) -> Action[Any]:
    link_kinds = tuple(dict.fromkeys((link_kind, "contact", EMAIL)))

    def run(call: Call, arguments: RequestForm) -> Recorded:
        submission, replayed = _record(call, name, arguments)
        return Recorded(
            id=submission.id,
            action=name,
            status="recorded",
            confirmed=False,
            notice=NOTICE,
            at=submission.at,
            items=submission.items,
            note=AVAILABILITY_NOTE if submission.items else "",
            links=tuple(links_for_people(call.snapshot, link_kinds)),
            replayed=replayed,
        )

    description = (
        f"{purpose} This only records a request for the business, and is not a confirmed order "
        "or booking. Ask your user before you send their details."
    )
    return Action(
        name, description, form, Recorded, run, evidence, tier, writes=True, link_kinds=link_kinds
    )


def _sells(site: Snapshot) -> list[ActionEvidence]:
    return link_evidence(site, "cart") if site.knowledge.of_type(EntityType.PRODUCT) else []


ACTIONS = (
    _request(
        "submit_enquiry",
        "Send the business a message.",
        Enquiry,
        lambda site: link_evidence(site, "contact", EMAIL),
        "contact",
    ),
    _request(
        "request_quote",
        "Ask the business for a quote.",
        QuoteRequest,
        lambda site: link_evidence(site, "quote"),
        "quote",
    ),
    _request(
        "book_appointment",
        "Ask the business for an appointment.",
        AppointmentRequest,
        lambda site: link_evidence(site, "booking"),
        "booking",
    ),
    _request(
        "create_order", "Ask to order products.", OrderRequest, _sells, "cart", Tier.RESTRICTED
    ),
)
