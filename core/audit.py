"""An entry of the audit log."""

from datetime import datetime

from pydantic import Field

from .shape import Json, Shape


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
