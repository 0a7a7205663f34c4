"""Content quality: whether the pages say what customers ask, and say what they are."""

from collections import Counter

from ...core.readiness import Example
from .check import Check, CheckOutcome, could_not_check, not_applicable, share
from .inspection import Inspection, stated
from .questions import answerability

_ENOUGH_TEXT = 300


def _answers(site: Inspection) -> CheckOutcome:
    asked = [q for q in answerability(site).questions if q.answerable is not None]
    if not asked:
        return could_not_check("The answers may be on pages that could not be read.")
    unanswered = [Example(url=site.url, note=q.question) for q in asked if not q.answerable]
    fix = "Answer these in plain words, with figures, on a page that the home page links to."
    return share(unanswered, len(asked), "standard questions can be answered", fix)


def _titles(site: Inspection) -> CheckOutcome:
    titles = {page.url: site.traits[page.url].title for page in site.pages}
    uses = Counter(titles.values())
    faults = [
        Example(url=url, note=f"shared by {uses[title]} pages: {title}" if title else "no title")
        for url, title in titles.items()
        if not title or uses[title] > 1
    ]
    fix = "Give each page a `<title>` that names what is on it and that no other page has."
    return share(faults, len(titles), "pages have a title of their own", fix)


def _headings(site: Inspection) -> CheckOutcome:
    faults = [Example(url=p.url) for p in site.pages if not site.traits[p.url].has_heading]
    fix = "Put each page's subject in an `<h1>`. Agents cut a page into sections at its headings."
    return share(faults, len(site.pages), "pages have a main heading", fix)


def _descriptions(site: Inspection) -> CheckOutcome:
    faults = [Example(url=page.url) for page in site.pages if not page.description]
    fix = 'Sum up each page in one sentence, in `<meta name="description">`.'
    return share(faults, len(site.pages), "pages have a description", fix)


def _offer_details(site: Inspection) -> CheckOutcome:
    products = site.with_own_page(site.products)
    if not products:
        return not_applicable("No product has a page of its own.")
    bare = (p for p in products if not stated(p, "description", "specs"))
    thin = (p for p in bare if site.traits[p.url].text_length < _ENOUGH_TEXT)
    faults = [Example(url=product.url, note=product.name) for product in thin]
    fix = "Describe each product on its own page, or list its specifications in a table."
    return share(faults, len(products), "product pages describe their product", fix)


CHECKS = (
    Check(
        "answerability",
        5,
        _answers,
        "Standard questions are answered",
        "Answer the standard questions",
    ),
    Check("titles", 2, _titles, "Pages have their own titles", "Give each page its own title"),
    Check("headings", 1, _headings, "Pages have a main heading", "Add main headings"),
    Check("descriptions", 1, _descriptions, "Pages have a description", "Add page descriptions"),
    Check("product_details", 2, _offer_details, "Products are described", "Describe every product"),
)
