"""A small site's offers, read without a server."""

from datetime import UTC, datetime

from agentlayer.core.document import SiteContext
from agentlayer.core.page import Page
from agentlayer.extract.offers.claims import offer_claims
from agentlayer.extract.page.view import PageView
from agentlayer.extract.pipeline.page_types import type_of
from agentlayer.extract.reading.parse import parse
from agentlayer.knowledge.build import build_knowledge

HOME = "https://larch.example/"
NOW = datetime(2026, 1, 1, tzinfo=UTC)


def claims_of(pages, country="US"):
    claims = []
    for path, html in pages.items():
        document = parse(Page(HOME + path.lstrip("/"), html.encode()))
        view = PageView(document, SiteContext(url=HOME, country=country))
        document.type = type_of(view)
        claims += offer_claims(view)
    return claims


def knowledge_of(pages, country="US"):
    claims = claims_of(pages, country)
    return build_knowledge(claims, {claim.url: NOW for claim in claims}, {})


def offers(pages, country="US"):
    return knowledge_of(pages, country).of_type("product", "service")


def prices(pages, country="US"):
    """Each priced offer's name, with its price and then its other prices in words."""
    return [
        (offer.name, *(str(fact.value) for fact in offer.facts if fact.field in _PRICES))
        for offer in offers(pages, country)
        if any(fact.field in _PRICES for fact in offer.facts)
    ]


_PRICES = ("price", "otherPrices", "priceNote")
