"""Machine readability: whether a program can find the pages and read their facts."""

from collections import defaultdict
from functools import partial

from ...core.claims import EntityType
from ...core.entities import Entity
from ...core.page import PageType
from ...core.readiness import Example, Snippet
from ..product_feed import FEED_PATH, left_out
from .check import Check, CheckOutcome, could_not_check, listed, not_applicable, scored, share
from .inspection import Inspection, Kind, stated
from .json_ld import business_snippet, faq_snippet, offer_snippet

_BUSINESS_PARTS = {
    "name": ("name",),
    "contact": ("telephone", "email"),
    "address": ("streetAddress",),
    "hours": ("openingHours",),
}
"""The JSON-LD properties that give each part."""
_OFFER_PARTS = {
    "price": "price",
    "currency": "price",
    "availability": "availability",
    "image": "image",
}
"""The field of an offer that each part comes from."""


def _without_javascript(site: Inspection) -> CheckOutcome:
    scripted = sorted(site.survey.needs_javascript)
    total = len({page.url for page in site.pages} | set(scripted))
    fix = "Render these pages on the server, or pre-render them. Most agents run no JavaScript."
    faults = [Example(url=url) for url in scripted]
    return share(faults, total, "pages show their content without JavaScript", fix)


def _valid_markup(site: Inspection) -> CheckOutcome:
    marked = {url: t for url, t in site.traits.items() if t.markup_types or t.markup_faults}
    if not marked:
        return not_applicable("No page has markup to validate.")
    faults = [
        Example(url=url, note="; ".join(traits.markup_faults))
        for url, traits in marked.items()
        if traits.markup_faults
    ]
    causes = sorted({fault for traits in marked.values() for fault in traits.markup_faults})
    fix = f"Mend the markup where {'; where '.join(causes)}."
    return share(faults, len(marked), "pages with markup have no fault in it", fix)


def _business_markup(site: Inspection) -> CheckOutcome:
    """Ask only for the parts that the suggested markup can give."""
    snippet = business_snippet(site)
    wanted = [
        part
        for part, properties in _BUSINESS_PARTS.items()
        if any(f'"{name}":' in snippet.text for name in properties)
    ]
    given = {part for traits in site.traits.values() for part in traits.marked_up}
    missing = [part for part in wanted if f"business.{part}" not in given]
    if not missing:
        return scored(1, f"Markup gives the business's {listed(wanted)}.")
    if site.may_have_missed(PageType.CONTACT, PageType.ABOUT) and len(missing) < len(wanted):
        return could_not_check(f"Pages that were not read may mark up the {listed(missing)}.")
    return scored(
        1 - len(missing) / len(wanted),
        f"No markup gives the business's {listed(missing)}.",
        "Put JSON-LD with these on the home page, in place of any that describes the business.",
        [Example(url=site.url)],
        [lambda: snippet],
    )


def _offer_markup(site: Inspection) -> CheckOutcome:
    offers = site.with_own_page(site.knowledge.of_type(EntityType.PRODUCT, EntityType.SERVICE))
    if not offers:
        return not_applicable("No product or service has a page of its own.")

    def missing(offer: Entity) -> list[str]:
        wanted = ["name", *(part for part, field in _OFFER_PARTS.items() if stated(offer, field))]
        return [part for part in wanted if f"offer.{part}" not in site.traits[offer.url].marked_up]

    lacking = [(offer, parts) for offer in map(site.sure, offers) if (parts := missing(offer))]
    return share(
        [
            Example(url=offer.url, note=f"its markup lacks the {listed(parts)}")
            for offer, parts in lacking
        ],
        len(offers),
        "product and service pages have complete markup",
        "Add JSON-LD with the name, image, price and availability to each of these pages.",
        [
            partial(offer_snippet, offer)
            for offer, _ in lacking
            if offer.key in site.published.by_key
        ],
    )


def _product_feed(site: Inspection) -> CheckOutcome:
    """The score goes by the site's own facts, and the examples by the feed as it is served."""
    goods = {product.key for product in site.products}
    if not goods or not (Kind.SHOP in site.kinds or site.page_list.catalogue):
        return not_applicable("The site is not a shop.")
    complete = len(goods - left_out(site.knowledge).keys())
    return scored(
        complete / len(goods),
        f"{complete} of {len(goods)} products state all that {FEED_PATH} needs.",
        "Give each of these products a picture, a description, one price and its stock, in its "
        "markup. The feed leaves out a product that lacks one.",
        [
            Example(url=product.url, note=f"{product.name}: {listed(faults)}")
            for key, faults in left_out(site.published).items()
            if (product := site.published.by_key[key])
        ],
    )


def _faq_markup(site: Inspection) -> CheckOutcome:
    faqs: dict[str, list[Entity]] = defaultdict(list)
    for faq in site.knowledge.of_type(EntityType.FAQ):
        if faq.url in site.traits:
            faqs[faq.url].append(faq)
    if not faqs:
        return not_applicable("The site has no questions and answers.")
    bare = [url for url in sorted(faqs) if "FAQPage" not in site.traits[url].markup_types]
    return share(
        [Example(url=url) for url in bare],
        len(faqs),
        "pages with questions and answers mark them up",
        "Add FAQPage JSON-LD to each of these pages.",
        [partial(_faq_snippet, site, url, faqs[url]) for url in bare],
    )


def _faq_snippet(site: Inspection, url: str, faqs: list[Entity]) -> Snippet:
    return faq_snippet(url, [faq for faq in map(site.sure, faqs) if faq.fact("answer")])


def _language(site: Inspection) -> CheckOutcome:
    faults = [Example(url=p.url) for p in site.pages if not site.traits[p.url].declares_language]
    fix = f'Name the language on each page: `<html lang="{site.revision.language or "en"}">`.'
    return share(faults, len(site.pages), "pages declare their language", fix)


def _sitemap(site: Inspection) -> CheckOutcome:
    survey = site.survey
    broken = [Example(url=url, note="cannot be read") for url in survey.broken_sitemaps]
    if not survey.sitemap_pages and survey.sitemap_failed:
        return could_not_check("The request for a sitemap failed.")
    if not survey.sitemap_pages:
        fix = "List every page in /sitemap.xml, and name that file in robots.txt."
        return scored(0, "No sitemap lists the site's pages.", fix, broken)
    text = f"URLs in the sitemaps: {survey.sitemap_pages}."
    text += f" Sitemaps that cannot be read: {len(broken)}." if broken else ""
    fix = "Mend these sitemaps, or stop naming them in robots.txt and the sitemap index."
    return scored(0.5 if broken else 1, text, fix, broken)


CHECKS = (
    Check(
        "no_javascript",
        4,
        _without_javascript,
        "Content needs no JavaScript",
        "Serve the content as HTML",
    ),
    Check("valid_markup", 2, _valid_markup, "Markup is valid", "Mend the faulty markup"),
    Check(
        "business_markup", 2, _business_markup, "The business is marked up", "Mark up the business"
    ),
    Check(
        "offer_markup",
        3,
        _offer_markup,
        "Products and services are marked up",
        "Mark up products and services",
    ),
    Check(
        "product_feed",
        1,
        _product_feed,
        "Products are complete for a shopping feed",
        "Complete the products that the feed leaves out",
    ),
    Check("faq_markup", 1, _faq_markup, "Questions are marked up", "Mark up the FAQs"),
    Check("language", 1, _language, "Pages declare their language", "Declare the language"),
    Check("sitemap", 2, _sitemap, "A sitemap lists the pages", "Publish a working sitemap"),
)
