"""What changed on a site: the feed's events, and each fact's history."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from .claims import EntityType
from .moments import Moment
from .shape import Input, Shape
from .typed import AnyCase, Line


class Severity(StrEnum):
    CRITICAL = "critical"
    NOTABLE = "notable"
    INFO = "info"

    @property
    def and_worse(self) -> list["Severity"]:
        ranked = list(Severity)
        return ranked[: ranked.index(self) + 1]


class ChangeType(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"


class Cause(StrEnum):
    SITE = "site"
    CORRECTION = "correction"


class Quotes(Shape):
    before: str = ""
    after: str = ""


class Step(Shape):
    """What happened to a fact or an entity."""

    at: datetime
    type: ChangeType
    cause: Cause
    before: Any = None
    """In the field's own shape: Money, a limit, a word."""
    after: Any = None
    url: str = ""
    quotes: Quotes = Quotes()


class Change(Step):
    id: str
    site: str
    revision: int
    entity: str
    name: str
    severity: Severity
    field: str = ""
    """Left out where the entity as a whole came or went."""
    part: str = ""
    """The variant or limit, if any."""


class FactStep(Shape):
    """A step in one fact's history."""

    entity: str
    field: str
    part: str
    earlier_part: str
    """The part that the fact had before this step. A limit's part changes with its value."""
    step: Step


def _key_or_type(typed: str) -> str:
    """A word that is neither would match nothing, and so pass for "no changes"."""
    name = typed.lower().rstrip("/")
    name = EntityType.ORGANISATION.value if name == "company" else name
    types = (*EntityType, "page")
    if name and "/" not in name and name not in types:
        raise ValueError(f"must be a key, as type/name, or one of {', '.join(types)}")
    return name


TypedSeverity = Annotated[Severity, AnyCase]


class ChangeQuery(Input):
    after: str = Field(
        default="", max_length=40, description="The cursor of an earlier reply; only later changes."
    )
    severity: TypedSeverity = Field(default=Severity.INFO, description="This severity or worse.")
    entity: Annotated[Line, AfterValidator(_key_or_type)] = Field(
        default="", description="A key such as product/fw10, or a type: product."
    )
    since: Moment | None = Field(default=None, description="Only changes at or after this time.")
    until: Moment | None = Field(default=None, description="Only changes before this time.")
    limit: int = Field(default=100, ge=1, le=500, description="The most changes in one reply.")


class ChangeFeed(Shape):
    changes: tuple[Change, ...]
    """Oldest first."""
    cursor: str
    """Send it as `after` to get only what comes later."""
    revision: int = 0
    more: bool = False
    """Later changes are already waiting."""
