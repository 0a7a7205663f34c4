"""OAuth's metadata, and the endpoints that clients call. The consent page is the dashboard's."""

from typing import Any

from fastapi import APIRouter, Request, Response
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.routes import build_metadata
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from pydantic import AnyHttpUrl

from ...core.access import Scope, Tier
from ...core.errors import NotFound
from ...core.shape import Json
from .addresses import METADATA_PATH, SIGN_IN_QUERY, issuer_of, resource_at, wants_sign_in
from .provider import Provider

router = APIRouter(include_in_schema=False)
_REGISTRATION = ClientRegistrationOptions(enabled=True)


@router.get("/.well-known/oauth-authorization-server")
async def get_authorization_server(request: Request) -> Json:
    issuer = issuer_of(request)
    endpoints = AnyHttpUrl(f"{issuer}/oauth")
    metadata = build_metadata(endpoints, None, _REGISTRATION, RevocationOptions(enabled=True))
    return metadata.model_dump(mode="json", exclude_none=True) | {
        "issuer": issuer,
        "scopes_supported": [*Tier, Scope.WRITE],
        "client_id_metadata_document_supported": True,
        "authorization_response_iss_parameter_supported": True,
    }


@router.get(METADATA_PATH + "/{path:path}")
async def get_protected_resource(request: Request, path: str) -> Json:
    """The same for any slug, so that it does not show which sites exist."""
    if not (resource := resource_at(request, path)):
        raise NotFound("There is no MCP server at that path.")
    return {
        "resource": resource.url + (f"?{SIGN_IN_QUERY}" if wants_sign_in(request) else ""),
        "authorization_servers": [issuer_of(request)],
        "scopes_supported": [Tier.PUBLIC, Tier.AUTHENTICATED],
        "bearer_methods_supported": ["header"],
    }


@router.post("/oauth/register")
async def register_client(request: Request) -> Response:
    return await RegistrationHandler(_provider(request), _REGISTRATION).handle(request)


@router.post("/oauth/token")
async def issue_tokens(request: Request) -> Response:
    provider = _provider(request)
    return await TokenHandler(provider, ClientAuthenticator(provider)).handle(request)


@router.post("/oauth/revoke")
async def revoke_token(request: Request) -> Response:
    provider = _provider(request)
    return await RevocationHandler(provider, ClientAuthenticator(provider)).handle(request)


def _provider(request: Request) -> Any:
    """Untyped, because it lacks the methods that only the package's other handlers call."""
    return Provider(request)
