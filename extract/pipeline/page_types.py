"""What a page is for, from its markup, its URL, its sitemap group and what it shows."""

import re

from ...core.document import Document
from ...core.page import PageType
from ...core.urls import path_segments
from ...language.lexicon import every_lexicon
from ..offers.marked import PRODUCT_TYPES, open_graph_type
from ..offers.page import OfferPage, body_classes
from ..offers.product_page import may_sell_unpriced
from ..page.names import page_name, type_by_group, type_by_name, type_by_path
from ..page.schema_org import top_items
from ..page.view import PageView

_BY_MARKUP = {
    "ContactPage": PageType.CONTACT,
    "AboutPage": PageType.ABOUT,
    "CollectionPage": PageType.LISTING,
    "BlogPosting": PageType.ARTICLE,
    "NewsArticle": PageType.ARTICLE,
    "TechArticle": PageType.DOCS,
}
# Plug-ins put these on every page, or on any page with one such part.
_BY_WEAK_MARKUP = {"FAQPage": PageType.FAQ, "Article": PageType.ARTICLE}
# Classes that shop software gives the body.
_BY_PLATFORM = {
    **dict.fromkeys(
        ("single-product", "template-product", "catalog-product-view"), PageType.PRODUCT
    ),
    **dict.fromkeys(
        ("tax-product_cat", "tax-product_tag", "post-type-archive-product"), PageType.LISTING
    ),
    **dict.fromkeys(("template-collection", "catalog-category-view"), PageType.LISTING),
    **dict.fromkeys(("single-post", "template-article"), PageType.ARTICLE),
}
_UNSETTLED = (None, PageType.PRODUCT, PageType.LISTING)
_MIN_TILES = 3
_PARAGRAPH_LENGTH = 200
_ARTICLE_LENGTH = 4000


def type_of(view: PageView) -> PageType:
    document = view.document
    if document.url == view.context.url:
        return PageType.HOME
    types = {name.lower() for item in top_items(document) for name in item.types}
    page = OfferPage(view)
    by_name = (
        type_by_path(document.url)
        or type_by_group(document.group)
        or type_by_name(document.heading)
    )
    declared = _first(_BY_PLATFORM, set(body_classes(document))) or _first(_BY_MARKUP, types)
    if declared is PageType.PRODUCT or _is_marked_product(page, types, declared, by_name):
        return PageType.PRODUCT
    if declared is PageType.ARTICLE and _is_price_page(document.url):
        return PageType.PRICING  # some sites make every page a post
    if declared:
        return declared
    if not by_name and _is_article(document, types):
        return PageType.ARTICLE
    return (
        (_by_content(page, by_name) if by_name in _UNSETTLED else None)
        or by_name
        or (PageType.SERVICE if "service" in types and page.named_in_markup else None)
        or (PageType.SERVICE if _is_entry_of_price_list(page) else None)
        or (_first(_BY_WEAK_MARKUP, types) if len(page.cards) < 3 else None)
        or PageType.OTHER
    )


def _is_price_page(url: str) -> bool:
    is_named = every_lexicon().consists_of("page.pricing", page_name(url))
    return is_named and type_by_path(url) is PageType.PRICING


def _is_entry_of_price_list(page: OfferPage) -> bool:
    """Such as /prices/day-ticket, if it prices one thing."""
    folders = path_segments(page.document.url)[:-1]
    is_within = any(every_lexicon().consists_of("page.pricing", folder) for folder in folders)
    return is_within and len(page.cards) == 1


def _first(table: dict[str, PageType], types: set[str]) -> PageType | None:
    return next((page_type for name, page_type in table.items() if name.lower() in types), None)


def _is_marked_product(
    page: OfferPage, types: set[str], declared: PageType | None, by_name: PageType | None
) -> bool:
    """Whether markup makes it a product page. Reviews and listings have product markup too."""
    if (
        declared in (PageType.ARTICLE, PageType.LISTING)
        or type_by_path(page.document.url) is PageType.ARTICLE
    ):
        return False
    is_open_graph = re.fullmatch(r"(og:)?product(\.item)?", open_graph_type(page.document))
    if types.isdisjoint(map(str.lower, PRODUCT_TYPES)):
        return bool(is_open_graph) and by_name in _UNSETTLED
    own = page.named_in_markup
    if own and not own.amounts and _by_content(page, None) is PageType.LISTING:
        return False
    if by_name in _UNSETTLED:
        return bool(own or is_open_graph or (page.own_markup and by_name is PageType.PRODUCT))
    is_plain = by_name in (PageType.PRICING, PageType.SERVICE)
    return bool(own and own.options and (own.detail("sku") or is_open_graph or not is_plain))


def _by_content(page: OfferPage, by_name: PageType | None) -> PageType | None:
    view = page.view if page.mentions or may_sell_unpriced(page.document) else None
    tiles = sum(bool(card.link) for card in page.cards)
    if view and view.is_for_sale(among_tiles=tiles >= _MIN_TILES):
        return PageType.PRODUCT
    if tiles >= _MIN_TILES and not (
        by_name is PageType.PRODUCT and view and view.price_mentions(())
    ):
        return PageType.LISTING
    return None


def _is_article(document: Document, types: set[str]) -> bool:
    """Plug-ins call every page an article, so it must also read like one."""
    is_dated = "article:published_time" in document.meta
    is_called = is_dated or "article" in types or open_graph_type(document) == "article"
    if not is_called or "page" in body_classes(document):
        return False
    prose = sum(len(b.text) for b in document.content() if len(b.text) > _PARAGRAPH_LENGTH)
    return prose > _ARTICLE_LENGTH or (is_dated and "article" in types)
