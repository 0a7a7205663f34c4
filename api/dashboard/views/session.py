"""Signing in and out."""

import re
from contextlib import suppress

from starlette.responses import Response

from ....core.errors import Unauthenticated
from ....service.access.sessions import LIFETIME, caller_in, close_session, open_session
from ...rest.dependencies import base_url_of
from ..rendering import render
from ..routing import page_router, redirect, submit
from ..visit import COOKIE, SignedIn, Stranger

router = page_router()
_OWN_PATH = re.compile(r"(/[\w%.~-]+)+")


@router.get("/sign-in")
def sign_in_page(visit: Stranger) -> Response:
    with suppress(Unauthenticated):
        visit.caller = caller_in(visit.runtime, visit.session, visit.caller)
    return render(visit, "sign_in", next=visit.form.get("next") or visit.query("next"))


@router.post("/sign-in")
def sign_in(visit: Stranger) -> Response:
    def act() -> Response:
        session = open_session(visit.runtime, visit.form.get("key", ""), visit.caller)
        wanted = visit.form.get("next", "")
        reply = redirect(wanted if _OWN_PATH.fullmatch(wanted) else "/")
        origin = visit.request.headers.get("origin") or base_url_of(visit.request)
        lifetime, secure = int(LIFETIME.total_seconds()), origin.startswith("https:")
        reply.set_cookie(COOKIE, session, lifetime, secure=secure, httponly=True, samesite="lax")
        return reply

    return submit(visit, act, lambda: sign_in_page(visit))


@router.post("/sign-out")
def sign_out(visit: SignedIn) -> Response:
    close_session(visit.runtime, visit.session)
    reply = redirect("/sign-in")
    reply.delete_cookie(COOKIE)
    return reply
