"""What the checks look at: the site as it is, without what we or its owner added."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from ...core.claims import EntityType, Method
from ...core.entities import Entity, Fact, Knowledge
from ...core.page import PageList, PageRecord, PageTraits, PageType, SiteSurvey
from ...core.site import Coverage, Revision
from ...core.values import Money
from ...extract.page.names import type_by_path
from ...knowledge.untyped import pages_with_untyped_prices
from ...language.lexicon import lexicon_of

_ENOUGH_PAGES = 100
"""With this many read, the score stands however large the site is."""


class Kind(StrEnum):
    """A kind of business. A site may be several."""

    SHOP = "shop"
    CATALOGUE = "catalogue"
    SUBSCRIPTION = "subscription"
    SERVICES = "services"
    LOCAL = "local business"


def stated(entity: Entity | None, *fields: str) -> list[Fact]:
    """The entity's facts in any of these fields."""
    return [fact for fact in entity.facts if fact.field in fields] if entity else []


@dataclass(frozen=True)
class Inspection:
    revision: Revision
    knowledge: Knowledge
    """What the site says, without the owner's corrections."""
    published: Knowledge
    """The same, with the corrections."""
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
    def unread(self) -> list[str]:
        """The URLs that may hold content, and that no run has read."""
        broken = {link.url for link in self.survey.broken_links}
        return [p.url for p in self.page_list.skipped if p.may_exist and p.url not in broken]

    @property
    def coverage(self) -> Coverage:
        read = len(self.page_list.read)
        return Coverage(pages_read=read, pages_known=read + len(self.unread))

    @property
    def is_provisional(self) -> bool:
        """Whether too little of the site was read to trust the score."""
        return len(self.page_list.read) < min(len(self.unread), _ENOUGH_PAGES)

    def may_have_missed(self, *types: PageType) -> bool:
        """Whether something that belongs on such a page may be on one that was not read."""
        return self.is_provisional or not self._unread_types.isdisjoint(types)

    @cached_property
    def _unread_types(self) -> set[PageType | None]:
        return set(map(type_by_path, self.unread))

    @cached_property
    def with_doubts(self) -> "Inspection":
        """The site if every doubtful fact were right. What shows only here cannot be checked."""
        entities = dict(self.knowledge.by_key)
        for suggestion in self.knowledge.suggestions:
            doubted = suggestion.entity
            sure = entities[doubted.key].facts if doubted.key in entities else ()
            entities[doubted.key] = doubted.replace(facts=sure + doubted.facts)
        merged = Knowledge(entities=tuple(entities.values()), relations=self.knowledge.relations)
        return replace(self, knowledge=merged)

    def shows_untyped_prices(self, offers: Iterable[Entity]) -> bool:
        """Whether a price list, or one of these offers' pages, has amounts that no fact holds."""
        urls = {offer.url for offer in offers}
        pages = (p for p in self.page_list.read if p.type is PageType.PRICING or p.url in urls)
        return bool(pages_with_untyped_prices(self.knowledge, pages))

    @property
    def has_lexicon(self) -> bool:
        """Whether the extractors know the site's language. If not, a miss proves nothing."""
        return bool(lexicon_of(self.revision.language or "en").words("payment_methods"))

    @cached_property
    def products(self) -> list[Entity]:
        """Goods, as opposed to subscription plans and whatever shares their page."""
        plan_pages = {plan.url for plan in self.plans}
        return [e for e in self.knowledge.of_type(EntityType.PRODUCT) if e.url not in plan_pages]

    @cached_property
    def services(self) -> list[Entity]:
        return self.knowledge.of_type(EntityType.SERVICE)

    @cached_property
    def plans(self) -> list[Entity]:
        """The products on pages where one is priced by the month or the year."""
        products = self.knowledge.of_type(EntityType.PRODUCT)
        plan_pages = {offer.url for offer in products if _recurs(offer)}
        parents = set(self.knowledge.parents.values())
        return [o for o in products if o.url in plan_pages and o.key not in parents]

    def with_own_page(self, offers: Iterable[Entity]) -> list[Entity]:
        """The offers that have a page to themselves, unlike an inn's list of rooms."""
        own = {page.url for page in self.pages if page.type in (PageType.PRODUCT, PageType.SERVICE)}
        top_level = (offer for offer in offers if offer.key not in self.knowledge.parents)
        first: dict[str, Entity] = {}
        for offer in top_level:
            first.setdefault(offer.url, offer)
        return [offer for url, offer in first.items() if url in own]

    @cached_property
    def kinds(self) -> list[Kind]:
        carts = any(traits.has_cart for traits in self.traits.values())
        sells = bool(self.products) and (carts or bool(self.policy("shipping")))
        is_visited = self.company("hours") or not (self.products or self.plans)
        evidence = {
            Kind.SHOP: sells,
            Kind.CATALOGUE: self.with_own_page(self.products) and not sells,
            Kind.SUBSCRIPTION: self._sells_mostly_plans,
            Kind.SERVICES: self.services,
            Kind.LOCAL: self.company("street") and is_visited,
        }
        return [kind for kind, found in evidence.items() if found]

    @property
    def _sells_mostly_plans(self) -> bool:
        """A monthly fee among many other prices does not make a subscription business."""
        others = [offer for offer in (*self.products, *self.services) if stated(offer, "price")]
        return len(self.plans) > len(others)

    def company(self, *fields: str) -> list[Fact]:
        """Facts of the organisation and of its locations."""
        holders = self.knowledge.of_type(EntityType.ORGANISATION, EntityType.LOCATION)
        return [fact for holder in holders for fact in stated(holder, *fields)]

    def policy(self, kind: str) -> Entity | None:
        policies = self.knowledge.of_type(EntityType.POLICY)
        return next((policy for policy in policies if policy.text("kind") == kind), None)

    def sure(self, entity: Entity) -> Entity:
        """The entity with only the facts that are safe to paste into the site's markup.

        That leaves out what the site contradicts, what only a model found, a price with no
        currency, and what the owner has corrected or hidden.
        """
        shown = self.published.by_key.get(entity.key)
        kept = {(fact.field, fact.part): fact.value for fact in shown.facts} if shown else {}

        def is_sure(fact: Fact) -> bool:
            if fact.rivals or fact.evidence[0].method is Method.MODEL:
                return False
            if isinstance(fact.value, Money) and not fact.value.currency:
                return False
            return kept.get((fact.field, fact.part)) == fact.value

        return entity.replace(facts=tuple(filter(is_sure, entity.facts)))


def _recurs(offer: Entity) -> bool:
    prices = (fact.value for fact in stated(offer, "price"))
    return any(isinstance(price, Money) and price.per in ("month", "year") for price in prices)
