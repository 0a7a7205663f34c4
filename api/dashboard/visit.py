"""One request to the dashboard: who makes it, and the form that it sends."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from hmac import compare_digest
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request

from ...core.access import Caller, Scope
from ...core.digest import digest
from ...core.errors import Forbidden, InvalidInput
from ...service.access.sessions import caller_in, form_token
from ...service.common.runtime import Runtime
from ..rest.dependencies import base_url_of, caller_of, runtime_of

COOKIE = "agentlayer_session"
_NOTICES = {
    "saved": "Saved.",
    "unchanged": "Nothing was changed.",
    "corrected": "The correction is published.",
    "undone": "The correction is undone.",
    "removed": "Removed.",
    "queued": "It will be sent again in a moment.",
    "tested": "The test message was accepted.",
    "revoked": "The key is revoked.",
}


@dataclass
class Visit:
    request: Request
    caller: Caller
    form: Mapping[str, str] = field(default_factory=dict)
    refusal: str = ""
    """Why the form was not accepted."""
    status: int = 200

    @property
    def runtime(self) -> Runtime:
        return runtime_of(self.request)

    @property
    def acting(self) -> tuple[Runtime, Caller]:
        """The first two arguments of most functions of the service."""
        return self.runtime, self.caller

    @property
    def session(self) -> str:
        return self.request.cookies.get(COOKIE, "")

    @property
    def token(self) -> str:
        return form_token(self.runtime.settings, self.session)

    @property
    def notice(self) -> str:
        return _NOTICES.get(self.query("done"), "")

    def query(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name, "").strip() or default

    def may(self, scope: str) -> bool:
        """Whether to show a control. The service checks the scope again."""
        return self.caller.has(Scope(scope))

    def typed(self, form: str) -> Mapping[str, str]:
        """The values that were sent, if the request came from the form of this name."""
        return self.form if self.form.get("_form") == form else {}

    def filled(self, *names: str) -> dict[str, str]:
        """Those of the named fields that are not empty."""
        return {name: self.form[name] for name in names if self.form.get(name)}

    def edits(self) -> dict[str, str]:
        """The fields that differ from what the form showed, which it sends back as `_shown`.

        Saving only these keeps an old tab from undoing what was changed since it was opened.
        """
        try:
            shown = dict(json.loads(self.form.get("_shown", "{}")))
        except (ValueError, TypeError, RecursionError):
            raise InvalidInput("This form is damaged. Reload its page and try again.") from None
        fields = ((name, value) for name, value in self.form.items() if not name.startswith("_"))
        return {name: value for name, value in fields if value != shown.get(name)}

    @staticmethod
    def new_nonce() -> str:
        return secrets.token_hex(8)

    @property
    def form_id(self) -> str:
        """The same when a double click or a reload sends a form again, and at no other time."""
        sent = json.dumps([self.request.url.path, dict(self.form)])
        return digest(sent if "_nonce" in self.form else self.new_nonce())


async def _form(request: Request) -> dict[str, str]:
    if request.method != "POST":
        return {}
    if _is_cross_site(request):
        raise Forbidden("This form was sent from another site.")
    async with request.form(max_files=0) as sent:
        texts = ((name, value) for name, value in sent.multi_items() if isinstance(value, str))
        return {name: value.replace("\r\n", "\n").strip() for name, value in texts}


def _is_cross_site(request: Request) -> bool:
    if relation := request.headers.get("sec-fetch-site"):
        return relation not in ("same-origin", "none")
    # Browsers send that header only to HTTPS and loopback addresses.
    ours = (request.headers.get("host"), urlsplit(base_url_of(request)).netloc)
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] not in ours


_Form = Annotated[dict[str, str], Depends(_form)]


def _stranger(request: Request, form: _Form) -> Visit:
    visitor = caller_of(request)
    return Visit(request, Caller(address=visitor.address, user_agent=visitor.user_agent), form)


Stranger = Annotated[Visit, Depends(_stranger)]


def _signed_in(visit: Stranger) -> Visit:
    visit.caller = caller_in(visit.runtime, visit.session, visit.caller)
    visit.request.state.visit = visit  # so that an error page still has its menu
    sent = visit.form.get("_token", "").encode()
    if visit.request.method == "POST" and not compare_digest(sent, visit.token.encode()):
        raise Forbidden("This form is from an earlier session. Reload its page and try again.")
    return visit


SignedIn = Annotated[Visit, Depends(_signed_in)]
