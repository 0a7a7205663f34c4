"""Who is asking, and what they may do."""

from dataclasses import dataclass
from enum import StrEnum


class Tier(StrEnum):
    PUBLIC = "public"
    AUTHENTICATED = "authenticated"
    RESTRICTED = "restricted"


@dataclass(frozen=True)
class Caller:
    local: bool = False
    """Runs on this machine with the data folder at hand: the CLI, stdio MCP or Python."""


ANONYMOUS = Caller()
LOCAL = Caller(local=True)
