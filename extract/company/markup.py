"""The organisation and its locations, from schema.org."""

import re
from collections.abc import Iterator

from ...core.claims import Claim, Method
from ...language.locale_names import country_code
from ...language.text import match_key
from ..page.claim_writer import ClaimWriter
from ..page.schema_org import Item
from .addresses import location
from .emails import is_placeholder, normal_email
from .links import social_profile
from .localities import find_locality
from .marked_hours import marked_hours
from .names import businesses
from .page import CompanyPage
from .phone_numbers import find_phones, phone_key
from .phones import is_made_up
from .streets import find_streets


def markup_claims(page: CompanyPage) -> Iterator[Claim]:
    source = page.source(Method.MARKUP)
    items = businesses(page.document)
    branches = [b for item in items for key in ("location", "department") for b in item.linked(key)]
    places = {item.text("name") for item in (*items, *branches) if item.linked("address")}
    streets = {claim.subject for item in (*items, *branches) for claim in _addresses(page, item)}
    for item in items:
        yield from _profile(page, source, item)
    for item in (*items, *branches):
        contacts, addresses = list(_contacts(page, source, item)), list(_addresses(page, item))
        yield from contacts + addresses
        is_branch = len(places) > 1 and len(streets) > 1
        if is_branch and len(own := {claim.subject for claim in addresses}) == 1:
            branch = ClaimWriter(source.url, own.pop(), source.method)
            yield from branch.says("name", item.text("name"))
            yield from (c.replace(subject=branch.subject) for c in contacts if c.field == "phones")
            yield from marked_hours(page, branch, item)
        elif item in items or (addresses and len(streets) == 1):
            yield from marked_hours(page, source, item)


def _profile(page: CompanyPage, source: ClaimWriter, item: Item) -> Iterator[Claim]:
    yield from source.says("description", item.text("description"))
    if founded := re.search(r"\b\d{4}\b", item.text("foundingDate")):
        yield from source.says("facts", founded[0], item.quote("foundingDate"), "Founded")
    counts = [staff.text("value") for staff in item.items("numberOfEmployees")]
    for count in (counts or item.texts("numberOfEmployees"))[:1]:
        yield from source.says("facts", count, part="Employees")
    yield from source.says("facts", item.text("vatID"), part="VAT number")
    yield from source.says("facts", item.text("legalName"), part="Legal name")
    for url in item.texts("sameAs"):
        if profile := social_profile(url):
            yield from source.says("socialProfiles", profile.url, url, profile.key)


def _contacts(page: CompanyPage, source: ClaimWriter, item: Item) -> Iterator[Claim]:
    for holder in (item, *item.linked("contactPoint"), *item.linked("address")):
        is_fax = page.lexicon.mentions("company.number.fax", holder.text("contactType"))
        for written in holder.texts("email"):
            if (email := normal_email(written)) and not is_placeholder(email, page):
                yield from source.says("emails", email, written, email)
        for written in holder.texts("telephone"):
            for phone in find_phones(written, page.context.country):
                if not is_fax and not is_made_up(phone.number):
                    yield from source.says("phones", phone.number, written, phone_key(phone.number))


def _addresses(page: CompanyPage, item: Item) -> Iterator[Claim]:
    for address in item.linked("address"):
        if place := _place(page, address.text("streetAddress")):
            country = address.text("addressCountry")
            yield from place.says("street", address.text("streetAddress"))
            yield from place.says("postalCode", address.text("postalCode"))
            yield from place.says("city", address.text("addressLocality"))
            yield from place.says("region", address.text("addressRegion"))
            yield from place.says("country", country_code(country, page.language), country)
    for text in item.texts("address"):
        for street in find_streets(text, page.street_words):
            if place := _place(page, written := text[street.start : street.end]):
                yield from place.says("street", written)
                if locality := find_locality(text[street.end :], page.street_words):
                    yield from place.says("postalCode", locality.postal_code)
                    yield from place.says("city", locality.city)


def _place(page: CompanyPage, street: str) -> ClaimWriter | None:
    is_real = match_key(street) and not page.lexicon.mentions("company.placeholder", street)
    return (
        ClaimWriter(page.document.url, location(street, page), Method.MARKUP) if is_real else None
    )
