"""Fields, limits and corrections in an owner's words."""

from ...core.corrections import CorrectionKind, CorrectionReport
from ...core.entities import Entity
from ...core.values import AVAILABILITIES, FIELDS, CompanyLink, Limit, Value, Variant
from ...language.text import shorten
from .wording import shown, words

FIELD_NAMES = {
    "sku": "Product code (SKU)",
    "gtin": "Barcode (GTIN)",
    "listPrice": "Former price",
    "otherPrices": "Other prices",
    "priceNote": "Note on the price",
    "availability": "Stock",
    "specs": "Specifications",
    "postalCode": "Postcode",
    "emails": "Email addresses",
    "phones": "Phone numbers",
    "hours": "Opening hours",
    "hoursNotes": "Notes on the hours",
    "links": "Useful pages",
    "facts": "About the business",
    "doesNotOffer": "What you do not offer",
    "limits": "Deadlines and fees",
    "image": "Picture",
}
LIMIT_NAMES = {
    "window": "Time to return",
    "refund_time": "Time until a refund",
    "report_window": "Time to report a fault",
    "dispatch_time": "Time until dispatch",
    "delivery_time": "Delivery time",
    "fee": "Fee",
    "free_threshold": "Free delivery from",
    "minimum_order": "Smallest order",
    "duration": "Length of the warranty",
    "notice": "Notice to cancel",
    "minimum_term": "Shortest term",
    "trial": "Trial period",
    "deposit": "Deposit",
    "payment_due": "Time to pay",
    "response_time": "Time to reply",
    "retention": "Time that data is kept",
    "other": "Other term",
}
DAYS = {
    day[:2]: day
    for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
}
STOCK = {"": "Not stated"} | {word: words(word) for word in AVAILABILITIES}
_PRICE = "Such as €12.50, from €900, 49 per game, free or on request."
_LIMIT = "Such as 14 days, 2-4 business days, 10% or €4.95."
HINTS = dict.fromkeys(("price", "listPrice"), _PRICE) | {
    "otherPrices": "Such as €90 (high season).",
    "limits": _LIMIT,
    "hours": "Such as 9-5, 9am-1pm and 2-6pm, or closed. Leave a day empty to say nothing.",
}
_NAMED_PARTS = ("specs", "facts", "variants", "price", "availability")
_IN_BRIEF = ("price", "priceNote", "limits", "answer", "city", "phones")
_OUTCOMES = {
    CorrectionKind.ADD: "Added",
    CorrectionKind.HIDE: "Hidden",
    CorrectionKind.REJECT: "Rejected",
    CorrectionKind.ACCEPT: "Accepted",
    CorrectionKind.DISMISS: "No conflict",
    CorrectionKind.MERGE: "Merged",
    CorrectionKind.SET: "Corrected",
}


def field_name(field: str) -> str:
    return FIELD_NAMES.get(field) or words(field)


def _limit_name(kind: str) -> str:
    return LIMIT_NAMES.get(kind) or words(kind)


def member_name(value: Value | None) -> str:
    """What a list's value is called, where it has a name beside the value itself."""
    match value:
        case Limit(kind=kind, condition=condition):
            name = _limit_name(kind)
            return f"{name} ({condition})" if condition else name
        case Variant(name=name):
            return name
        case CompanyLink(kind=kind):
            return words(kind)
        case _:
            return ""


def in_words(value: object, field: str = "") -> str:
    """A value, which may be JSON, as it is shown and as it can be typed again."""
    if isinstance(value, list) and field != "hours":
        return "; ".join(in_words(one, field) for one in value)
    if isinstance(value, dict) and not field:
        return ", ".join(in_words(one, name) for name, one in value.items())
    if isinstance(value, dict) and field in ("limits", "variants", "links"):
        value = FIELDS[field].type.model_validate(value)
    match value:
        case None:
            return ""
        case Limit():
            return str(value.replace(kind="", condition="")).strip()
        case Variant():
            price = shown(value.price) if value.price else ""
            return " · ".join(filter(None, [price, words(value.availability)]))
        case CompanyLink():
            return value.url
        case _:
            return shown(value, field)


def brief(entity: Entity) -> str:
    """The one or two facts that tell an entity from others in a list."""
    fact = next(filter(None, map(entity.fact, _IN_BRIEF)), None)
    value = shorten(in_words(fact.value, fact.field), 48) if fact else ""
    named = fact and member_name(fact.value).partition(" (")[0]
    parts = [f"{named}: {value}" if named else value, words(entity.text("availability"))]
    return " · ".join(filter(None, parts))


def outcome(correction: CorrectionReport) -> str:
    return _OUTCOMES[correction.kind]


def subject(correction: CorrectionReport) -> str:
    """Such as "Opening hours, Saturday"."""
    part = {
        "hours": DAYS.get(correction.part),
        "limits": _limit_name(correction.part.partition(":")[0]),
    }.get(correction.field) or (correction.part if correction.field in _NAMED_PARTS else "")
    return ", ".join(filter(None, [correction.field and field_name(correction.field), part]))


def values_of(correction: CorrectionReport) -> tuple[str, str]:
    """The owner's value and the site's."""
    field = correction.field
    return in_words(correction.value, field), in_words(correction.site_value, field)
