"""What a write action records."""

from datetime import datetime

from pydantic import Field

from .shape import Json, Shape
from .values import Money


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


class Submission(Shape):
    id: str
    site: str
    action: str
    at: datetime
    actor: str
    arguments: Json
    items: tuple[OrderedItem, ...] = ()
    idempotency_key: str | None = None
