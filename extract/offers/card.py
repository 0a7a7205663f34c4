"""A name with its amounts, as a page lays them out."""

from dataclasses import dataclass, field

from .layout import Line
from .mentions import PriceMention, Role
from .names import Strength
from .offer import OfferField

MAX_CARD_LINES = 80


@dataclass(eq=False)
class Card:
    name: str
    title: Line
    mentions: list[PriceMention]
    box: int = -1
    """The largest element that holds this offer and no other, if it has one."""
    strength: Strength = Strength.PLAIN
    link: str = ""
    is_row: bool = False
    """One line of a list or a table."""
    has_siblings: bool = False
    """Other offers stand beside it in boxes built like its own."""
    is_announced: bool = False
    """The page, a heading above the card or a row of dots says that a price follows."""
    has_variants: bool = False
    """Its prices stand in rows of their own, one for each length, size or season."""
    details: list[OfferField] = field(default_factory=list)
    subsection: str = ""
    """The bold line or the table's row that opens its part of a list."""
    doubt: str = ""

    @property
    def section(self) -> str:
        return self.subsection or self.title.section

    @property
    def prices(self) -> list[PriceMention]:
        return [mention for mention in self.mentions if mention.role is Role.PRICE]

    @property
    def is_add_on(self) -> bool:
        return bool(self.prices) and self.prices[0].cue == "+"

    @property
    def recurs(self) -> bool:
        return any(mention.money.per in ("month", "year") for mention in self.mentions)

    @property
    def is_timed(self) -> bool:
        return any(m.money.per == "hour" or m.money.unit == "session" for m in self.mentions)

    @property
    def is_plan(self) -> bool:
        return not self.link and (self.has_siblings or (self.recurs and not self.is_row))
