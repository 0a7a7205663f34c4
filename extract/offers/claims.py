"""Products, plans and priced services."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.page import PageType
from ...core.urls import host_of
from ...language.lexicon import every_lexicon
from ...language.money import find_money
from ...language.text import match_key
from ..page.view import PageView
from ..reading import class_names
from . import words
from .cards import MAX_CARD_LINES, Card
from .listed_offers import card_claims, marked_claims
from .mentions import PriceMention, Role
from .names import Strength, is_sentence
from .offer import OfferField
from .own_offer import claims_from, own_claims, own_url, plain_name
from .page import OfferPage
from .words import is_one_of

_NO_NAMES = ("menu", "specs", "placeholder")
_LARGE_SUM = 10_000
_LIKE_DOLLARS = ("USD", "EUR", "GBP", "CHF", "CAD", "AUD", "NZD")
_PARAGRAPH_LENGTH = 150
_MAX_PRICED_PARAGRAPHS = 5
_SELLING = (PageType.PRICING, PageType.LISTING, PageType.SERVICE, PageType.PRODUCT)
# Amounts on these are examples, estimates, other firms' prices or a policy's fees.
_NOT_SELLING = (PageType.ARTICLE, PageType.POLICY, PageType.FAQ, PageType.DOCS)
_PRICES = ("price", "listPrice", "otherPrices", "priceNote", "variants")


def offered_cards(page: OfferPage) -> list[Card]:
    """The cards that are this business's own current offers."""
    document = page.document
    if any(words.mentions(name, "others") for name in page.names) or not page.cards:
        return []
    plans = {card.name for card in page.cards if card.has_siblings}
    cards = [c for c in page.cards if _is_offered(page, c) and not _repeats_plan(page, c, plans)]
    subscriptions = {card.name for card in cards if card.has_siblings and card.recurs}
    cards = [card for card in cards if not _compares_plans(card, subscriptions)]
    compared = {id(c.title.block) for c in cards if c.title.cell and _names_the_site(page, c.name)}
    cards = [card for card in cards if id(card.title.block) not in compared]
    cards = _without_section_titles(page, cards)
    targets = Counter(link for link, _ in {(card.link, card.name) for card in cards})
    cards = [replace(card, link="") if targets[card.link] > 1 else card for card in cards]
    if document.type is not PageType.PRICING and any(map(_is_listed, cards)):
        cards = [c for c in cards if not _is_listed(c) or c.title.section not in page.estimated]
    if document.type in _SELLING or page.is_menu:
        return cards
    # A PDF is a price list only if it calls itself one.
    if not document.nodes or _are_sums(page, cards):
        return []
    if _discusses_prices(page):
        cards = [card for card in cards if card.has_siblings and not card.title.cell]
    return [card for card in cards if _is_convincing(card, cards)]


def _is_listed(card: Card) -> bool:
    return not card.link and (card.is_row or card.title.cell is not None)


def _are_sums(page: OfferPage, cards: list[Card]) -> bool:
    """Large amounts that nothing calls prices are awards, limits or takings."""
    mentions = [mention for card in cards for mention in card.mentions]
    if not any(
        t.money.amount >= _LARGE_SUM and t.money.currency in _LIKE_DOLLARS for t in mentions
    ):
        return False
    titles = (line.text for line in page.layout.lines if line.is_heading or line.cell)
    is_titled = any(words.mentions(title, "pricing", "plan") for title in (*page.names, *titles))
    return not (is_titled or any(map(_looks_like_price, mentions)) or any(c.link for c in cards))


def _looks_like_price(mention: PriceMention) -> bool:
    return mention.is_hinted or bool(mention.money.per) or mention.money.is_from


def _discusses_prices(page: OfferPage) -> bool:
    """A guide to what things cost has tables too, among paragraphs full of amounts."""
    paragraphs = (line.text for line in page.layout.lines if len(line.text) > _PARAGRAPH_LENGTH)
    priced = sum(any(find_money(text, page.place)) for text in paragraphs)
    return priced > _MAX_PRICED_PARAGRAPHS or any(words.mentions(n, "guide") for n in page.names)


def _is_offered(page: OfferPage, card: Card) -> bool:
    titles = [heading for heading in card.title.block.trail if len(heading) < 80]
    if any(words.mentions(title, "others", "related") for title in titles[-1:]):
        return False
    near = page.layout.around(card.title.node, MAX_CARD_LINES)[:5]
    if not card.link and class_names.PRICE_FILTER.search(page.layout.hints(near)):
        return False
    keeps_template = page.document.type in (PageType.HOME, PageType.PRICING, PageType.LISTING)
    if card.title.block.template and not keeps_template:
        return False
    is_slogan = not card.has_siblings and not card.link and is_sentence(card.name)
    if is_slogan or card.name.endswith("?") or words.is_one_of(card.name, *_NO_NAMES):
        return False
    if words.is_one_of(card.name, "aside") and not (card.has_siblings and card.recurs):
        return False  # "Budget" names a plan, or else a sum
    current = [mention.money for mention in card.mentions if mention.role is Role.PRICE]
    if card.link and not any(money.amount for money in current):
        return False  # shops write 0 for a price that they do not publish
    # Several prices on the same terms are a row of a grid, whose names stand elsewhere.
    alike = Counter((basis, per) for basis, per, _ in {(m.basis, m.per, m.amount) for m in current})
    is_grid = any(count > (2 if per else 4) for (_, per), count in alike.items())
    return not is_grid


def _without_section_titles(page: OfferPage, cards: list[Card]) -> list[Card]:
    """A price under "Simple pricing" has no name. If it is the only one, it is the site's."""

    def is_titled(card: Card) -> bool:
        is_top = card.title.is_heading and card.title.block.level <= 2 and not card.has_siblings
        is_motto = page.document.type is PageType.HOME and card.title.block.level == 1
        return is_top and (is_motto or words.mentions(card.name, "pricing"))

    named = [card for card in cards if not is_titled(card)]
    site = page.document.meta.get("og:site_name", "")
    if site and not named and len(cards) == 1 and cards[0].recurs:
        return [replace(cards[0], name=site)]
    return named


def _repeats_plan(page: OfferPage, card: Card, plans: set[str]) -> bool:
    """A calculator or a summary shows one of the plans again, under a heading of its own."""
    if card.has_siblings or card.box < 0 or not card.mentions:
        return False
    texts = {line.text for line in page.layout.lines_in(card.box)} - {card.name}
    return not texts.isdisjoint(plans)


def _compares_plans(card: Card, plans: set[str]) -> bool:
    """A row with an amount under each plan's name is a term of those plans."""
    return len(plans & {mention.money.condition for mention in card.mentions}) > 1


def _names_the_site(page: OfferPage, name: str) -> bool:
    """A table that lists the business itself compares it with other firms."""
    document = page.document
    site = (document.meta.get("og:site_name", ""), *host_of(document.url).split(".")[:-1])
    return match_key(name) in {match_key(part) for part in site if len(part) > 3}


def _is_convincing(card: Card, cards: list[Card]) -> bool:
    """On a page that is not there to sell, an amount needs company, or a sign of being a price."""
    is_price = any(map(_looks_like_price, card.mentions))
    if card.has_siblings or not card.mentions:
        return True
    if card.is_row:
        return len(cards) > 2 or (len(cards) > 1 and (is_price or card.title.is_heading))
    peers = sum(other.strength is card.strength for other in cards if not other.is_row)
    if card.strength >= Strength.LINKED:
        return is_price or peers > 1
    return peers > 3 or (is_price and len(cards) > 1)


def offer_claims(view: PageView) -> Iterator[Claim]:
    document = view.document
    page = OfferPage(view)
    is_price_page = document.type is not PageType.ARTICLE and is_one_of(page.names[1], "pricing")
    if document.type in _NOT_SELLING and not is_price_page:
        return
    is_index = any(every_lexicon().label("page", n, whole=True) == "service" for n in page.names)
    if document.type in (PageType.PRODUCT, PageType.SERVICE) and not is_index:
        yield from _own_page(page)
    else:
        yield from _shared_page(page)


def _own_page(page: OfferPage) -> Iterator[Claim]:
    own = own_claims(page)
    shown = next((c.quote for c in own if c.field == "price" and c.method is Method.LABELLED), "")
    cards = [card for card in offered_cards(page) if card.title is not page.title]
    if page.document.type is PageType.PRODUCT:
        cards = [card for card in cards if not card.link]
        is_sold = any(c.field == "price" for c in own) or (page.view and page.view.buttons)
        is_shop = shown or (is_sold and not any(card.recurs for card in cards))
        if is_shop or not any(card.has_siblings or card.title.cell for card in cards):
            cards = []  # variants, accessories and other sellers
    others = [
        card for card in cards if all(mention.line.text != shown for mention in card.mentions)
    ]
    is_list = len(others) < len(cards) > 1  # the price under the title is the first of several
    if is_list or (not shown and any(card.has_siblings for card in cards)):
        own = [claim for claim in own if claim.field not in _PRICES]
    yield from own
    yield from card_claims(page, cards if is_list else others, own[0].subject if own else None)


def _shared_page(page: OfferPage) -> Iterator[Claim]:
    cards = offered_cards(page)
    whole = _product_of_plans(page, cards)
    if whole:
        yield from claims_from(
            page.document.url, whole, Method.LABELLED, [OfferField("name", whole.name)]
        )
    shown = list(card_claims(page, cards, whole))
    yield from shown
    is_home = page.document.type is PageType.HOME
    # Plug-ins describe the whole business as a product on every page, to earn review stars.
    marked = [o for o in page.marked if o.amounts or (is_home and o.type is EntityType.SERVICE)]
    if any(card.is_plan for card in cards):
        names = {card.name.casefold() for card in cards}
        marked = [o for o in marked if names & {x.name.casefold() for x in (o, *o.options)}]
    yield from marked_claims(page, marked, shown)


def _product_of_plans(page: OfferPage, cards: list[Card]) -> Subject | None:
    """A landing page with subscriptions is the page of what they subscribe to."""
    document = page.document
    is_subscription = any(card.recurs for card in cards)
    if (
        document.type is not PageType.OTHER
        or not is_subscription
        or sum(card.is_plan for card in cards) < 2
    ):
        return None
    name = plain_name(page, document.heading)
    url = own_url(document)
    subject = Subject(type=EntityType.PRODUCT, name=name, url=url, read_at=document.url, sole=True)
    return subject if name else None
