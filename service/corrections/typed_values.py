"""An owner's value, as typed or as JSON, in its field's own shape."""

import json
import re
from dataclasses import dataclass

from pydantic import ValidationError

from ...core.claims import FieldValue
from ...core.document import SiteContext
from ...core.errors import InvalidInput
from ...core.urls import typed_url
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
    value_text,
)
from ...extract.company.emails import normal_email
from ...extract.company.phone_numbers import phone_key, read_phone
from ...extract.offers import words
from ...extract.offers.marked_prices import availability_word
from ...extract.policies.figures import figures_in
from ...language.lexicon import every_lexicon
from ...language.money import read_bare_amount
from ...language.text import DASH, match_key, name_key, squash
from .typed_hours import typed_day
from .typed_prices import require_unambiguous, typed_price, without_terms

MAX_LENGTH = 5000
MAX_VALUES = 50
_WEB_ADDRESSES = ("socialProfiles", "image")
_SEPARATORS = {"phones": r"[,;\n]|\s/\s"} | dict.fromkeys(
    ("emails", "socialProfiles"), r"[,;]|\s/\s|\s"
)
"""Between a list's values, where more than a new line can separate them."""
_BARE_FIGURES = re.compile(rf"(?:([\d.,]+) ?{DASH} ?)?([\d.,]+)")
_JOINERS = str.maketrans("", "", "\u200c\u200d")
"""Persian and emoji need these, though they are not printable."""


@dataclass(frozen=True)
class ValueReader:
    """Reads values in a site's language, country and currency."""

    site: SiteContext
    usual_price: Money
    """It has the currency of most of the site's prices."""
    exact: bool = False
    """A price has only the terms that are typed."""

    def value(
        self, field: str, sent: object, current: Value | None = None, part: str = ""
    ) -> Value:
        """What is not typed, such as a price's currency, stays as it is in `current`."""
        _require_storable(sent)
        if isinstance(sent, int | float) and not isinstance(sent, bool):
            sent = str(sent)
        if FIELDS[field].type == TimeRanges and isinstance(sent, list):
            sent = ",".join(map(str, sent)) or "closed"
        if isinstance(sent, str):
            sent = self._from_text(field, part, _clean(sent), current)
        try:
            value = FieldValue.model_validate({"field": field, "value": sent}).value
        except ValidationError as error:
            raise InvalidInput.of(error) from None
        if isinstance(value, Limit):
            _require_storable([value.value, value.min])  # the text "inf" passes for a number
        return value

    def members(self, field: str, sent: object) -> tuple[FieldValue, ...]:
        """A list's values: from a JSON list, or one to a line, or between commas if short."""
        if isinstance(sent, str) and re.match(r'[\s\ufeff]*\[\s*["{\]]', sent):
            sent = from_json(sent.strip().lstrip("\ufeff"))
        elif isinstance(sent, str) and not sent.lstrip().startswith("{"):
            sent = [item for item in re.split(_SEPARATORS.get(field, r"\n"), sent) if item.strip()]
        items = sent if isinstance(sent, list) else [sent]
        if not 0 < len(items) <= MAX_VALUES:
            raise InvalidInput(f"Give 1 to {MAX_VALUES} values. To remove them all, hide them.")
        values = (self.value(field, item) for item in items)
        parts = {part_for(field, value): value for value in values}
        return tuple(FieldValue(field=field, part=part, value=v) for part, v in parts.items())

    def _from_text(self, field: str, part: str, text: str, current: Value | None) -> object:
        kind = FIELDS[field].type
        if kind is str:
            return self._plain(field, text)
        if kind == TimeRanges:
            return typed_day(text, self.site)
        if text.startswith("{"):
            return from_json(text)
        if kind is Money:
            usual = current if isinstance(current, Money) else self.usual_price
            return typed_price(text, without_terms(usual) if self.exact else usual, self.site)
        if kind is Statement:
            return Statement(text=text, url=getattr(current, "url", self.site.url))
        if kind is CompanyLink and part:
            return CompanyLink(kind=part, url=_web_address(text))
        if kind is Limit and (current or part):
            return self._limit(text, current if isinstance(current, Limit) else None, part)
        raise InvalidInput(f"Say which of the `{field}`, as in `{field}.PART`, or give JSON.")

    def _plain(self, field: str, text: str) -> str:
        if field == "phones":
            phone = (
                None
                if len(re.findall(r"[^\W\d]", text)) > 8
                else read_phone(text, self.site.country)
            )
            if not phone:
                raise InvalidInput(f"{text[:60]!r} is no phone number, such as +44 20 7946 0123.")
            return phone.number
        if field == "emails":
            if " " in text or not (address := normal_email(text.strip("<>"))):
                raise InvalidInput("Give email addresses, such as sales@shop.example.")
            return address
        if field == "availability":
            if not (word := availability_in(text)):
                raise InvalidInput(f"Availability is one of {', '.join(AVAILABILITIES)}.")
            return word
        return _web_address(text) if field in _WEB_ADDRESSES else text

    def _limit(self, text: str, current: Limit | None, kind: str) -> Limit:
        require_unambiguous(text, self.site, signed=not text[0].isdecimal())
        limit = current or Limit(kind=kind, value=0, unit="")
        if current and (bare := _BARE_FIGURES.fullmatch(text)):
            least, most = (_number(written) if written else None for written in bare.groups())
            if most is not None and (not bare[1] or (least is not None and least < most)):
                return limit.replace(value=most, min=least)
        text = text.replace("_", " ")
        place = limit.unit if limit.unit.isupper() else self.site.place
        for spelling in (text, text.upper()):
            found = figures_in(spelling, every_lexicon(), self.site.language, place)
            if len(found) == 1 and not re.search(
                r"\d", text[: found[0].start] + text[found[0].end :]
            ):
                return limit.replace(value=found[0].value, unit=found[0].unit, min=found[0].min)
        raise InvalidInput('Give a limit such as "14 days", "2-4 business days", "10%" or "€4.95".')


def part_for(field: str, value: Value) -> str:
    """What tells a list's value from its others, as the extractors name it."""
    match value:
        case Limit(kind=kind, condition=condition):
            return f"{kind}: {condition.casefold()}".removesuffix(": ")
        case Variant(name=name):
            return name_key(name) or name
        case CompanyLink(kind=kind):
            return kind
        case Money():
            return value.basis
        case str() if field in ("phones", "emails"):
            return phone_key(value) if field == "phones" else value
        case _:
            return match_key(value_text(value))[:200]


def availability_in(text: str) -> str:
    """The schema.org word for it, if the text says whether something is in stock."""
    return availability_word(match_key(text.rpartition("/")[2])) or words.stock_word(text)


def from_json(text: str) -> object:
    try:
        return _require_storable(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"The value is not valid JSON: {error}") from None


def _clean(typed: str) -> str:
    text = squash(re.sub("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\xad]", "", typed))
    if not text or not text.translate(_JOINERS).isprintable():
        raise InvalidInput("A value must be text, and not empty. To remove a fact, hide it.")
    return text


def _require_storable(value: object) -> object:
    try:
        length = len(json.dumps(value, ensure_ascii=False, allow_nan=False).encode().decode())
    except (ValueError, TypeError, RecursionError):
        raise InvalidInput("A value must be text or plain JSON, with finite numbers.") from None
    if length > MAX_LENGTH:
        raise InvalidInput(f"A value may have at most {MAX_LENGTH} characters.")
    return value


def _web_address(text: str) -> str:
    if "." not in text or " " in text:
        raise InvalidInput("Give a web address, such as https://shop.example/book.")
    return typed_url(text)


def _number(written: str) -> int | float | None:
    amount = read_bare_amount(written)
    return None if amount is None else float(amount) if amount % 1 else int(amount)
