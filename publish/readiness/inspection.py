"""What the checks look at: the site as it is, and nothing that we or its owner added."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ...core.claims import EntityType
from ...core.entities import Entity, Fact, Knowledge
from ...core.page import PageList, PageRecord, PageTraits, PageType, SiteSurvey
from ...core.site import Revision
from ...core.values import Money
from ...language.lexicon import lexicon_of


class Kind(StrEnum):
    SHOP = "shop"
    CATALOGUE = "catalogue"
    SUBSCRIPTION = "subscription"
    SERVICES = "services"
    LOCAL = "local business"


def stated(entity: Entity | None, *fields: str) -> list[Fact]:
    return [fact for fact in entity.facts if fact.field in fields] if entity else []


@dataclass(frozen=True)
class Inspection:
    revision: Revision
    knowledge: Knowledge
    """Without the owner's corrections."""
    page_list: PageList
    traits: Mapping[str, PageTraits]
    """By URL, for every page that was read."""

    @property
    def url(self) -> str:
        return self.revision.url

    @property
    def survey(self) -> SiteSurvey:
        return self.page_list.survey

    @cached_property
    def pages(self) -> list[PageRecord]:
        """The HTML pages. A PDF has no markup or meta tags to judge."""
        return [page for page in self.page_list.read if self.traits[page.url].is_html]

    @cached_property
    def products(self) -> list[Entity]:
        """Goods, as opposed to plans and what those are plans of."""
        planned = {plan.url for plan in self.plans}
        return [e for e in self.knowledge.of_type(EntityType.PRODUCT) if e.url not in planned]

    def with_own_page(self, offers: Iterable[Entity]) -> list[Entity]:
        """Not those that only appear in a list, such as an inn's rooms."""
        own = {page.url for page in self.pages if page.type in (PageType.PRODUCT, PageType.SERVICE)}
        whole = (offer for offer in offers if offer.key not in self.knowledge.parents)
        first: dict[str, Entity] = {}
        for offer in whole:
            first.setdefault(offer.url, offer)
        return [offer for url, offer in first.items() if url in own]

    @cached_property
    def services(self) -> list[Entity]:
        return self.knowledge.of_type(EntityType.SERVICE)

    @cached_property
    def plans(self) -> list[Entity]:
        def recurs(offer: Entity) -> bool:
            prices = (fact.value for fact in stated(offer, "price"))
            return any(isinstance(p, Money) and p.per in ("month", "year") for p in prices)

        pricing = {page.url for page in self.pages if page.type is PageType.PRICING}
        offers = self.knowledge.of_type(EntityType.PRODUCT)
        tables = pricing | {offer.url for offer in offers if recurs(offer)}
        parents = set(self.knowledge.parents.values())
        return [offer for offer in offers if offer.url in tables and offer.key not in parents]

    @cached_property
    def kinds(self) -> list[Kind]:
        carts = any(traits.has_cart for traits in self.traits.values())
        sells = bool(self.products) and (carts or bool(self.policy("shipping")))
        visited = self.company("hours") or not (self.products or self.plans)
        shown = {
            Kind.SHOP: sells,
            Kind.CATALOGUE: self.with_own_page(self.products) and not sells,
            Kind.SUBSCRIPTION: self.plans,
            Kind.SERVICES: self.services,
            Kind.LOCAL: self.company("street") and visited,
        }
        return [kind for kind, evidence in shown.items() if evidence]

    @property
    def reads_prose(self) -> bool:
        """Without the words of its language, finding nothing proves nothing."""
        return bool(lexicon_of(self.revision.language or "en").words("payment_methods"))

    def company(self, *fields: str) -> list[Fact]:
        """Facts of the organisation and of its locations."""
        holders = self.knowledge.of_type(EntityType.ORGANISATION, EntityType.LOCATION)
        return [fact for holder in holders for fact in stated(holder, *fields)]

    def policy(self, kind: str) -> Entity | None:
        policies = self.knowledge.of_type(EntityType.POLICY)
        return next((policy for policy in policies if policy.text("kind") == kind), None)
