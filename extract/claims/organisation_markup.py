"""The organisation and its locations, from schema.org and OpenGraph."""

import re
from collections.abc import Iterator

from ...core.claims import ORGANISATION, Claim, EntityType, Method, Subject
from ...core.document import Document, SiteContext
from ...core.page import PageType
from ..contacts import normal_email, normal_phone
from ..schema_org import Item, top_items
from .source import Source

_BUSINESS = re.compile(r"Organization|Corporation|Business|Store|Restaurant|Hotel|Dentist|Clinic")
_ADDRESS = {
    "street": "streetAddress",
    "postalCode": "postalCode",
    "city": "addressLocality",
    "country": "addressCountry",
}


def extract(document: Document, context: SiteContext) -> Iterator[Claim]:
    if document.type not in (PageType.HOME, PageType.CONTACT, PageType.ABOUT):
        return
    page = Source(document.url, ORGANISATION, Method.MARKUP)
    for item in top_items(document):
        if any(map(_BUSINESS.search, item.types)):
            yield from _business(page, item, context.country)
    if document.type is PageType.HOME:
        meta, head = document.meta, Source(document.url, ORGANISATION, Method.LABELLED)
        yield from head.says("name", meta.get("og:site_name"))
        yield from head.says("description", meta.get("description") or meta.get("og:description"))


def _business(page: Source, item: Item, country: str) -> Iterator[Claim]:
    yield from page.says("name", item.text("name"))
    yield from page.says("description", item.text("description"))
    yield from page.says("facts", item.text("foundingDate"), item.quote("foundingDate"), "Founded")
    for holder in (item, *item.items("contactPoint")):
        for written in holder.texts("email"):
            yield from page.says("emails", email := normal_email(written), written, email)
        for written in holder.texts("telephone"):
            yield from page.says("phones", phone := normal_phone(written, country), written, phone)
    for profile in item.texts("sameAs"):
        if profile.startswith(("https://", "http://")):
            yield from page.says("socialProfiles", profile, part=profile)
    for address in item.items("address"):
        if street := address.text("streetAddress"):
            place = Source(page.url, Subject(type=EntityType.LOCATION, name=street), page.method)
            for field, name in _ADDRESS.items():
                yield from place.says(field, address.text(name))
