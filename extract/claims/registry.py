"""Running the extractors. Each module named here has a function `extract`."""

from ...core.claims import Claim
from ...core.document import Document, SiteContext
from . import (
    contact_links,
    faq_markup,
    faq_panels,
    offer_markup,
    organisation_markup,
    policies,
    product_page,
)

EXTRACTORS = (
    organisation_markup,
    contact_links,
    offer_markup,
    product_page,
    policies,
    faq_markup,
    faq_panels,
)


def claims_of(document: Document, context: SiteContext) -> tuple[Claim, ...]:
    found = (claim for module in EXTRACTORS for claim in module.extract(document, context))
    return tuple(dict.fromkeys(found))
