"""An owner's word against the site's."""

from datetime import datetime
from typing import Any

from pydantic import Field

from .claims import FieldValue
from .digest import digest
from .shape import Input, Shape


class NewCorrection(Input):
    entity: str = Field(min_length=1, max_length=300)
    field: str = Field(default="", max_length=300)
    """With none, the entity as a whole. `hours.Mo` is short for a field and a part."""
    part: str = Field(default="", max_length=1000)
    value: Any = None
    """Text as a person would type it, or the field's JSON shape."""
    hide: bool = False


class Correction(Shape):
    entity: str
    at: datetime
    field: str = ""
    part: str = ""
    """With none, every value of the field."""
    values: tuple[FieldValue, ...] = ()
    """What is published instead. With none, it is hidden."""

    @property
    def id(self) -> str:
        return digest(f"{self.entity}\n{self.field}\n{self.part}")[:16]

    def covers(self, field: str, part: str) -> bool:
        return self.field in ("", field) and self.part in ("", part)


class CorrectionReport(Shape):
    id: str
    entity: str
    at: datetime
    field: str = ""
    part: str = ""
    hidden: bool = False
    value: Any = None
    site_value: Any = None
    """What the site itself says now."""
