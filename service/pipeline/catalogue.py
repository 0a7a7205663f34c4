"""A shop's catalogue from run to run. A product that a run did not get to is not removed."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from ...core.catalogue import CatalogueRecord, ListedProduct, ListedProducts, Listing
from ...core.claims import Claim
from ...core.skips import Skip
from ...crawler.plan import CrawlReport
from ...knowledge.changes.removals import is_much
from ...store.blobs import Blobs
from .page_status import PATIENCE


@dataclass(frozen=True)
class Catalogue:
    platform: str = ""
    products: tuple[ListedProduct, ...] = ()
    checked_at: dict[str, datetime] = field(default_factory=dict)
    """When each product was last listed, by id."""
    missing: frozenset[str] = frozenset()
    """The ids that one listing lacked. They stand until a second agrees."""
    was_whole: bool = False
    """A run has seen all of it, so a product that appears later is new."""
    withheld_pages: frozenset[str] = frozenset()
    """Pages that asked not to be indexed when they were last read. Their products are left out."""

    @cached_property
    def claims(self) -> list[Claim]:
        return [claim for product in self.products for claim in product.claims()]

    @cached_property
    def sources(self) -> dict[str, datetime]:
        """When each URL that its claims cite was last confirmed."""
        return {url: self.checked_at[p.id] for p in self.products for url in p.sources}

    def store(self, blobs: Blobs) -> CatalogueRecord | None:
        if not self.products:
            return None
        latest = max(self.checked_at.values())
        return CatalogueRecord(
            platform=self.platform,
            digest=blobs.put(ListedProducts.model_construct(products=self.products)),
            products=len(self.products),
            checked_at=latest,
            unconfirmed={key: at for key, at in self.checked_at.items() if at < latest},
            missing=tuple(sorted(self.missing)),
            was_whole=self.was_whole,
            withheld_pages=tuple(sorted(self.withheld_pages)),
        )


def stored_catalogue(blobs: Blobs, record: CatalogueRecord | None) -> Catalogue:
    if not record:
        return Catalogue()
    products = blobs.load(record.digest, ListedProducts).products
    checked_at = {p.id: record.unconfirmed.get(p.id, record.checked_at) for p in products}
    missing, withheld = frozenset(record.missing), frozenset(record.withheld_pages)
    return Catalogue(record.platform, products, checked_at, missing, record.was_whole, withheld)


@dataclass(frozen=True)
class CatalogueUpdate:
    catalogue: Catalogue
    unchanged: Catalogue
    """What this run would have found, had the shop changed nothing."""
    unchecked: set[str]
    """The cited URLs that this run did not confirm."""
    gone: set[str]
    """The cited URLs of products whose removal is proved."""
    left: set[str]
    """Those, and the cited URLs of products that may no longer be read."""
    urls: set[str]
    """The pages of all its products, past and present."""
    warning: str = ""
    is_vanishing: bool = False


def update_catalogue(
    before: Catalogue, report: CrawlReport, at: datetime, *, accept_removals: bool
) -> CatalogueUpdate:
    """Removes a product once two listings in a row have lacked it."""
    listing, withheld_pages = report.listing, _withheld_pages(before, report)
    read = listing or Listing(before.platform, problem="the site no longer shows this platform")
    earlier = {
        p.id: p
        for p in before.products
        if not (read.is_forbidden or p.id in read.withheld or p.url in withheld_pages)
    }
    listed = {p.id: p for p in read.products if p.url not in withheld_pages}
    absent = earlier.keys() - listed.keys()
    is_vanishing = read.is_whole and not accept_removals and is_much(len(absent), len(earlier))
    overdue = {key for key in earlier if at - before.checked_at[key] >= PATIENCE}
    if listing and listing.problem and not listing.is_whole:
        lacking = set[str]()
    elif accept_removals or (read.is_whole and not is_vanishing):
        lacking = absent
    else:  # it may be a passing fault, but not for ever
        lacking = absent & overdue
    gone = lacking if accept_removals else lacking & before.missing
    # Where this run could not get a product's variants, its earlier reading stands for a while.
    fuller = {k for k in read.lacking_variants - overdue if _has_variants(earlier.get(k))}
    kept = {key: earlier[key] for key in (absent - gone) | fuller}
    products = (listed | kept).values()
    checked_at = {p.id: before.checked_at[p.id] if p.id in kept else at for p in products}
    catalogue = Catalogue(
        read.platform,
        _in_order(products),
        checked_at,
        missing=frozenset((lacking | (before.missing & absent)) - gone),
        was_whole=before.was_whole or read.is_whole,
        withheld_pages=withheld_pages,
    )
    as_before = _in_order((earlier if before.was_whole else listed | earlier).values())
    return CatalogueUpdate(
        catalogue,
        unchanged=catalogue
        if as_before == catalogue.products
        else replace(catalogue, products=as_before, checked_at=before.checked_at | checked_at),
        unchecked=_sources(kept.values()),
        gone=_sources(earlier[key] for key in gone),
        left=_sources(p for p in before.products if p.id not in checked_at),
        urls={p.url for p in (*before.products, *products)},
        warning=_warning(
            read,
            len(kept.keys() - lacking),
            is_first=not before.products,
            is_vanishing=is_vanishing,
        ),
        is_vanishing=is_vanishing and bool(kept),
    )


def _withheld_pages(before: Catalogue, report: CrawlReport) -> frozenset[str]:
    refusals, visits = (Skip.NOINDEX, Skip.NO_AI_INPUT), report.visits.items()
    still = before.withheld_pages - {url for url, visit in visits if visit.succeeded}
    return still | {url for url, visit in visits if visit.reason in refusals}


def _has_variants(product: ListedProduct | None) -> bool:
    return product is not None and any(fact.field == "variants" for fact in product.facts)


def _in_order(products: Iterable[ListedProduct]) -> tuple[ListedProduct, ...]:
    return tuple(sorted(products, key=lambda product: (len(product.id), product.id)))


def _sources(products: Iterable[ListedProduct]) -> set[str]:
    return {url for product in products for url in product.sources}


def _warning(listing: Listing, unconfirmed: int, *, is_first: bool, is_vanishing: bool) -> str:
    name, cause = f"the {listing.platform} catalogue", listing.problem
    if unconfirmed:
        cause = "they vanished at once" if is_vanishing else cause or "it is incomplete"
        return f"{unconfirmed} products of {name} were not confirmed ({cause}). They are kept."
    if is_first and cause and listing.products:
        return f"Part of {name} was not read ({cause})."
    return ""
