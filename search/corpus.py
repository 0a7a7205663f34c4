"""All that one revision of a site offers to search and answer from."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..core.entities import Knowledge
from .index import Index
from .overruled import Overruled

if TYPE_CHECKING:
    from .meaning import Meaning


@dataclass(frozen=True)
class Corpus:
    index: Index
    knowledge: Knowledge
    overruled: Overruled = field(default_factory=Overruled)
    meaning: "Meaning | None" = None
