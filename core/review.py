"""What waits for an owner's review, and what an owner decides and adds."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import Field

from .corrections import Quoting
from .shape import Input, Shape
from .typed import AnyCase, Line, Prose

MAX_IDS = 1000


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
    correction: str = Field(default="", description="The owner's correction, if it is one side.")
    count: int = Field(default=0, description="How often a question was asked.")


class Decision(Quoting):
    decision: Annotated[Literal["accept", "reject", "dismiss"], AnyCase] = Field(
        description="accept publishes the item, or keeps a conflict's published value. "
        "reject drops the item, or takes a conflict's one other value. "
        "dismiss ends a false conflict, whose values are about different things."
    )
    ids: tuple[Line, ...] = Field(default=(), max_length=MAX_IDS, description="The items' ids.")
    kind: TypedKind | None = Field(default=None, description="Instead of ids: all of this kind.")
    name: Line = Field(default="", description="With accept and one offer: its right name.")
    value: Any = Field(
        default=None,
        description="With accept and one item: the right value or price, or a question's answer.",
    )


class NewAnswer(Quoting):
    question: Annotated[Prose, Field(min_length=1, max_length=500)]
    answer: Annotated[Prose, Field(min_length=1)]


class NewEntity(Quoting):
    type: Annotated[Literal["product", "service", "location"], AnyCase]
    name: Annotated[Line, Field(min_length=1, description="A location may go by its street.")]
    price: Any = Field(default=None, description='Such as "from €12.50 per hour" or "on request".')
    fields: dict[Line, Any] = Field(
        default_factory=dict,
        max_length=50,
        description="Other facts, such as description, sku, street, city, phones or hours.",
    )


class Merge(Input):
    entity: Line = Field(min_length=1, description="The copy: its key or its name.")
    into: Line = Field(min_length=1, description="The offer that stays.")
