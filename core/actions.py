"""An action as a site offers it."""

from pydantic import Field

from .access import Tier
from .shape import Json, Shape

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
