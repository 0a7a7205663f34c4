"""Who is asking, what they may do, and the audit log of what they did."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pydantic import Field

from .errors import Forbidden, Unauthenticated
from .shape import Json, Shape


class _Ladder(StrEnum):
    """Each member includes those before it."""

    def covers(self, other: "_Ladder") -> bool:
        members = list(type(self))
        return members.index(self) >= members.index(other)

    @classmethod
    def _missing_(cls, value: object) -> "_Ladder | None":
        return cls.__members__.get(value.strip().upper()) if isinstance(value, str) else None


class Tier(_Ladder):
    """Which actions a caller may call."""

    PUBLIC = "public"
    AUTHENTICATED = "authenticated"
    RESTRICTED = "restricted"


class Scope(_Ladder):
    """What a key may manage."""

    READ = "read"
    WRITE = "write"
    ADMIN = "admin"
    OPERATOR = "operator"


class Organisation(Shape):
    id: str = Field(exclude=True)
    slug: str
    name: str


class Key(Shape):
    id: str
    name: str = ""
    tier: Tier
    prefix: str = Field(description="How the key begins, so that its holder can recognise it.")
    created_at: datetime
    created_by: str = Field(default="", description='"key:" and the id of a key, or "local".')
    org: str
    org_id: str = Field(exclude=True)
    scopes: tuple[Scope, ...] = ()
    site: str | None = Field(default=None, description="The one site that it is good for.")
    site_id: str | None = Field(default=None, exclude=True)
    expires_at: datetime | None = None
    rate_limit: int | None = Field(default=None, description="Requests a minute.")
    revoked_at: datetime | None = None
    client: str = Field(default="", description="Of an OAuth grant: the id of its client.")
    resource: str = Field(default="", description="Of an OAuth grant: the MCP address it is for.")

    @property
    def actor(self) -> str:
        """How the audit log and `created_by` name it."""
        return f"key:{self.id}"


class IssuedKey(Key):
    key: str = Field(repr=False, description="The key itself. It cannot be shown again.")


@dataclass(frozen=True)
class Caller:
    local: bool = False
    """Runs on this machine with the data folder at hand: the CLI, stdio MCP or Python."""
    tier: Tier = Tier.PUBLIC
    scopes: tuple[Scope, ...] = ()
    key: Key | None = None
    address: str = ""
    user_agent: str = ""

    @property
    def org_id(self) -> str | None:
        """None without a key. A local caller reaches every organisation."""
        return self.key.org_id if self.key else None

    @property
    def site_id(self) -> str | None:
        """The one site that the caller is confined to, if any."""
        return self.key.site_id if self.key else None

    @property
    def actor(self) -> str:
        return self.key.actor if self.key else "local" if self.local else "anonymous"

    def reaches(self, org_id: str, site_id: str | None) -> bool:
        """Is this the caller's own? `site_id` is None for what is the whole organisation's."""
        return self.local or (self.org_id == org_id and self.site_id in (None, site_id))

    def has(self, scope: Scope) -> bool:
        return any(held.covers(scope) for held in self.scopes)

    def require(self, scope: Scope) -> None:
        if not (self.key or self.local):
            raise Unauthenticated("This needs a key, sent as `Authorization: Bearer KEY`.")
        if not self.has(scope):
            raise Forbidden(f"This needs a key with the scope `{scope}`.")


ANONYMOUS = Caller()
LOCAL = Caller(local=True, tier=Tier.RESTRICTED, scopes=tuple(Scope), user_agent="local")


class AuditEntry(Shape):
    at: datetime
    event: str = Field(description='Such as "key.created" or "action.called".')
    actor: str = Field(description='"key:" and the id of a key, "local" or "anonymous".')
    org_id: str = Field(exclude=True)
    id: int = 0
    site: str = ""
    site_id: str = Field(default="", exclude=True)
    target: str = Field(default="", description="The action, key or other thing concerned.")
    address: str = ""
    user_agent: str = ""
    details: Json = Field(default_factory=dict, description="With personal data redacted.")
