"""Whether each card on a page is a sure offer, a doubtful one, or none at all.

A card is sure only with evidence: a name that reads as one, an amount that plays the part of a
price, and either peers that are built like it or a page that is there to sell.
"""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ...core.document import BlockKind
from ...core.doubts import Doubt
from ...core.page import PageType
from ...core.urls import host_of
from ...language.money import find_money
from ...language.text import fold, match_key, squash
from ..reading import class_names
from . import words
from .card import MAX_CARD_LINES, Card
from .examples import Examples
from .mentions import PriceMention
from .names import Strength, is_fragment, is_no_name, is_sentence, names_more, reads_as_prose
from .page import OfferPage

_LARGE_SUM = 10_000
_LIKE_DOLLARS = ("USD", "EUR", "GBP", "CHF", "CAD", "AUD", "NZD", "$")
_PARAGRAPH_LENGTH = 150
_MAX_PRICED_PARAGRAPHS = 5
_MAX_TITLE_LENGTH = 80
_MAX_TITLE_GAP = 7
_MIN_LIST = 3
_SELLING = (PageType.PRICING, PageType.LISTING, PageType.SERVICE, PageType.PRODUCT)
_TITLES = (BlockKind.HEADING, BlockKind.QUESTION)
_NEED_COMPANY = (Doubt.NAME, Doubt.CHARGE, Doubt.NO_PRICE)
_NOT_SELLING = (PageType.ARTICLE, PageType.POLICY, PageType.FAQ)


class Verdict(NamedTuple):
    card: Card
    dropped: str = ""
    """Why the card is no offer. One that is only in doubt has that in `Card.doubt`."""


def offered_cards(page: OfferPage) -> list[Card]:
    """The cards that are, or may be, this business's own current offers."""
    return [verdict.card for verdict in verdicts(page) if not verdict.dropped]


def verdicts(page: OfferPage) -> list[Verdict]:
    if not page.cards and not page.cards_in_prose:
        return []
    judge = _Judge(page)
    cards = (replace(card, is_announced=_is_announced(page, card)) for card in page.cards)
    found = _with_page_name(judge, [Verdict(card, judge.reason_to_drop(card)) for card in cards])
    kept = [verdict.card for verdict in found if not verdict.dropped]
    peers = Counter(_shape(page, card) for card in kept)
    targets = Counter(link for link, _ in {(card.link, card.name) for card in kept})

    def judged(card: Card) -> Verdict:
        card = replace(card, link="") if targets[card.link] > 1 else card
        if len(kept) == 1 and card.recurs and _is_section_title(page, card):
            card = replace(card, name=page.site_name or card.name)
        count = peers[_shape(page, card)]
        if not page.is_selling_type and count < 2:
            return Verdict(card, "it stands alone on a page that does not sell")
        doubt = card.doubt or judge.doubt(card, count, len(kept))
        if doubt in _NEED_COMPANY and count < 2 and not card.is_announced:
            return Verdict(card, "it stands alone, and may be a charge or have no name")
        return Verdict(replace(card, doubt=doubt))

    in_prose = _in_prose(judge, is_alone=not kept)
    return [verdict if verdict.dropped else judged(verdict.card) for verdict in found] + in_prose


def _with_page_name(judge: "_Judge", found: list[Verdict]) -> list[Verdict]:
    """A page's one price takes the page's name, if only a subheading stands above it."""
    blocks = [verdict for verdict in found if not verdict.dropped and not verdict.card.is_row]
    if len(blocks) != 1 or not judge.is_under_subheading(blocks[0].card):
        return found
    renamed = Verdict(replace(blocks[0].card, name=squash(judge.page.names[0])))
    return [renamed if verdict is blocks[0] else verdict for verdict in found]


def _in_prose(judge: "_Judge", *, is_alone: bool) -> list[Verdict]:
    """These are in doubt, except the page's only price in a sentence about the page's subject."""
    page = judge.page
    cards = [replace(card, is_announced=_is_announced(page, card)) for card in page.cards_in_prose]
    found = [Verdict(card, judge.reason_to_drop(card)) for card in cards]
    if is_alone and len(cards) == 1 and judge.is_topic(cards[0]):
        return [found[0]._replace(card=replace(cards[0], name=squash(page.names[0]), doubt=""))]
    return found


def _is_announced(page: OfferPage, card: Card) -> bool:
    heads = (text for m in card.mentions[:1] for text in (m.line.section[:80], *m.headers))
    is_headed = any(words.mentions(text, "pricing", "menu") for text in (*_titles(card), *heads))
    has_leader = any(m.before.rstrip().endswith(("...", "……")) for m in card.mentions[:1])
    return is_headed or has_leader or page.is_price_list


def _shape(page: OfferPage, card: Card) -> object:
    """Equal for the cards of one list, and of lists that are built alike."""
    if card.title.cell or card.title.node < 0:
        return card.title.block.kind
    layout = page.layout
    around = [layout.nodes[n].tag for n in layout.ancestors(card.title.block.node)][:2]
    return card.is_row, *around


class _Judge:
    def __init__(self, page: OfferPage) -> None:
        self.page, self.document = page, page.document
        self.examples = Examples(page.layout, page.mentions)
        self.add_ons = Counter(card.section for card in page.cards if card.is_add_on)
        self.priced_sections = {
            card.section for card in page.cards if any(m.money.amount for m in card.prices)
        }
        self.plans = {card.name for card in page.cards if card.has_siblings}
        self.subscriptions = {c.name for c in page.cards if c.has_siblings and c.recurs}

    def reason_to_drop(self, card: Card) -> str:
        page, titles = self.page, _titles(card)
        if self.document.type is PageType.DOCS and not page.is_price_list:
            return "a manual's amounts are examples"
        if any(words.mentions(name, "others") for name in (*page.names, *titles[-1:])):
            return "its heading is about other firms, jobs or averages"
        if id(card.title.block) in self.comparisons:
            return "its table compares the business with other firms"
        if any(words.mentions(title, "related") for title in titles[-1:]):
            return "it stands among related products"
        if self.is_control(card):
            return "it is part of a filter, a basket or a theme's sample"
        keeps_template = self.document.type in (PageType.HOME, PageType.PRICING, PageType.LISTING)
        if card.title.block.template and not keeps_template:
            return "it is on every page, and is read on the home page"
        if self.restates_plans(card):
            return "it only restates or compares the page's plans"
        if card.link and not any(mention.money.amount for mention in card.prices):
            return "shops write 0 for a price that they do not publish"
        if self.is_estimate(card):
            return "its section is about what such things cost anywhere"
        if not card.link and not card.is_announced and self.examples.holds(card):
            return "it is part of a worked example, a mock screen or a row of statistics"
        return self.reason_it_is_no_price(card)

    def reason_it_is_no_price(self, card: Card) -> str:
        page, kind = self.page, self.document.type
        titles = (*page.names, *_titles(card))
        is_sum = words.mentions(card.name, "no_price")
        if kind is PageType.POLICY and (is_sum or self.is_charge(card, *titles)):
            return "it is a fee of the policy"
        is_bare = words.is_one_of(card.name, "aside", "no_price")
        if self.is_charge(card) and (is_bare or words.starts_with(card.name, "charge")):
            return "it is named as a tax, a deposit or an extra charge"
        is_lone = not (card.has_siblings or card.link or card.is_row or card.is_announced)
        if is_lone and card.name.endswith(tuple(".!。")):
            return "only a slogan stands above it"
        if card.is_row and not card.title.cell and is_fragment(card.name):
            return "it stands in a sentence"
        may_be_own = (card.box >= 0 or page.has_menu_heading) and not self.is_guide
        if kind is PageType.ARTICLE and not may_be_own:
            return "an article's amounts are examples"
        is_zero = card.mentions and not any(mention.money.amount for mention in card.prices)
        is_counter = not (card.has_siblings or card.is_announced) or not self.is_priced(card)
        if is_zero and is_counter and not (card.recurs and words.is_one_of(card.name, "free")):
            return "a lone 0 is a counter or an empty basket"
        return ""

    def doubt(self, card: Card, peers: int, on_page: int) -> str:
        """`peers` counts the cards that are built like this one, itself included."""
        is_line = card.is_row and card.title.block.kind not in _TITLES
        in_list = card.has_siblings or peers >= (_MIN_LIST if is_line else 2)
        in_list = in_list or (peers > 1 and card.is_announced)
        if self.has_unfit_name(card, in_list):
            return Doubt.NAME
        is_extra = card.is_add_on and not self.lists_add_ons(card)
        if is_extra or self.is_charge(card) or words.is_one_of(card.section, "excluded"):
            return Doubt.CHARGE
        is_sum = words.mentions(card.name, "no_price") and not card.has_siblings
        is_sum = is_sum or words.is_one_of(card.name, "no_price")
        is_sum = is_sum or ("%" in card.name and words.mentions(card.name, "credit"))
        is_sum = is_sum or ("%" in card.name and card.is_row and not card.is_announced)
        if not card.link and (is_sum or self.examples.holds(card) or self.shows_sums):
            return Doubt.NO_PRICE
        if card.is_row and _is_in_answer(card):
            return Doubt.IN_PROSE
        if card.prices and all(words.ends_with(m.before, "about") for m in card.prices):
            return Doubt.ESTIMATE
        if _is_grid_row(card):
            return Doubt.SEVERAL_PRICES
        if self.may_not_sell(card, peers):
            return Doubt.NOT_SELLING
        return "" if in_list or self.stands_out(card, on_page) else Doubt.LONE_AMOUNT

    def is_control(self, card: Card) -> bool:
        layout = self.page.layout
        near = layout.around(card.title.node, MAX_CARD_LINES)[:5]
        is_filter = not card.link and class_names.PRICE_FILTER.search(layout.hints(near))
        is_sample = words.is_one_of(card.name, "placeholder")
        return bool(is_filter) or is_sample or words.mentions(card.name, "control")

    def restates_plans(self, card: Card) -> bool:
        """A calculator shows a plan again, and a comparison has an amount under each plan."""
        if len(self.subscriptions & {mention.money.condition for mention in card.mentions}) > 1:
            return True
        if card.has_siblings or card.has_variants or card.box < 0 or not card.mentions:
            return False
        texts = {line.text for line in self.page.layout.lines_in(card.box)} - {card.name}
        return not texts.isdisjoint(self.plans)

    def is_estimate(self, card: Card) -> bool:
        is_listed = not card.link and (card.is_row or card.title.cell is not None)
        is_pricing = self.document.type is PageType.PRICING
        return is_listed and not is_pricing and card.title.section in self.page.estimated

    def has_unfit_name(self, card: Card, in_list: bool) -> bool:
        if card.link and card.has_siblings:
            return is_no_name(card.name)
        if card.name.startswith("(") or self.is_far_from_title(card):
            return True
        if is_no_name(card.name) or _is_section_title(self.page, card) or "?" in card.name:
            return True
        if words.starts_with(card.name, "action") and len(card.name.split()) > 3:
            return not card.is_announced
        if card.has_siblings:
            return False
        return is_sentence(card.name) if in_list else reads_as_prose(card.name)

    def is_far_from_title(self, card: Card) -> bool:
        """With no box around both, a title many lines up is about more than this price."""
        if card.box >= 0 or not card.mentions or card.title.cell or self.is_topic(card):
            return False
        return card.mentions[0].line.number - card.title.number > _MAX_TITLE_GAP

    def is_charge(self, card: Card, *titles: str) -> bool:
        if card.link or (card.has_siblings and card.recurs):  # "Budget" may name a plan
            return False
        is_named = any(words.mentions(text, "charge", "extra") for text in (card.name, *titles))
        return is_named or words.is_one_of(card.name, "aside", "pet")

    def is_priced(self, card: Card) -> bool:
        """False for a bare 0 among others, as in a calculator that nobody has filled in."""
        has_terms = not all(mention.money.is_plain for mention in card.mentions)
        return card.section in self.priced_sections or has_terms or bool(card.details)

    def lists_add_ons(self, card: Card) -> bool:
        """Whether the card is one of several extras to choose from, and not of surcharges."""
        is_chosen = any(
            words.mentions(title, "optional") for title in (card.section, *_titles(card))
        )
        is_chosen = is_chosen or (card.has_siblings and card.mentions[0].is_hinted)
        is_list = self.add_ons[card.section] >= _MIN_LIST
        return is_chosen and is_list and not words.mentions(card.section, "charge")

    def may_not_sell(self, card: Card, peers: int) -> bool:
        page = self.page
        if not self.document.nodes:  # a PDF, where only a line is sure to belong together
            return not (page.is_price_list and card.is_row)
        if page.is_price_list or self.document.type in _SELLING:
            return False
        if self.document.type is PageType.ARTICLE:
            return peers < _MIN_LIST or not page.has_menu_heading
        if self.document.type in _NOT_SELLING:
            return not (card.is_announced and self.document.type is PageType.POLICY)
        if any(map(self.is_about_the_area, (page.names[1], *_titles(card)[-1:]))):
            return not card.is_announced
        is_card = (card.has_siblings and not card.title.cell) or card.title.is_heading
        return self.discusses_prices and not is_card

    def is_about_the_area(self, title: str) -> bool:
        """Such as "Things to do", or "Restaurants near" the business itself."""
        near = words.pattern("near").search(fold(title))
        place = match_key(fold(title)[near.end() :]) if near else ""
        is_near_us = len(place) > 3 and any(name.startswith(place) for name in self.own_names)
        return is_near_us or words.mentions(title, "elsewhere")

    def stands_out(self, card: Card, on_page: int) -> bool:
        """Whether a card with no peers is clearly a priced offer."""
        if not card.mentions:
            return True
        is_tariff = _count_conditions(card) > 1
        is_only = card.title.block.level == 1 and card.is_announced
        if self.is_topic(card) or ((is_tariff or is_only) and card.title.is_heading):
            return True
        is_price = any(map(_looks_like_price, card.mentions))
        if self.page.is_price_list or self.document.type in _SELLING:
            return on_page == 1 or (not card.is_row and card.strength >= Strength.BOLD)
        is_titled = not card.is_row and card.strength >= Strength.LINKED and card.box >= 0
        return is_titled and is_price and self.document.type is not PageType.HOME

    def is_under_subheading(self, card: Card) -> bool:
        """Whether a page's one price is named by a mere part of the page, such as "Book now"."""
        heading = self.page.names[0]
        is_part = is_no_name(card.name) or reads_as_prose(card.name) or card.box < 0
        is_part = is_part or words.mentions(card.name, "pricing")
        is_fit = not (is_no_name(heading) or reads_as_prose(heading) or card.link)
        is_other = card.title.is_heading or card.has_variants
        is_other = is_other and not words.likeness(card.name, heading)
        return is_part and is_other and is_fit and self.is_topic(replace(card, name=heading))

    def is_topic(self, card: Card) -> bool:
        """Whether the card has the name that the page's heading and its address both give."""
        heading, slug = map(match_key, self.page.names)
        name = match_key(card.name)
        is_named = len(slug) > 3 and (slug in name or name in slug)
        is_named = is_named and (name in heading or slug == heading)
        return is_named and self.document.type is PageType.OTHER and not self.discusses_prices

    @cached_property
    def own_names(self) -> set[str]:
        names = (self.page.site_name, *host_of(self.document.url).split(".")[:-1])
        return {match_key(name) for name in names if len(name) > 3}

    @cached_property
    def comparisons(self) -> set[int]:
        """The tables that list the business itself, and so compare it with others."""
        cards = (card for card in self.page.cards if card.title.cell)
        return {id(card.title.block) for card in cards if match_key(card.name) in self.own_names}

    @cached_property
    def shows_sums(self) -> bool:
        """Large amounts that nothing calls prices are awards, limits or takings."""
        page = self.page
        shown = [mention for card in page.cards for mention in card.mentions]
        amounts = (m.money.amount for m in shown if m.money.denomination in _LIKE_DOLLARS)
        if max(amounts, default=0) < _LARGE_SUM or self.document.type in _SELLING:
            return False
        titles = (line.text for line in page.layout.lines if line.is_heading or line.cell)
        is_titled = any(words.mentions(text, "pricing", "plan") for text in (*page.names, *titles))
        is_linked = any(card.link for card in page.cards)
        return not (is_titled or is_linked or any(map(_looks_like_price, shown)))

    @cached_property
    def discusses_prices(self) -> bool:
        """A guide to what things cost has tables too, among paragraphs full of amounts."""
        page = self.page
        paragraphs = (line.text for line in page.layout.lines if len(line.text) > _PARAGRAPH_LENGTH)
        priced = sum(any(find_money(text, page.place)) for text in paragraphs)
        return self.is_guide or priced > _MAX_PRICED_PARAGRAPHS

    @cached_property
    def is_guide(self) -> bool:
        is_named = any(words.mentions(name, "guide") for name in self.page.names)
        return is_named or self.document.heading.endswith("?")


def _titles(card: Card) -> list[str]:
    return [heading for heading in card.title.block.trail if len(heading) < _MAX_TITLE_LENGTH]


def _is_in_answer(card: Card) -> bool:
    """Whether the card is the opening of a paragraph that answers a question."""
    block = card.title.block
    is_paragraph = block.kind is BlockKind.PARAGRAPH and len(card.title.text) > _MAX_TITLE_LENGTH
    return is_paragraph and card.title.section.endswith("?")


def _looks_like_price(mention: PriceMention) -> bool:
    return mention.is_hinted or bool(mention.money.per) or mention.money.is_from


def _is_section_title(page: OfferPage, card: Card) -> bool:
    """Such as "Simple pricing", or the home page's motto."""
    title = card.title
    if title.is_heading and not card.has_siblings and words.starts_with(card.name, "pricing"):
        return card.name != page.site_name
    is_top = title.is_heading and title.block.level <= 2 and not card.has_siblings
    if not is_top or card.name == page.site_name:
        return False
    is_motto = page.document.type is PageType.HOME and title.block.level == 1
    is_fee = card.mentions and words.is_one_of(card.mentions[0].line.section, "pricing")
    is_motto = is_motto and not is_fee  # a firm that sells one thing
    is_tariff = _count_conditions(card) > 1 and names_more(card.name)  # "Lesson prices"
    return is_motto or (words.mentions(card.name, "pricing") and not is_tariff)


def _count_conditions(card: Card) -> int:
    return len({mention.money.condition for mention in card.prices} - {""})


def _is_grid_row(card: Card) -> bool:
    """Several prices on the same terms are a row of a grid, whose names stand elsewhere."""
    distinct = {(m.money.basis, m.money.per, m.money.amount) for m in card.prices}
    alike = Counter((basis, per) for basis, per, _ in distinct)
    return any(count > (2 if per else 3) for (_, per), count in alike.items())
