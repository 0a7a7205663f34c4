"""The organisation's `mailto:` and `tel:` links."""

from collections.abc import Iterator
from urllib.parse import unquote

from ...core.claims import ORGANISATION, Claim, Method
from ...core.document import Document, SiteContext
from ...core.page import PageType
from ..contacts import normal_email, normal_phone
from .source import Source


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    if document.type not in (PageType.HOME, PageType.CONTACT, PageType.ABOUT):
        return  # elsewhere they are often other firms'
    page = Source(document.url, ORGANISATION, Method.LABELLED)
    for link in document.links:
        scheme, _, target = link.url.partition("?")[0].partition(":")
        if scheme == "mailto":
            email = normal_email(unquote(target))
            yield from page.says("emails", email, target, part=email)
        elif scheme == "tel":
            phone = normal_phone(unquote(target), context.country)
            yield from page.says("phones", phone, target, part=phone)
