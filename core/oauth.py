"""OAuth clients, and the codes and tokens of their grants."""

from datetime import datetime
from enum import StrEnum

from .shape import Shape


class OAuthClient(Shape):
    id: str
    """The address of its metadata document, or the id that it got by registering."""
    name: str = ""
    """What it calls itself. Nobody has checked this."""
    redirect_uris: tuple[str, ...] = ()
    auth_method: str = "none"


class TokenKind(StrEnum):
    CODE = "code"
    ACCESS = "access"
    REFRESH = "refresh"


class CodeBinding(Shape):
    """What a client must repeat or prove to redeem its code."""

    challenge: str
    redirect_uri: str
    redirect_was_sent: bool


class GrantToken(Shape):
    digest: str
    kind: TokenKind
    key_id: str
    """The grant, which is a key."""
    expires_at: datetime
    binding: CodeBinding | None = None
