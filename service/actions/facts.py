"""The actions that hand over published facts: the company, products, services and policies."""

from collections.abc import Callable, Sequence
from datetime import datetime

from pydantic import ConfigDict, Field

from ...core.actions import AVAILABILITY_NOTE, ActionEvidence
from ...core.answers import MissReason
from ...core.claims import EntityType
from ...core.entities import Entity
from ...core.shape import Input, Json, Shape, compact_json
from ...core.typed import Line, Offset
from ...language.lexicon import lexicon_for
from ...language.text import match_key
from ...publish.comparison import differences
from ...publish.items import company, item
from ..common.snapshot import Snapshot
from .action import Action, Call, PagedResult, named

MAX_REPLY_CHARACTERS = 40_000


class PublishedItem(Shape):
    """It has the fields of its published file, as far as the site states them."""

    model_config = ConfigDict(extra="allow")
    key: str


class Company(Shape):
    """It has the fields of company.json, as far as the site states them."""

    model_config = ConfigDict(extra="allow")
    as_of: datetime


class Products(PagedResult):
    products: tuple[PublishedItem, ...]
    note: str
    not_found: tuple[str, ...] = ()
    differences: dict[str, Json] = Field(
        default_factory=dict, description="For each field that differs, its value by product key."
    )


class Services(PagedResult):
    services: tuple[PublishedItem, ...]
    note: str


class Policies(PagedResult):
    policies: tuple[PublishedItem, ...]
    reason: MissReason | None = Field(default=None, description="Why there are none.")
    kinds: tuple[str, ...] = Field(default=(), description="The kinds that the site does have.")


class NoArguments(Input):
    pass


class ProductsWanted(Input):
    keys: tuple[Line, ...] = Field(
        min_length=1, max_length=20, description="Products' keys. A name or SKU also works."
    )
    offset: Offset = 0


class ServicesWanted(Input):
    offset: Offset = 0


class PolicyWanted(Input):
    kind: Line = Field(
        default="", description="Such as returns, shipping or warranty. Leave it out for all."
    )
    offset: Offset = 0


def get_company(call: Call, _: NoArguments) -> Company:
    site = call.snapshot
    return Company.model_validate(company(site.knowledge) | {"asOf": site.revision.as_of})


def get_products(call: Call, wanted: ProductsWanted) -> Products:
    products = call.snapshot.knowledge.of_type(EntityType.PRODUCT)
    matches = {typed: named(products, typed) for typed in wanted.keys}
    found = {entity.key: entity for entities in matches.values() for entity in entities}
    items, next_offset = _bounded(call.snapshot, list(found.values()), wanted.offset)
    return Products(
        products=items,
        not_found=tuple(typed for typed, entities in matches.items() if not entities),
        differences=differences([found[product.key] for product in items]),
        as_of=call.snapshot.revision.as_of,
        note=AVAILABILITY_NOTE,
        next_offset=next_offset,
    )


def list_services(call: Call, wanted: ServicesWanted) -> Services:
    site = call.snapshot
    items, next_offset = _bounded(site, site.knowledge.of_type(EntityType.SERVICE), wanted.offset)
    return Services(
        services=items, as_of=site.revision.as_of, note=AVAILABILITY_NOTE, next_offset=next_offset
    )


def get_policy(call: Call, wanted: PolicyWanted) -> Policies:
    site = call.snapshot
    policies = site.knowledge.of_type(EntityType.POLICY)
    found = _of_kind(policies, wanted.kind, site.revision.language) if wanted.kind else policies
    items, next_offset = _bounded(site, found, wanted.offset)
    reply = Policies(policies=items, as_of=site.revision.as_of, next_offset=next_offset)
    kinds = tuple(dict.fromkeys(policy.text("kind") for policy in policies))
    return reply if found else reply.replace(reason=MissReason.NOT_STATED, kinds=kinds)


def _of_kind(policies: Sequence[Entity], typed: str, language: str) -> list[Entity]:
    """By the kind, by another word for it (refunds for returns), or by part of a name."""
    wanted = match_key(typed)
    kinds = (typed.lower(), lexicon_for(language).label("policy.kind", typed))
    of_that_kind = [policy for policy in policies if policy.text("kind") in kinds]
    return of_that_kind or [p for p in policies if wanted and wanted in match_key(p.name)]


def _bounded(
    site: Snapshot, entities: Sequence[Entity], offset: int
) -> tuple[tuple[PublishedItem, ...], int | None]:
    """As many as fit a reply, and the offset of the rest."""
    items: list[PublishedItem] = []
    room = MAX_REPLY_CHARACTERS
    for entity in entities[offset:]:
        published = item(entity, site.knowledge)
        room -= len(compact_json(published))
        if items and room < 0:
            return tuple(items), offset + len(items)
        items.append(PublishedItem.model_validate(published))
    return tuple(items), None


def has_some(entity_type: EntityType, label: str) -> Callable[[Snapshot], list[ActionEvidence]]:
    def evidence(site: Snapshot) -> list[ActionEvidence]:
        found = site.knowledge.of_type(entity_type)
        return [ActionEvidence(text=f"{label}: {len(found)}.", url=e.url) for e in found[:1]]

    return evidence


def _has_company(site: Snapshot) -> list[ActionEvidence]:
    stated = ", ".join(company(site.knowledge))
    return [ActionEvidence(text=f"Stated: {stated}.", url=site.revision.url)] if stated else []


ACTIONS = (
    Action(
        name="get_company",
        description=(
            "Who runs the site: contacts, locations, opening hours, current notices such as a "
            "closure, and what it does not offer."
        ),
        arguments=NoArguments,
        result=Company,
        run=get_company,
        evidence=_has_company,
    ),
    Action(
        name="get_products",
        description=(
            "Details, prices and availability of products as of the last crawl, not live. "
            "Given several, it also shows how they differ."
        ),
        arguments=ProductsWanted,
        result=Products,
        run=get_products,
        evidence=has_some(EntityType.PRODUCT, "Products found"),
    ),
    Action(
        name="list_services",
        description="The services that the site offers, with prices where it states them.",
        arguments=ServicesWanted,
        result=Services,
        run=list_services,
        evidence=has_some(EntityType.SERVICE, "Services found"),
    ),
    Action(
        name="get_policy",
        description="A policy's key points and limits, such as the return window, with quotes.",
        arguments=PolicyWanted,
        result=Policies,
        run=get_policy,
        evidence=has_some(EntityType.POLICY, "Policies found"),
    ),
)
