"""A browser's session: a signed name of a key, so that the key itself is in no cookie."""

from datetime import timedelta
from hmac import compare_digest

from ..core.access import Caller, Scope
from ..core.clock import now
from ..core.errors import Unauthenticated
from ..core.settings import Settings
from .access.audit import audit
from .access.keys import authenticate, holder_of
from .access.secret import signature
from .runtime import Runtime

LIFETIME = timedelta(hours=12)


def open_session(runtime: Runtime, token: str, visitor: Caller) -> str:
    caller = authenticate(runtime, token, visitor)
    caller.require(Scope.READ)
    assert caller.key
    audit(runtime, caller, "dashboard.signed_in")
    claim = f"{caller.key.id}.{int((now() + LIFETIME).timestamp())}"
    return f"{claim}.{signature(runtime.settings, f'session {claim}')}"


def is_genuine(settings: Settings, session: str) -> bool:
    claim, _, signed = session.rpartition(".")
    if not session.isascii() or not compare_digest(signed, signature(settings, f"session {claim}")):
        return False
    return int(claim.rpartition(".")[2]) > now().timestamp()


def caller_in(runtime: Runtime, session: str, visitor: Caller) -> Caller:
    """The key is looked up each time, so revoking it ends its sessions."""
    if not is_genuine(runtime.settings, session):
        raise Unauthenticated("Sign in to go on.")
    return holder_of(runtime.store.keys.with_id(session.partition(".")[0]), visitor)


def form_token(settings: Settings, session: str) -> str:
    """What a form must send back to show that it is this session's own."""
    return signature(settings, f"form {session}")
