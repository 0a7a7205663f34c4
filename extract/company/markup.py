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
from .phone_numbers import find_phones, is_made_up, phone_key
from .streets import find_streets


def markup_claims(page: CompanyPage) -> Iterator[Claim]:
    source = page.source(Method.MARKUP)
    items = businesses(page.document)
    branches = [b for item in items for key in ("location", "department") for b in item.linked(key)]
    holders = [(item, list(_addresses(page, item))) for item in (*items, *branches)]
    names = {item.text("name") for item, addresses in holders if addresses}
    streets = {claim.subject.name for _, addresses in holders for claim in addresses}
    for item in items:
        yield from _profile(page, source, item)
    for item, addresses in holders:
        contacts = list(_contacts(page, source, item))
        yield from contacts + addresses
        if len(places := list(dict.fromkeys(claim.subject for claim in addresses))) == 1:
            place = ClaimWriter(source.url, places.pop(), source.method)
            yield from marked_hours(page, place, item)
            if len(names) > 1 and len(streets) > 1:
                yield from place.says("name", item.text("name"))
                phones = (claim for claim in contacts if claim.field == "phones")
                yield from (claim.replace(subject=place.subject) for claim in phones)
        elif item in items:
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
                is_mistyped = not phone.country and _shows_valid_phone(page)
                if not is_fax and not is_mistyped and not is_made_up(phone.number):
                    yield from source.says("phones", phone.number, written, phone_key(phone.number))


def _shows_valid_phone(page: CompanyPage) -> bool:
    shown = (find_phones(line.text, page.context.country) for line in page.lines)
    return any(phone.country for phones in shown for phone in phones)


def _addresses(page: CompanyPage, item: Item) -> Iterator[Claim]:
    for address in item.linked("address"):
        parts = map(address.text, ("streetAddress", "postalCode", "addressLocality"))
        country = address.text("addressCountry")
        if claims := list(_address(page, *parts)):
            place = ClaimWriter(page.document.url, claims[0].subject, Method.MARKUP)
            yield from claims
            yield from place.says("region", address.text("addressRegion"))
            yield from place.says("country", country_code(country, page.language), country)
    for text in item.texts("address"):
        for street in find_streets(text, page.street_words):
            town = find_locality(text[street.end :], page.street_words)
            yield from _address(page, text[street.start : street.end], *(town[:2] if town else ()))


def _address(page: CompanyPage, street: str, code: str = "", city: str = "") -> Iterator[Claim]:
    """An address's claims. None for a placeholder, or a street that is only the town's name."""
    is_street = match_key(street) not in ("", match_key(city))
    if is_street and not page.lexicon.mentions("company.placeholder", street):
        place = ClaimWriter(page.document.url, location(page, street, code, city), Method.MARKUP)
        yield from place.says("street", street)
        yield from place.says("postalCode", code)
        yield from place.says("city", city)
