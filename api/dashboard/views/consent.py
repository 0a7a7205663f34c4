"""OAuth's authorization endpoint: a person lets a client use one MCP server, by giving a key.

A faulty request is explained on the page. Sending the error back would let anyone who registers a
client use this server to redirect people.
"""

import re
from dataclasses import dataclass
from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import Depends, Request
from mcp.server.auth.handlers.authorize import AuthorizationRequest
from mcp.server.auth.provider import construct_redirect_uri
from pydantic import ValidationError
from starlette.responses import Response

from ....core.access import Tier
from ....core.errors import InvalidInput
from ....core.oauth import CodeBinding, OAuthClient
from ....core.shape import Input
from ....core.urls import host_of
from ....service.access.keys import authenticate
from ....service.oauth import clients
from ....service.oauth.grants import Consent, create_grant
from ...oauth.addresses import Resource, issuer_of, named_resource
from ...rest.dependencies import runtime_of
from ..rendering import render
from ..routing import page_router, redirect, submit
from ..visit import Stranger

router = page_router("/oauth")
_S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@dataclass(frozen=True)
class Authorization:
    """A client's request, checked."""

    client: OAuthClient
    binding: CodeBinding
    resource: Resource
    scopes: list[str]
    state: str | None


class _Choice(Input):
    tier: Tier


async def _authorization(request: Request) -> Authorization:
    try:
        sent = AuthorizationRequest.model_validate(request.query_params)
    except ValidationError as error:
        raise InvalidInput(f"The client's request is faulty. {InvalidInput.of(error)}") from None
    if not _S256_CHALLENGE.fullmatch(sent.code_challenge):
        raise InvalidInput("The client's `code_challenge` is not a SHA-256 digest.")
    resource = named_resource(request, sent.resource)
    client = await _client(request, sent.client_id)
    binding = CodeBinding(
        challenge=sent.code_challenge,
        redirect_uri=clients.checked_redirect(client, request.query_params.get("redirect_uri")),
        redirect_was_sent=sent.redirect_uri is not None,
    )
    return Authorization(client, binding, resource, (sent.scope or "").split(), sent.state)


async def _client(request: Request, client_id: str) -> OAuthClient:
    runtime = runtime_of(request)
    if clients.has_document(client_id):
        return await clients.client_from_document(runtime.settings, client_id)
    if client := await run_sync(clients.registered_client, runtime, client_id):
        return client
    raise InvalidInput("This client is not registered. Remove the connection and add it again.")


Requested = Annotated[Authorization, Depends(_authorization)]


@router.get("/authorize")
def consent_page(visit: Stranger, requested: Requested) -> Response:
    client, returns_to = requested.client, requested.binding.redirect_uri
    tier = next((tier for tier in reversed(Tier) if tier in requested.scopes), Tier.PUBLIC)
    page = render(
        visit,
        "consent",
        client=client,
        publisher=host_of(client.id) if clients.has_document(client.id) else "",
        returns_to=host_of(returns_to),
        is_local=clients.is_loopback(returns_to),
        resource=requested.resource,
        tier=tier,
    )
    # Browsers apply `form-action` to the redirect to the client, which may also be our opener.
    policy = page.headers["Content-Security-Policy"]
    page.headers["Content-Security-Policy"] = policy.replace("form-action 'self'; ", "")
    del page.headers["Cross-Origin-Opener-Policy"]
    return page


@router.post("/authorize")
def decide(visit: Stranger, requested: Requested) -> Response:
    def back_to_client(**outcome: str) -> Response:
        issuer, uri = issuer_of(visit.request), requested.binding.redirect_uri
        return redirect(construct_redirect_uri(uri, **outcome, state=requested.state, iss=issuer))

    def allow() -> Response:
        maker = authenticate(visit.runtime, visit.form.get("key", ""), visit.caller)
        consent = Consent(
            client=requested.client,
            binding=requested.binding,
            resource=requested.resource.url,
            site=requested.resource.site,
            tier=_Choice.parse(visit.filled("tier")).tier,
            as_owner=bool(visit.form.get("owner")),
        )
        return back_to_client(code=create_grant(visit.runtime, maker, consent))

    if "deny" in visit.form:
        return back_to_client(error="access_denied")
    return submit(visit, allow, lambda: consent_page(visit, requested))
