"""The write actions. Each records a request for the business, and confirms nothing."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal
from urllib.parse import quote

from pydantic import Field

from ...core.access import Tier
from ...core.actions import AVAILABILITY_NOTE, ActionEvidence, OrderedItem, Submission
from ...core.claims import EntityType
from ...core.clock import now
from ...core.entities import Entity, Fact
from ...core.errors import Clash, InvalidInput
from ...core.shape import Json, Shape
from ...core.values import CompanyLink, Money, Statement, Variant
from ...language.text import name_key, shorten, squash
from ..answers.asking import notices_of
from ..common.snapshot import Snapshot
from ..webhooks.messages import queue_submission
from .action import Action, Call, named
from .request_forms import (
    AppointmentRequest,
    Enquiry,
    ItemWanted,
    OrderRequest,
    QuoteRequest,
    RequestForm,
)

EMAIL = "email"
NOT_CONFIRMED = (
    "This records a request. It is not a confirmed order or booking: nothing is reserved or "
    "charged until the business itself replies."
)


def ordered_item(site: Snapshot, wanted: ItemWanted, to_buy: bool) -> OrderedItem:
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
        if name_key(typed) and name_key(typed) in (name_key(variant.name), name_key(variant.sku)):
            return variant
    if variants and (typed or (required and len(variants) > 1)):
        names = "; ".join(variant.name for variant in variants[:30])
        raise InvalidInput(f"items: the `variant` of {entity.key} must be one of: {names}.")
    return None


def links_for_people(site: Snapshot, kinds: Sequence[str]) -> list[CompanyLink]:
    found = _links(site)
    return [found[kind][0] for kind in kinds if kind in found]


def link_evidence(site: Snapshot, *kinds: str) -> list[ActionEvidence]:
    found = _links(site)
    return [_evidence(*found[kind]) for kind in kinds if kind in found]


def _evidence(link: CompanyLink, fact: Fact) -> ActionEvidence:
    cited = fact.evidence[0]
    words = shorten(squash(cited.quote), 200)
    if link.kind == EMAIL:
        return ActionEvidence(text="The site has an email address.", url=cited.url, quote=words)
    return ActionEvidence(text=f"The site has a {link.kind} link.", url=link.url, quote=words)


def _links(site: Snapshot) -> dict[str, tuple[CompanyLink, Fact]]:
    owner = site.knowledge.organisation
    found: dict[str, tuple[CompanyLink, Fact]] = {}
    for fact in owner.facts if owner else ():
        if isinstance(fact.value, CompanyLink):
            found.setdefault(fact.value.kind, (fact.value, fact))
        elif fact.field == "emails":
            link = CompanyLink(kind=EMAIL, url=f"mailto:{quote(str(fact.value), safe='@+')}")
            found.setdefault(EMAIL, (link, fact))
    return found


class Recorded(Shape):
    id: str
    action: str
    status: Literal["recorded"]
    confirmed: Literal[False] = Field(description="Only the business can confirm.")
    note: str
    at: datetime
    items: tuple[OrderedItem, ...] = ()
    notices: tuple[Statement, ...] = Field(
        default=(), description="What the site announces, such as a closure. Tell your user."
    )
    links: tuple[CompanyLink, ...] = Field(default=(), description="The site's own pages for this.")
    replayed: bool = Field(default=False, description="It was recorded before, and not again.")


def _record(call: Call, action: str, form: RequestForm) -> tuple[Submission, bool]:
    """The submission, and whether it was there already."""
    # Before the items are looked up, so that a retry succeeds even if one has gone since.
    if earlier := _sent_before(call, action, form):
        return earlier, True
    site, submission = call.snapshot.site, _submission(call, action, form)
    with suppress(Clash), call.runtime.store.transaction():
        call.runtime.store.submissions(site).add(submission)
        queue_submission(call.runtime, site, submission)
        return submission, False
    if earlier := _sent_before(call, action, form):  # a retry got there first
        return earlier, True
    raise Clash(f"The site {site.slug!r} has just been removed.")


def _sent_before(call: Call, action: str, form: RequestForm) -> Submission | None:
    if not form.idempotency_key:
        return None
    stored = call.runtime.store.submissions(call.snapshot.site)
    earlier = stored.sent_before(call.caller.actor, form.idempotency_key)
    if earlier and (earlier.action, earlier.arguments) != (action, _arguments(form)):
        raise InvalidInput("This idempotency key was used for a different request.")
    return earlier


def _submission(call: Call, action: str, form: RequestForm) -> Submission:
    wanted: tuple[ItemWanted, ...] = getattr(form, "items", ())
    to_buy = isinstance(form, OrderRequest)
    return Submission(
        id=f"sub_{secrets.token_hex(12)}",
        site=call.snapshot.site.slug,
        action=action,
        at=now(),
        actor=call.caller.actor,
        arguments=_arguments(form),
        items=tuple(ordered_item(call.snapshot, item, to_buy) for item in wanted),
        idempotency_key=form.idempotency_key or None,
    )


def _arguments(form: RequestForm) -> Json:
    return form.replace(idempotency_key="").to_json()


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
            note=f"{NOT_CONFIRMED} {AVAILABILITY_NOTE}" if submission.items else NOT_CONFIRMED,
            at=submission.at,
            items=submission.items,
            notices=notices_of(call.snapshot),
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
