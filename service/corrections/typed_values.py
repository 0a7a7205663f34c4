"""An owner's value, as typed or as JSON, in its field's own shape."""

import json
import re

from pydantic import ValidationError

from ...core.claims import FieldValue
from ...core.document import SiteContext
from ...core.errors import InvalidInput
from ...core.values import (
    AVAILABILITIES,
    FIELDS,
    CompanyLink,
    Limit,
    Money,
    Statement,
    TimeRanges,
    Value,
    Variant,
)
from ...extract.company.phone_numbers import read_phone
from ...extract.offers.marked_prices import availability_word
from ...language.hours import find_openings
from ...language.lexicon import lexicon_for
from ...language.money import find_money, read_bare_amount
from ...language.text import match_key, squash

MAX_LENGTH = 5000
_UNITS = ("hours", "days", "business_days", "weeks", "months", "years", "percent")
_PERIODS = ("hour", "day", "week", "month", "year")
_TIME = r"(?:(?:[01]\d|2[0-3]):[0-5]\d|24:00)"
_PUBLISHED_HOURS = re.compile(rf"{_TIME}-{_TIME}(?:, ?{_TIME}-{_TIME})*")


def typed_value(
    field: str, part: str, sent: object, current: Value | None, site: SiteContext
) -> Value:
    """What is not typed, such as a price's currency, stays as it is in `current`."""
    _require_storable(sent)
    if isinstance(sent, int | float) and not isinstance(sent, bool):
        sent = str(sent)
    if FIELDS[field].type == TimeRanges and isinstance(sent, list):
        sent = ",".join(map(str, sent)) or "closed"
    if isinstance(sent, str):
        sent = _from_text(field, part, squash(sent.lstrip("\ufeff")), current, site)
    try:
        value = FieldValue.model_validate({"field": field, "value": sent}).value
    except ValidationError as error:
        raise InvalidInput.of(error) from None
    if isinstance(value, Limit):
        _require_storable([value.value, value.min])  # the text "inf" passes for a number
    return value


def _require_storable(value: object) -> object:
    try:
        length = len(json.dumps(value, ensure_ascii=False, allow_nan=False))
    except (ValueError, TypeError, RecursionError):
        raise InvalidInput("A value must be text or plain JSON, with finite numbers.") from None
    if length > MAX_LENGTH:
        raise InvalidInput(f"A value may have at most {MAX_LENGTH} characters.")
    return value


def _from_text(
    field: str, part: str, text: str, current: Value | None, site: SiteContext
) -> object:
    kind = FIELDS[field].type
    if not text or not text.isprintable():
        raise InvalidInput("A value must be text, and not empty. To remove a fact, hide it.")
    if kind is str:
        return _plain(field, text, site)
    if kind == TimeRanges:
        return _hours(text)
    if text.startswith("{"):
        return _json(text)
    if kind is Money:
        return _money(text, current if isinstance(current, Money) else None)
    if kind is Statement:
        return Statement(text=text, url=site.url)
    if kind is CompanyLink:
        return CompanyLink(kind=part, url=text)
    if isinstance(current, Limit):
        return _limit(text, current)
    if isinstance(current, Variant):
        if any(map(str.isdigit, text)):
            return current.replace(price=_money(text, current.price))
        return current.replace(availability=_availability(text))
    raise InvalidInput(f"Give a new value of `{field}` as JSON, in the shape that is published.")


def _plain(field: str, text: str, site: SiteContext) -> str:
    if field == "phones":
        if not (phone := read_phone(text, site.country)):
            raise InvalidInput('Give one phone number, such as "+44 20 7946 0123".')
        return phone.number
    return _availability(text) if field == "availability" else text


def _json(text: str) -> object:
    try:
        return _require_storable(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"The value is not valid JSON: {error}") from None


def _availability(text: str) -> str:
    if word := availability_word(match_key(text.rpartition("/")[2])):
        return word
    raise InvalidInput(f"Availability is one of {', '.join(AVAILABILITIES)}.")


def _hours(text: str) -> TimeRanges:
    if _PUBLISHED_HOURS.fullmatch(text):
        return tuple(re.split(", ?", text))
    line = f"Monday {text}"  # hours are read only beside a day
    found = find_openings(line, lexicon_for("en"), "en")
    if not found or found[0].end < len(line.rstrip(".")) or len(found[0].days) > 1:
        raise InvalidInput('Give hours as "09:00-12:00, 13:00-17:00", "9am-1pm" or "closed".')
    return found[0].times


def _unambiguous(text: str) -> str:
    if doubtful := re.search(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])", text):
        digits = re.sub(r"\D", "", doubtful[0])
        raise InvalidInput(
            f"{doubtful[0]} could be read in two ways. Write {digits}, or add cents."
        )
    return text


def _money(text: str, current: Money | None) -> Money:
    text, _, period = _unambiguous(text).replace(" per ", "/").partition("/")
    text, period = text.strip(), period.strip().lower()
    currency = current.currency if current else ""
    found = next((f for t in (text, text.upper()) for f in find_money(t, currency)), None)
    whole = found and found.end - found.start == len(text)
    amount = found.money.amount if found and whole else read_bare_amount(text, currency)
    currency = found.money.currency if found else currency
    if amount is None or not currency or period not in ("", *_PERIODS):
        raise InvalidInput('Give a price as "12.50 EUR", as "€12,50/month", or as JSON.')
    kept = current.to_json() if current else {}
    given = {"amount": amount, "currency": currency, "maxAmount": None}
    return Money.model_validate(kept | given | ({"per": period} if period else {}))


def _limit(text: str, current: Limit) -> Limit:
    number, rest = re.findall(r"([\d.,]*)\s*(.*)", _unambiguous(text))[0]
    value, word = read_bare_amount(number), rest.lower().replace(" ", "_").replace("%", "percent")
    units = (unit for unit in (*_UNITS, current.unit) if unit.lower() in (word, f"{word}s"))
    unit = next(units, "") if rest else current.unit
    if value is None or not unit:
        raise InvalidInput('Give a limit as "14", as "14 days", or as JSON.')
    return current.replace(value=float(value) if value % 1 else int(value), unit=unit, min=None)
