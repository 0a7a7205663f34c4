"""JSON-LD to paste into a site, after Google's guides for merchant listings and local businesses.

Only sure facts go in (see `Inspection.sure`). What Google needs beyond them is named in a note.
"""

import json
from collections.abc import Iterable
from functools import cache

from babel import Locale

from ...core.claims import EntityType
from ...core.entities import Entity
from ...core.readiness import Snippet
from ...core.shape import Json, known
from ...core.values import Money, Variant, value_text
from .check import listed
from .inspection import Inspection, stated

_ADDRESS = {
    "street": "streetAddress",
    "city": "addressLocality",
    "region": "addressRegion",
    "postalCode": "postalCode",
    "country": "addressCountry",
}
_UNIT_CODES = {
    "hour": "HUR",
    "day": "DAY",
    "week": "WEE",
    "month": "MON",
    "year": "ANN",
    "g": "GRM",
    "kg": "KGM",
    "lb": "LBR",
    "oz": "ONZ",
    "ml": "MLT",
    "cl": "CLT",
    "l": "LTR",
    "m": "MTR",
    "m2": "MTK",
}
"""UN/CEFACT's codes, which schema.org's `unitCode` takes."""


def business_snippet(site: Inspection) -> Snippet:
    """A LocalBusiness if it has one address and opening hours, else an Organization."""
    company = site.knowledge.organisation
    company = company and site.sure(company)
    places = [site.sure(place) for place in site.knowledge.of_type(EntityType.LOCATION)]
    name = _text(company, "name") or site.revision.name
    data = {
        "@type": "Organization",
        "name": name,
        "url": site.url,
        "description": _text(company, "description"),
        **_contacts(company),
        "sameAs": [fact.value for fact in stated(company, "socialProfiles")],
    }
    if len(places) == 1:
        place = _place(places[0], _hours(company) or _hours(places[0]))
        data = data | place | _contacts(company)
        data["@type"] = "LocalBusiness" if "openingHours" in place else "Organization"
    else:
        data["location"] = [
            {"@type": "LocalBusiness", "name": _text(place, "name") or name}
            | _place(place, _hours(place))
            for place in places
        ]
    return _snippet(site.url, data)


def _contacts(entity: Entity | None) -> Json:
    return known({"telephone": _text(entity, "phones"), "email": _text(entity, "emails")})


def _hours(entity: Entity | None) -> list[str]:
    days = stated(entity, "hours")
    return [
        f"{day.part} {span}" for day in days if isinstance(day.value, tuple) for span in day.value
    ]


def _place(place: Entity, hours: list[str]) -> Json:
    address = known({name: _text(place, field) for field, name in _ADDRESS.items()})
    if not address:
        return _contacts(place)
    parts = {"address": {"@type": "PostalAddress"} | address, "openingHours": hours}
    return _contacts(place) | known(parts)


def offer_snippet(offer: Entity) -> Snippet:
    """A Service, a Product, or a ProductGroup if each variant has a price of its own."""
    brand, is_service = _text(offer, "brand"), offer.type is EntityType.SERVICE
    data = {
        "@type": "Service" if is_service else "Product",
        "name": offer.name,
        "url": offer.url,
        **{field: _text(offer, field) for field in ("image", "description")},
        "brand": brand and {"@type": "Brand", "name": brand},
    }
    price = _money(offer, "price")
    terms = _offer(offer.url, price, _text(offer, "availability"), _money(offer, "listPrice"))
    if is_service:
        return _snippet(offer.url, data | {"offers": terms})
    variants = [fact.value for fact in stated(offer, "variants") if isinstance(fact.value, Variant)]
    if len(variants) > 1 and all(_is_exact(variant.price) for variant in variants):
        members = [_variant(offer, variant) for variant in variants]
        data |= {"@type": "ProductGroup", "productGroupID": offer.key, "hasVariant": members}
        has_price = True
    else:
        data |= {"sku": _text(offer, "sku"), "gtin": _text(offer, "gtin"), "offers": terms}
        has_price = _is_exact(price)
    needed = {"an image": data["image"], "one exact price above zero, with its currency": has_price}
    missing = [what for what, given in needed.items() if not given]
    note = f"For a merchant listing, Google also needs {listed(missing)}." if missing else ""
    return _snippet(offer.url, data, note)


def _is_exact(price: Money | None) -> bool:
    return bool(
        price and price.amount and price.currency and not (price.is_from or price.max_amount)
    )


def _variant(offer: Entity, variant: Variant) -> Json:
    data = {
        "@type": "Product",
        "name": f"{offer.name}, {variant.name}",
        "sku": variant.sku,
        "image": variant.image or _text(offer, "image"),
        "offers": _offer(variant.url or offer.url, variant.price, variant.availability),
    }
    return known(data)


def _offer(
    url: str, price: Money | None, availability: str, list_price: Money | None = None
) -> Json:
    """A lowest price, a rate or a price on a condition must not pass for the plain price."""
    stock = known({"availability": availability and f"https://schema.org/{availability}"})
    if not price:
        return stock and {"@type": "Offer", "url": url} | stock
    region = _country_codes().get(price.condition.casefold(), "")
    terms = _price_terms(price.replace(condition="") if region else price)
    specification = {"@type": "UnitPriceSpecification", "priceCurrency": price.currency} | terms
    if price.is_from or price.max_amount:
        high = price.max_amount and str(price.max_amount)
        data = {"@type": "AggregateOffer", "lowPrice": str(price.amount), "highPrice": high}
        prices = [specification | {"minPrice": str(price.amount)}] if terms else []
    else:
        # Google prefers `price` to a specification, so it is given only where it says all.
        data = {"@type": "Offer", "price": "" if terms else str(price.amount)}
        prices = [specification | {"price": str(price.amount)}] if terms else []
        if list_price:
            struck = {"priceType": "https://schema.org/StrikethroughPrice"}
            prices.append(specification | struck | {"price": str(list_price.amount)})
    data |= {"priceCurrency": price.currency, "url": url, "eligibleRegion": region}
    return known(data | {"priceSpecification": prices[0] if len(prices) == 1 else prices}) | stock


def _price_terms(price: Money) -> Json:
    terms: Json = known({"name": price.condition})
    if price.tax:
        terms["valueAddedTaxIncluded"] = price.tax == "included"
    if basis := " per ".join(filter(None, [price.unit, price.per])):
        count, _, unit = basis.partition(" ")
        value, unit = (int(count), unit) if count.isdecimal() and unit else (1, basis)
        code = _UNIT_CODES.get(unit.lower()) or _UNIT_CODES.get(unit.lower().removesuffix("s"))
        quantity = {"@type": "QuantitativeValue", "value": value, "unitCode": code}
        terms["referenceQuantity"] = known(quantity | {"unitText": unit})
    return terms


@cache
def _country_codes() -> dict[str, str]:
    """ISO codes by a country's English name."""
    names = Locale("en").territories
    return {name.casefold(): code for code, name in names.items() if code.isalpha()}


def faq_snippet(url: str, faqs: Iterable[Entity]) -> Snippet:
    questions = [
        {
            "@type": "Question",
            "name": _text(faq, "question") or faq.name,
            "acceptedAnswer": {"@type": "Answer", "text": _text(faq, "answer")},
        }
        for faq in faqs
    ]
    return _snippet(url, {"@type": "FAQPage", "mainEntity": questions})


def _snippet(url: str, data: Json, note: str = "") -> Snippet:
    whole = {"@context": "https://schema.org"} | known(data)
    text = json.dumps(whole, ensure_ascii=False, indent=2)
    safe = text.replace("<", "\\u003c")  # crawled text must not be able to end the script
    script = f'<script type="application/ld+json">\n{safe}\n</script>'
    return Snippet(url=url, text=script, note=note)


def _text(entity: Entity | None, field: str) -> str:
    return next((value_text(fact.value) for fact in stated(entity, field)), "")


def _money(offer: Entity, field: str) -> Money | None:
    return next((f.value for f in stated(offer, field) if isinstance(f.value, Money)), None)
