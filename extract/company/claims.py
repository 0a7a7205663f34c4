"""The organisation behind a page: who it is, how to reach it, and what it announces."""

from collections.abc import Iterator

from ...core.claims import Claim, Method
from ...core.document import BlockKind
from ...core.page import PageType
from ...language.text import match_key, sentences
from ..page.view import PageView
from .addresses import address_claims, find_addresses
from .branches import branch_claims, find_branches
from .emails import email_claims
from .facts import fact_claims
from .leftovers import is_leftover
from .links import link_claims
from .markup import markup_claims
from .names import best_name
from .notices import notice_claims
from .opening_hours import hours_claims
from .page import CompanyPage
from .phones import own_phones, phone_claims
from .refusals import negative_claims

_AGREED = 2
"""The weight of a name that is stated as one, or that two parts of a page agree on."""
_SHORTEST_DESCRIPTION = 8


def identity_claims(page: CompanyPage) -> Iterator[Claim]:
    document = page.document
    is_home = document.type is PageType.HOME
    is_translation = page.language != page.context.language and not is_home
    if (page.is_own or not page.context.template) and not is_translation:
        best = best_name(document, page.context, page.lexicon)
        if best and (page.is_own or best.weight >= _AGREED):
            # A home page's unsupported title is often a slogan, which other pages outvote.
            method = best.method if is_home and best.weight > 1 else Method.PROSE
            yield from page.source(method).says("name", best.name)
    if is_home:
        description = document.meta.get("description") or document.meta.get("og:description")
        yield from page.source().says("description", description)
        said = (b.text for b in document.content() if b.kind is BlockKind.PARAGRAPH)
        about = (text for text in said if len(text.split()) >= _SHORTEST_DESCRIPTION)
        named = (text for text in about if match_key(text).startswith(tuple(page.brands)))
        if not description and (text := next(named, "")):
            yield from page.source(Method.PROSE).says("description", sentences(text)[0])


def company_claims(view: PageView) -> Iterator[Claim]:
    page = view.shared(CompanyPage)
    if view.shared(is_leftover):
        return
    yield from identity_claims(page)
    if page.is_own:
        yield from markup_claims(page)
        yield from fact_claims(page)
    yield from negative_claims(page)
    yield from notice_claims(page)
    yield from email_claims(page)
    phones, addresses = own_phones(page), find_addresses(page)
    branches = find_branches(page, addresses)
    yield from phone_claims(page, phones)
    yield from address_claims(page, addresses)
    yield from branch_claims(page, branches, phones)
    yield from hours_claims(page, addresses, branches)
    yield from link_claims(page)
