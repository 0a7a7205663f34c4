"""From a parsed page to all that is kept of it."""

from functools import lru_cache

from ...core.claims import Claim
from ...core.document import Document, SiteContext
from ...core.page import Page, PageType, Reading
from ...core.urls import origin_of
from ...core.values import amount_of
from ..company.claims import company_claims
from ..faqs.claims import marked_faqs, shown_faqs
from ..offers.claims import offer_claims
from ..offers.explain import shown_prices, unused_amounts
from ..offers.page import OfferPage
from ..page.view import PageView
from ..policies.claims import policy_claims
from ..policies.markup import marked_policies
from ..reading.markdown import sections_of
from ..reading.packing import PackedDocument
from ..reading.parse import parse
from ..reading.template import is_in_menu, mark_template
from .page_types import type_of
from .site_context import context_of
from .traits import traits_of

EXTRACTORS = (marked_faqs, shown_faqs, offer_claims, company_claims, policy_claims, marked_policies)


def claims_of(view: PageView) -> tuple[Claim, ...]:
    """Raises Unreadable if the page takes too long."""
    found: dict[Claim, None] = {}
    for claim in (claim for extract in EXTRACTORS for claim in extract(view)):
        view.deadline.check()
        found[claim] = None
    return tuple(found)


def interpret(document: Document, context: SiteContext) -> Reading:
    """Read one page of a site."""
    mark_template(document, context.template)
    view = PageView(document, context)
    document.type = type_of(view)
    return _reading(view, claims_of(view))


def interpret_packed(document: PackedDocument, context: bytes) -> bytes:
    """For another process: shapes get there and back far faster as JSON than pickled."""
    return interpret(document.unpack(), _context_from(context)).to_bytes()


_context_from = lru_cache(maxsize=1)(SiteContext.model_validate_json)


def interpret_alone(page: Page) -> Reading:
    """Read a page with no site around it."""
    from ..main_content.choice import mark_boilerplate  # crawls never need trafilatura's import

    view = _view_alone(page)
    claims, title = claims_of(view), _title(view.document)
    mark_boilerplate(view.document, page)  # a guess, so it comes too late to cost a fact
    return _reading(view, claims).replace(title=title)


def explain_alone(page: Page) -> tuple[PageType, tuple[Claim, ...], list[tuple[str, str]]]:
    """A lone page's type and claims, and each amount that gave no claim, with the reason."""
    view = _view_alone(page)
    claims = claims_of(view)
    claimed = {amount for claim in claims if (amount := amount_of(claim.value)) is not None}
    return view.document.type, claims, list(unused_amounts(view.shared(OfferPage), claimed))


def _view_alone(page: Page) -> PageView:
    document = parse(page)
    view = PageView(document, context_of(origin_of(page.url) + "/", [document]))
    document.type = type_of(view)
    return view


def _title(document: Document) -> str:
    return document.title if document.type is PageType.HOME else document.heading


def _reading(view: PageView, claims: tuple[Claim, ...]) -> Reading:
    document = view.document
    own = (block for block in document.blocks if not block.template)
    recurring = (b for b in document.blocks if b.template and not is_in_menu(b, document))
    return Reading(
        type=document.type,
        title=_title(document),
        description=document.meta.get("description", ""),
        language=view.language,
        sections=sections_of(own, document),
        claims=claims,
        traits=traits_of(document),
        shown_prices=shown_prices(view.shared(OfferPage)),
        recurring=sections_of(recurring, document),
    )
