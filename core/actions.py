"""An action as a site offers it."""

from .access import Tier
from .shape import Json, Shape


class ActionEvidence(Shape):
    """Why the site has this action."""

    text: str
    url: str = ""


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
