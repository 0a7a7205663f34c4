"""Types for the text that people and agents send."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from .printable import printable

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'\s])\d{3}(\1\d{3})*")


def ungrouped(number: object) -> object:
    """A whole number without its thousands separators. Pydantic would read "1.000" as 1."""
    is_grouped = isinstance(number, str) and _GROUPED.fullmatch(number.strip())
    return re.sub(r"\D", "", str(number)) if is_grouped else number


def _without_controls(text: str) -> str:
    if _CONTROL.search(text):
        raise ValueError("must not hold control characters")
    return printable("\n".join(text.splitlines()))  # direction marks come unseen with pasted text


AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Line = Annotated[
    str,
    Field(max_length=200),
    AfterValidator(_without_controls),
    AfterValidator(lambda text: " ".join(text.split())),
]
Prose = Annotated[str, Field(max_length=5000), AfterValidator(_without_controls)]
Offset = Annotated[int, Field(ge=0, description="The `nextOffset` of the reply before.")]
