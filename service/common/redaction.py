"""Taking personal data and secrets out of what is logged."""

import re
from collections.abc import Mapping
from typing import Any

REDACTED = "[redacted]"
MAX_TEXT_LENGTH = 300
MAX_ITEMS = 50
_SECRET_FIELDS = {"secret", "token", "password", "webhooks"}
_PERSONAL = re.compile(
    r"""
      (?<![^\s@<(,;:]) [^\s@<(,;:]+ @ [\w-]+ (?:\.[\w-]+)+       # an email address
    | (?<![\w-]) (?:al|whsec)_[\w+/=-]{20,}                      # one of our keys
    | \b [A-Z]{2}\d{2} (?:\ ?[A-Z\d]{4}){3,7} (?:\ ?\d{1,3})? \b # an IBAN
    | (?<![\w+-]) (?!\d{4}-\d\d-\d\d(?!\d))                      # no date, but
      \+? \(? \d (?:[ ()./-]{0,2}\d){6,}                         # a phone, card or order number
    """,
    re.VERBOSE,
)


def redact_text(text: str) -> str:
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return _PERSONAL.sub(REDACTED, line)[:MAX_TEXT_LENGTH]


def redact(value: object) -> Any:
    match value:
        case Mapping():
            return {k: REDACTED if k in _SECRET_FIELDS else redact(v) for k, v in value.items()}
        case list() | tuple():
            return [redact(item) for item in value[:MAX_ITEMS]]
        case bool() | int() | float() | None:
            return value
        case _:
            return redact_text(str(value))
