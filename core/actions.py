"""An action as a site offers it, and what a write action records."""

from datetime import datetime

from pydantic import Field

from .access import Tier
from .shape import Json, Shape
from .values import Money

AVAILABILITY_NOTE = "Prices and availability are as of the last crawl, not live."


class ActionEvidence(Shape):
    """Why the site has this action."""

    text: str
    url: str = ""
    quote: str = ""


class OfferedAction(Shape):
    name: str
    description: str
    tier: Tier
    input_schema: Json
    output_schema: Json
    evidence: tuple[ActionEvidence, ...]


class ActionRule(Shape):
    """Who may call an action."""

    tier: Tier
    enabled: bool


class ActionSetting(Shape):
    """An action as its owner sees it, whether or not agents do."""

    name: str
    description: str
    tier: Tier
    min_tier: Tier
    enabled: bool
    offered: bool = Field(description="It is enabled, and the site has the evidence for it.")
    evidence: tuple[ActionEvidence, ...] = ()


class OrderedItem(Shape):
    """A product as the site showed it at the last crawl."""

    key: str
    name: str
    quantity: int
    url: str
    variant: str = ""
    sku: str = ""
    price: Money | None = Field(default=None, description="For one.")
    availability: str = ""

    def __str__(self) -> str:
        notes = ", ".join(str(note) for note in (self.variant, self.sku, self.price) if note)
        return f"{self.quantity} × {self.name}" + (f" ({notes})" if notes else "")


class Submission(Shape):
    id: str
    site: str
    action: str
    at: datetime
    actor: str
    arguments: Json
    items: tuple[OrderedItem, ...] = ()
    idempotency_key: str | None = None
