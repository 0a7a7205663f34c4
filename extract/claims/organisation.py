"""The organisation behind a page: who it is, how to reach it, and what it announces."""

from collections.abc import Iterator

from ...core.claims import Claim, Method
from ...core.document import Document, SiteContext
from ...core.page import PageType
from ..company.addresses import address_claims, find_addresses
from ..company.emails import email_claims, find_emails, is_theme_demo
from ..company.facts import fact_claims
from ..company.links import link_claims
from ..company.markup import markup_claims
from ..company.names import best_name
from ..company.opening_hours import hours_claims
from ..company.page import CompanyPage
from ..company.phones import phone_claims
from ..company.statements import negative_claims, notice_claims


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    page = CompanyPage(document, context)
    yield from _identity(page)
    if page.is_own:
        yield from markup_claims(page)
        yield from fact_claims(page)
    yield from negative_claims(page)
    yield from notice_claims(page)
    emails = find_emails(page)
    if is_theme_demo(page, emails):
        return
    addresses = find_addresses(page)
    yield from email_claims(page, emails)
    yield from phone_claims(page)
    yield from address_claims(page, addresses)
    yield from hours_claims(page, addresses)
    yield from link_claims(page)


def _identity(page: CompanyPage) -> Iterator[Claim]:
    document = page.document
    is_home = document.type is PageType.HOME
    if (is_home or not page.context.template) and (
        best := best_name(document, page.context, page.lexicon)
    ):
        yield from page.source(best.method if is_home else Method.PROSE).says("name", best.name)
    if is_home:
        description = document.meta.get("description") or document.meta.get("og:description")
        yield from page.source().says("description", description)
