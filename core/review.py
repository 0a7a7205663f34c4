"""What waits for an owner's review, and what an owner decides and adds."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field

from .shape import Shape
from .typed import AnyCase


class ReviewKind(StrEnum):
    OFFER = "offer"
    FACT = "fact"
    CONFLICT = "conflict"
    QUESTION = "question"


TypedKind = Annotated[ReviewKind, AnyCase]


class OtherValue(Shape):
    value: Any
    url: str = ""
    quote: str = ""


class ReviewItem(Shape):
    id: str
    kind: ReviewKind
    name: str
    reason: str
    entity: str = ""
    field: str = ""
    part: str = ""
    value: Any = Field(default=None, description="An offer's price, or the published value.")
    url: str = ""
    quote: str = ""
    others: tuple[OtherValue, ...] = Field(default=(), description="A conflict's other values.")
    count: int = Field(default=0, description="How often a question was asked.")
