"""What became of each amount that a page shows, for `extract --explain`."""

from collections.abc import Iterator
from decimal import Decimal

from ...core.document import Region
from ...core.page import PageType
from ...language.text import shorten
from .judging import verdicts
from .mentions import PriceMention, Role
from .page import OfferPage

_MAX_SHOWN_PRICES = 200


def unused_amounts(page: OfferPage, claimed: set[Decimal]) -> Iterator[tuple[str, str]]:
    """Each amount that is in none of the page's claims, as its line and the reason."""
    dropped = {
        mention.line: f"“{verdict.card.name}” is no offer: {verdict.dropped}"
        for verdict in verdicts(page)
        for mention in verdict.card.mentions
        if verdict.dropped
    }
    for own in page.mentions.values():
        for mention in (mention for mention in own if mention.money.amount not in claimed):
            reason = dropped.get(mention.line) or _reason(page, mention)
            yield f"{mention.money} in “{shorten(mention.line.text, 120)}”", reason


def _reason(page: OfferPage, mention: PriceMention) -> str:
    if mention.role is Role.FORMER:
        return "it is struck out, or called a former price"
    if mention.role is Role.ASIDE:
        return f"“{mention.cue}” makes it a threshold, a saving or an extra charge"
    if mention.line.block.region is not Region.MAIN:
        return f"it stands in the page's {mention.line.block.region}"
    if page.document.type is PageType.PRODUCT:
        return "it is not in the price box of the page's own product"
    return "no name, row or card was found for it"


def shown_prices(page: OfferPage) -> tuple[Decimal, ...]:
    """The amounts that a page which lists offers shows as prices, whether typed or not."""
    if not page.is_selling_type or page.document.type is PageType.PRODUCT:
        return ()
    amounts = {
        mention.money.amount
        for own in page.mentions.values()
        for mention in own
        if mention.role is Role.PRICE and mention.money.amount
        if mention.line.block.region is Region.MAIN and not mention.line.block.template
    }
    return tuple(sorted(amounts))[:_MAX_SHOWN_PRICES]
