"""Finding which platform a shop runs on, and reading that platform's listing."""

import logging

from ...core.catalogue import Listing
from ..transport.fetching import FetchFailed
from . import shopify, woocommerce
from .shop import Disallowed, Shop

PLATFORMS = (shopify, woocommerce)
"""Each has a `NAME`, `is_used_by(shop)` and `read_into(listing, shop)`."""

log = logging.getLogger(__name__)


async def read_catalogue(shop: Shop) -> Listing | None:
    """None if the home page shows no platform. A listing that fails keeps what it had read."""
    first: Listing | None = None
    for platform in (platform for platform in PLATFORMS if platform.is_used_by(shop)):
        listing = Listing(platform.NAME)
        try:
            await platform.read_into(listing, shop)
        except FetchFailed as error:
            listing.problem = str(error)
            listing.is_forbidden = isinstance(error, Disallowed) and not listing.products
        except RecursionError:
            listing.problem = "it is nested too deeply"
        if listing.products:
            return _within_scope(listing, shop)
        listing.is_whole, listing.problem = False, listing.problem or "it is empty"
        log.debug("No %s catalogue was read: %s.", platform.NAME, listing.problem)
        first = first or listing
    return first


def _within_scope(listing: Listing, shop: Shop) -> Listing:
    """A product is left out where the crawl would leave out its page."""
    scope = shop.scope
    products = [p.replace(url=scope.own_spelling(p.url)) for p in listing.products]
    listing.withheld = {
        product.id
        for product in products
        if not scope.holds(product.url)
        or scope.excludes(product.url)
        or shop.robots.objection(product.url)
    }
    listing.products = [product for product in products if product.id not in listing.withheld]
    return listing
