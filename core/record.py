"""What a site itself says, beneath any corrections, and what it may have stopped saying."""

from pydantic import Field

from .entities import Knowledge
from .shape import Shape

Slot = tuple[str, str, str]
"""An entity's key, a field and a part. With no field, the entity as a whole."""


class SiteRecord(Shape):
    knowledge: Knowledge = Knowledge()
    doubted: tuple[Slot, ...] = ()
    """One run did not find these. They stay in `knowledge` until a second agrees."""
    doubted_wording: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Likewise the sentences of policy pages, by URL."""
    withdrawn: dict[str, str] = Field(default_factory=dict)
    """The names of entities whose removal was proved, by key, so that their return is news."""
