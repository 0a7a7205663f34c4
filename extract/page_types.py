"""What a page is for, from its markup, URL, sitemap group and content, in that order."""

from ..core.document import Document
from ..core.page import PageType
from .page_names import type_by_group, type_by_name, type_by_path
from .schema_org import top_items

_BY_MARKUP = {
    "Product": PageType.PRODUCT,
    "ProductGroup": PageType.PRODUCT,
    "ContactPage": PageType.CONTACT,
    "AboutPage": PageType.ABOUT,
    "CollectionPage": PageType.LISTING,
    "BlogPosting": PageType.ARTICLE,
    "NewsArticle": PageType.ARTICLE,
    "TechArticle": PageType.DOCS,
}
# Plug-ins put these on every page, or on any page with one such part.
_BY_WEAK_MARKUP = {
    "Service": PageType.SERVICE,
    "FAQPage": PageType.FAQ,
    "Article": PageType.ARTICLE,
}


def type_of(document: Document, home_url: str) -> PageType:
    if document.url == home_url:
        return PageType.HOME
    types = {name for item in top_items(document) for name in item.types}
    by_path = type_by_path(document.url)
    return (
        _first(_BY_MARKUP, types)
        or (PageType.PRODUCT if document.meta.get("og:type") == "product" else None)
        or by_path
        or type_by_group(document.group)
        or type_by_name(document.heading)
        or _first(_BY_WEAK_MARKUP, types)
        or PageType.OTHER
    )


def _first(table: dict[str, PageType], types: set[str]) -> PageType | None:
    return next((page_type for name, page_type in table.items() if name in types), None)
