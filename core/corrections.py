"""An owner's corrections: as asked for, as stored, and as listed."""

from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from pydantic import Field

from .claims import FieldValue
from .digest import digest
from .entities import Evidence, Fact
from .shape import Input, Shape
from .urls import MAX_URL_LENGTH


class Quoting(Input):
    """A request that may name the page's own words for what it says."""

    url: str = Field(default="", max_length=MAX_URL_LENGTH, description="The page that says it.")
    quote: str = Field(
        default="", max_length=2000, description="That page's own words, unbroken, with the value."
    )

    def is_from_owner(self) -> bool:
        """Only the owner's agent may speak for itself."""
        return True


class NewCorrection(Quoting):
    entity: str = Field(
        min_length=1, max_length=300, description="A key, a name or a SKU, or `company`."
    )
    field: str = Field(
        default="",
        max_length=300,
        description="Such as price, name, phones, hours.Sa, limits.window or variants.Large. "
        "With none, the entity as a whole.",
    )
    part: str = Field(default="", max_length=1000, description="One of the field's several values.")
    value: Any = Field(default=None, description="Text as a person types it, or the field's JSON.")
    add: bool = Field(default=False, description="Add to a list, and keep what is there.")
    exact: bool = Field(default=False, description="Drop a price's terms that `value` leaves out.")
    reject: bool = Field(
        default=False, description="It was misread: drop the fact, and leave the page's text."
    )
    hide: bool = Field(default=False, description="Keep it from agents, in the pages' text too.")

    @classmethod
    def of_notice(cls, text: str, **source: object) -> Self:
        """Adds a notice to the company's. `source` may give `url` and `quote`."""
        notice = {"entity": "company", "field": "notices", "value": [text], "add": True}
        return cls.parse(notice | source)


class CorrectionKind(StrEnum):
    SET = "set"
    """Publishes `values` in the place of the site's. Format 1 hides by giving none."""
    ADD = "add"
    """Publishes `values` beside the site's or, with no field, as a new entity."""
    HIDE = "hide"
    REJECT = "reject"
    """Drops a fact, an entity or a review item. The pages' text stays."""
    ACCEPT = "accept"
    """Publishes a suggestion."""
    DISMISS = "dismiss"
    """Ends a conflict whose values are all right, each about something else."""
    MERGE = "merge"


class Correction(Shape):
    entity: str
    at: datetime
    revision: int = 0
    """The revision that first published it. Later corrections apply over earlier ones."""
    kind: CorrectionKind = CorrectionKind.SET
    field: str = ""
    part: str = ""
    """With none, every value of the field."""
    aspect: str = ""
    """Of a variant, the one thing that is corrected: "price" or "availability"."""
    values: tuple[FieldValue, ...] = ()
    name: str = ""
    """What the entity or the review item was called then."""
    item: str = ""
    """The id of the review item that this decides."""
    into: str = ""
    """The key of the offer that a merged one joins."""
    namesakes: tuple[str, ...] = ()
    """The keys of the entities that had an added one's name already. They are other things."""
    source: Evidence | None = None
    """The page's words that the correction rests on."""
    stated: tuple[Fact, ...] | None = None
    """What the site said then. Format 1 did not record it."""

    @property
    def id(self) -> str:
        kind = "" if self.kind is CorrectionKind.SET else self.kind
        slot = f"{self.entity}\n{self.field}\n{self.part}"
        return digest(self.item or f"{slot}{self.aspect}{kind}")[:16]

    @property
    def hides(self) -> bool:
        return self.kind in (CorrectionKind.HIDE, CorrectionKind.SET) and not self.values

    @property
    def rejects_entity(self) -> bool:
        """Whether it drops an entity that was published."""
        return self.kind is CorrectionKind.REJECT and not self.field and not self.item

    def covers(self, field: str, part: str) -> bool:
        return self.field in ("", field) and self.part in ("", part)


class CorrectionReport(Shape):
    id: str
    entity: str
    at: datetime
    kind: CorrectionKind = CorrectionKind.SET
    name: str = ""
    field: str = ""
    part: str = ""
    hidden: bool = False
    value: Any = None
    site_value: Any = Field(default=None, description="What the site itself says now.")
    into: str = Field(default="", description="The offer that a merged one joined.")


class MadeCorrection(CorrectionReport):
    also: tuple[CorrectionReport, ...] = Field(
        default=(), description="The others that the same request made, such as further days."
    )
