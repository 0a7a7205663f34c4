"""All that one page holds about offers, each part read once and only if it is needed."""

from functools import cached_property

from ...core.document import Document
from ...core.page import PageType
from ...language.text import match_key
from ..page.names import page_name
from ..page.view import PageView
from . import words
from .amounts import may_show_prices, read_amounts
from .card import Card
from .cards import read_cards
from .currency import page_place
from .layout import Layout, Line
from .lists import read_as_list
from .marked import marked_offers
from .mentions import Mentions, read_mentions
from .offer import Offer
from .product_page import ProductView, title_line
from .prose import cards_in_prose
from .tables import read_tables
from .variants import with_variants_joined

_SAME_NAME = 0.6
_NOT_SELLING = (PageType.ARTICLE, PageType.POLICY, PageType.FAQ, PageType.DOCS)


def body_classes(document: Document) -> list[str]:
    return next((node.hints for node in document.nodes[:3] if node.tag == "body"), "").split()


def _layout_of(view: PageView) -> Layout:
    return Layout(view.document)


class OfferPage:
    def __init__(self, view: PageView) -> None:
        self._view, self.document = view, view.document

    @cached_property
    def place(self) -> str:
        return page_place(self.document, self._view.context, self._view.language)

    @cached_property
    def layout(self) -> Layout:
        return self._view.shared(_layout_of)

    @cached_property
    def names(self) -> tuple[str, str]:
        """What the page's heading and its URL call it."""
        return self.document.heading[:100], page_name(self.document.url)

    @cached_property
    def is_menu(self) -> bool:
        return any(words.mentions(name, "menu") for name in self.names)

    @cached_property
    def is_price_list(self) -> bool:
        """Whether the page is there to list prices. An article about prices is not."""
        if self.document.type is PageType.ARTICLE:
            return False
        is_named = any(words.is_one_of(name, "pricing") for name in self.names)
        return is_named or self.is_menu or self.document.type is PageType.PRICING

    @property
    def site_name(self) -> str:
        return self.document.meta.get("og:site_name", "")

    @property
    def is_selling_type(self) -> bool:
        return self.is_price_list or self.document.type not in _NOT_SELLING

    @cached_property
    def has_menu_heading(self) -> bool:
        headings = (line.text for line in self.layout.lines if line.is_heading)
        return any(words.ends_with(heading, "menu") for heading in headings)

    @cached_property
    def translation(self) -> str:
        """The page's language, if that is not the site's own."""
        view = self._view
        if self.document.url == view.context.url or view.language == view.context.language:
            return ""
        return view.language

    @cached_property
    def mentions(self) -> Mentions:
        is_price_list = self.is_price_list
        if not is_price_list and not may_show_prices(self.document, self.place):
            return {}
        layout, is_menu = self.layout, self.is_menu
        amounts = read_amounts(layout, self.place, is_price_list=is_price_list, is_menu=is_menu)
        return read_mentions(layout, amounts)

    @cached_property
    def cards(self) -> list[Card]:
        if not self.mentions:
            return []
        in_tables, left = read_tables(self.layout, self.mentions)
        cards = in_tables + read_cards(self.layout, left, is_price_list=self.is_price_list)
        cards.sort(key=lambda card: card.title.number)
        cards = read_as_list(self.layout, self.mentions, cards)
        is_home = self.document.url == self._view.context.url
        return with_variants_joined(self.layout, cards, self.site_name, is_home=is_home)

    @cached_property
    def sells_time(self) -> bool:
        """Beside what is charged by the hour, the other offers are services too."""
        return any(card.is_timed for card in self.cards)

    @cached_property
    def cards_in_prose(self) -> list[Card]:
        if self.document.type in (PageType.ARTICLE, PageType.POLICY, PageType.PRODUCT):
            return []
        taken = {mention.line for card in self.cards for mention in card.mentions}
        return list(cards_in_prose(self.mentions, taken))

    @cached_property
    def estimated(self) -> set[str]:
        """The sections that speak of what such things cost on average, anywhere."""
        sections = set()
        for line in self.layout.lines:
            section = line.text if line.is_heading else line.section
            is_about_cost = any(words.mentions(text, "pricing") for text in (section, line.text))
            if is_about_cost and words.mentions(line.text, "average"):
                sections.add(section)
        return sections

    @cached_property
    def marked(self) -> list[Offer]:
        return marked_offers(self.document, self.place)

    @cached_property
    def named_in_markup(self) -> Offer | None:
        """The marked offer that the page is named after."""
        document = self.document
        titles = (document.heading, document.meta.get("og:title", ""), document.title)

        def agreement(offer: Offer) -> float:
            is_within = match_key(offer.name) in match_key(document.heading)
            alike = max(words.likeness(offer.name, title) for title in titles)
            return alike + _SAME_NAME * (
                is_within or offer.url in (document.url, document.canonical or None)
            )

        best = max(self.marked, key=agreement, default=None)
        return best if best and agreement(best) >= _SAME_NAME else None

    @cached_property
    def own_markup(self) -> Offer | None:
        """The marked offer that a product or service page is about."""
        priced = [offer for offer in self.marked if offer.options]
        return self.named_in_markup or (priced[0] if len(priced) == 1 else None)

    @cached_property
    def title(self) -> Line | None:
        return title_line(self.layout, self.own_markup.name if self.own_markup else "")

    @cached_property
    def view(self) -> ProductView | None:
        return self.title and ProductView(self.layout, self.mentions, self.cards, self.title)
