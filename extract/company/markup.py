"""The organisation and its locations, from schema.org."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...core.claims import Claim, Method
from ...language.clock import find_times
from ...language.hours import find_openings
from ...language.locale_names import country_code
from ...language.text import match_key
from ...language.weekdays import named_days
from ..page.claim_writer import ClaimWriter
from ..page.schema_org import Item, term
from .addresses import location
from .emails import is_placeholder, normal_email
from .links import social_profile
from .localities import find_locality
from .names import businesses
from .page import CompanyPage
from .phone_numbers import find_phones, phone_key
from .phones import is_made_up
from .streets import find_streets

_SECONDS_AND_ZONE = re.compile(r"(?<=\d:\d\d)(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?")
_CLOSED = "00:00-00:00"
"""Google's way to say so. It says all day as 00:00 to 23:59."""


def marked_hours(page: CompanyPage, source: ClaimWriter, item: Item) -> Iterator[Claim]:
    week: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for written in item.texts("openingHours"):
        for opening in find_openings(written, page.lexicon, page.language):
            if _CLOSED not in written[opening.start : opening.end]:  # closed, or always open
                for day in opening.days:
                    week[day][opening.times] = written
    for rule in item.linked("openingHoursSpecification"):
        names = ", ".join(map(term, rule.texts("dayOfWeek")))
        remark = rule.text("description")
        if page.lexicon.mentions("hours.irregular", remark):
            note = f"{names}: {remark}"
            yield from source.says("hoursNotes", note, remark, match_key(note))
        elif not rule.text("validThrough") and (times := _times(page, rule)) is not None:
            for day in named_days(names, page.lexicon, page.language):
                week[day][times] = rule.quote("opens") or rule.quote("dayOfWeek")
    for day, quotes in week.items():
        times = tuple(sorted({time for times in quotes for time in times}))
        yield from source.says("hours", times, next(iter(quotes.values())), day)


def _times(page: CompanyPage, rule: Item) -> tuple[str, ...] | None:
    """Empty if the rule says closed, and None if it cannot be read."""
    ends = [_SECONDS_AND_ZONE.sub("", rule.text(key)).lstrip("T") for key in ("opens", "closes")]
    written = "-".join(ends)
    if written == _CLOSED or not {"opens", "closes"} & set(map(str.lower, rule.data)):
        return ()
    found = find_times(written, page.lexicon, page.language) if all(ends) else ()
    return tuple(times.range for times in found) or None


def markup_claims(page: CompanyPage) -> Iterator[Claim]:
    source = page.source(Method.MARKUP)
    items = businesses(page.document)
    branches = [b for item in items for key in ("location", "department") for b in item.linked(key)]
    places = [item for item in (*items, *branches) if item.items("address")]
    for item in items:
        yield from _profile(page, source, item)
    for item in (*items, *branches):
        yield from _contacts(page, source, item)
        addresses = list(_addresses(page, item))
        yield from addresses
        is_branch = addresses and len({place.text("name") for place in places}) > 1
        holder = (
            ClaimWriter(source.url, addresses[0].subject, source.method) if is_branch else source
        )
        if is_branch or item in items:
            yield from marked_hours(page, holder, item)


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
