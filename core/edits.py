"""What an owner's corrections do to a site's text: to pages, quotes and earlier events."""

from enum import StrEnum

from pydantic import Field

from .claims import FieldValue
from .review import ReviewItem
from .shape import Shape

HIDDEN = "[hidden]"
CORRECTED = "[corrected by the owner: "
"""How a corrected value begins in text. The owner's value and a bracket follow."""


class Match(StrEnum):
    """How a value is recognised in text."""

    WORDS = "words"
    PHONE = "phone"
    AMOUNT = "amount"
    LIMIT = "limit"
    HOURS = "hours"
    STOCK = "stock"


class Edit(Shape):
    """One value to take out of text, or to replace in it."""

    match: Match
    text: str = ""
    """The words, a phone's national digits, an amount, or an availability."""
    values: tuple[FieldValue, ...] = ()
    """The limit, or the days' hours."""
    instead: str = ""
    """The owner's value. With none, the value is hidden."""
    week: dict[str, str] = Field(default_factory=dict)
    """The hours that are published, to give instead of a line that covers several days."""
    whole: bool = False
    """The sentence, row or section that holds the value goes with it."""
    alone: bool = False
    """It applies only where the words stand by themselves, as a heading or a label."""
    urls: tuple[str, ...] = ()
    """The pages on which it applies. With none, all."""
    within: str = ""
    """It applies only inside this quote."""
    after: str = ""
    """It applies only to the value that comes next after this name."""
    unless: tuple[str, ...] = ()
    """Published words, such as a longer name, inside which it does not apply."""
    currency: str = ""


class Edits(Shape):
    text: tuple[Edit, ...] = ()
    pages: tuple[str, ...] = ()
    """The URLs of pages that are not published."""
    entities: tuple[str, ...] = ()
    """The keys of hidden entities."""
    fields: tuple[tuple[str, str, int | None], ...] = ()
    """An entity's key, a hidden field and, if only one of its values is hidden, since which
    revision."""
    place: str = ""
    """What tells the meaning of a currency's sign."""
    language: str = ""
    outdated: tuple[ReviewItem, ...] = ()
    """The corrections whose facts have changed or gone since. Only the owner sees them."""
