"""Products, plans and priced services."""

from collections.abc import Iterator

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import Document, SiteContext
from ...core.page import PageType
from ..offers.cards import Card
from ..offers.listed_offers import card_claims, is_plan, marked_claims, offered_cards
from ..offers.offer import Said
from ..offers.own_offer import claims_from, own_claims, own_url
from ..offers.page import OfferPage
from ..offers.product_page import first_title_part

# Amounts on these are examples, estimates, other firms' prices or a policy's fees.
_NOT_SELLING = (PageType.ARTICLE, PageType.POLICY, PageType.FAQ, PageType.DOCS)
_PRICES = ("price", "listPrice", "otherPrices", "priceNote", "variants")


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    if document.type in _NOT_SELLING:
        return
    page = OfferPage(document, context.country)
    if document.type in (PageType.PRODUCT, PageType.SERVICE):
        yield from _own_page(page)
    else:
        yield from _shared_page(page)


def _own_page(page: OfferPage) -> Iterator[Claim]:
    own = own_claims(page)
    price = next((c for c in own if c.field == "price" and c.method is Method.LABELLED), None)
    cards = [c for c in offered_cards(page) if not c.link and c.title is not page.title]
    is_shop = page.view and page.view.buttons
    if page.document.type is PageType.PRODUCT and (is_shop or len(cards) < 2):
        cards = []  # variants, accessories and other sellers
    if price and len(cards) > 1 and any(t.line.text == price.quote for c in cards for t in c.tags):
        own = [claim for claim in own if claim.field not in _PRICES]
    elif price:
        cards = [card for card in cards if all(t.line.text != price.quote for t in card.tags)]
    if any(map(is_plan, cards)):  # its markup repeats the price of one of them
        own = [c for c in own if c.field not in _PRICES or c.method is not Method.MARKUP]
    yield from own
    yield from card_claims(page, cards, own[0].subject if own else None)


def _shared_page(page: OfferPage) -> Iterator[Claim]:
    cards = offered_cards(page)
    whole = _product_of_plans(page, cards)
    if whole:
        yield from claims_from(
            page.document.url, whole, Method.LABELLED, [Said("name", whole.name)]
        )
    shown = list(card_claims(page, cards, whole))
    yield from shown
    is_home = page.document.type is PageType.HOME
    # Plug-ins describe the whole business as a product on every page, to earn review stars.
    marked = [o for o in page.marked if o.amounts or (is_home and o.type is EntityType.SERVICE)]
    if any(map(is_plan, cards)):
        names = {card.name.casefold() for card in cards}
        marked = [o for o in marked if names & {x.name.casefold() for x in (o, *o.options)}]
    yield from marked_claims(page, marked, shown)


def _product_of_plans(page: OfferPage, cards: list[Card]) -> Subject | None:
    """A landing page with subscriptions is the page of what they subscribe to."""
    document = page.document
    recurs = any(tag.money.per in ("month", "year") for card in cards for tag in card.tags)
    if document.type is not PageType.OTHER or not recurs or sum(map(is_plan, cards)) < 2:
        return None
    name = min(
        filter(None, (document.heading, first_title_part(document.title))), key=len, default=""
    )
    url = own_url(document)
    subject = Subject(type=EntityType.PRODUCT, name=name, url=url, read_at=document.url, sole=True)
    return subject if name else None
