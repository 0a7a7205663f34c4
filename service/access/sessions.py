"""A browser's session. Its cookie is signed and names a stored session, never the key."""

from datetime import timedelta
from hmac import compare_digest
from uuid import uuid4

from ...core.access import Caller, Scope
from ...core.clock import now
from ...core.errors import Clash, Unauthenticated
from ...core.settings import Settings
from ..common.runtime import Runtime
from .audit import audit
from .keys import authenticate, holder_of
from .secret import signature

LIFETIME = timedelta(hours=12)


def open_session(runtime: Runtime, token: str, visitor: Caller) -> str:
    caller = authenticate(runtime, token, visitor)
    caller.require(Scope.READ)
    assert caller.key
    audit(runtime, caller, "dashboard.signed_in")
    session_id, expiry = uuid4().hex, now() + LIFETIME
    runtime.store.sessions.add(session_id, caller.key.id, expiry)
    claim = f"{session_id}.{int(expiry.timestamp())}"
    return f"{claim}.{signature(runtime.settings, f'session {claim}')}"


def close_session(runtime: Runtime, session: str) -> None:
    runtime.store.sessions.end(_id_of(session))


def claim_form(runtime: Runtime, session: str, form_id: str) -> bool:
    """Note that a form was sent. False if it was sent before, even a moment ago to another node."""
    try:
        runtime.store.sessions.add_form(_id_of(session), form_id)
    except Clash:
        return False
    return True


def release_form(runtime: Runtime, session: str, form_id: str) -> None:
    """Let a form that was refused be sent again."""
    runtime.store.sessions.remove_form(_id_of(session), form_id)


def _id_of(session: str) -> str:
    return session.partition(".")[0]


def is_genuine(settings: Settings, session: str) -> bool:
    """Whether we signed this session and it has not expired. It needs no database."""
    claim, _, signed = session.rpartition(".")
    if not session.isascii() or not compare_digest(signed, signature(settings, f"session {claim}")):
        return False
    return int(claim.rpartition(".")[2]) > now().timestamp()


def caller_in(runtime: Runtime, session: str, visitor: Caller) -> Caller:
    """The session's caller. Its key is looked up each time, so revoking that ends it."""
    genuine = is_genuine(runtime.settings, session)
    key_id = genuine and runtime.store.sessions.key_id_of(_id_of(session))
    if not key_id:
        raise Unauthenticated("Sign in to go on.")
    return holder_of(runtime.store.keys.with_id(key_id), visitor)


def form_token(settings: Settings, session: str) -> str:
    """What a form must send back to show that it is this session's own."""
    return signature(settings, f"form {session}")
