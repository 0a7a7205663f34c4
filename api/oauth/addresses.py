"""The addresses of the MCP servers, as OAuth names them. A token is bound to one of them."""

from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from starlette.requests import HTTPConnection

from ...core.errors import InvalidInput
from ...core.urls import normal_url, origin_of, path_of
from ..rest.dependencies import base_url_of, runtime_of

METADATA_PATH = "/.well-known/oauth-protected-resource"
SIGN_IN_QUERY = "signIn=required"
"""With this query, an MCP address asks for sign-in at once."""


class Resource(NamedTuple):
    url: str
    site: str | None
    """The slug in the address, whether or not there is such a site. None for all sites."""


def issuer_of(request: HTTPConnection) -> str:
    """With no public address set, it follows the request: localhost and 127.0.0.1 both work."""
    if runtime_of(request).settings.public_url or _host_site(request):
        return base_url_of(request)
    return str(request.base_url).rstrip("/")


def resource_at(request: HTTPConnection, path: str) -> Resource | None:
    """The MCP server at a path of the request's host, if that is an MCP path."""
    issuer, host_site = issuer_of(request), _host_site(request)
    match path.strip("/").lower().split("/"):
        case ["mcp"]:
            return Resource(f"{issuer}/mcp", host_site)
        case ["mcp", slug] if host_site in (None, slug):
            return Resource(f"{issuer}/mcp" + ("" if host_site else f"/{quote(slug)}"), slug)
    return None


def resource_of(request: HTTPConnection) -> Resource | None:
    return resource_at(request, request.scope["path"])


def named_resource(request: HTTPConnection, typed: str | None) -> Resource:
    """The server that a client's `resource` parameter names. Its query does not count."""
    url, issuer = normal_url(typed or ""), issuer_of(request)
    if url and origin_of(url) == origin_of(issuer):
        path = unquote(path_of(url).removeprefix(urlsplit(issuer).path))
        if path.isprintable() and (resource := resource_at(request, path)):
            return resource
    raise InvalidInput(f"`resource` must be the address of an MCP server under {issuer}/mcp.")


def wants_sign_in(request: HTTPConnection) -> bool:
    return SIGN_IN_QUERY.lower() in request.url.query.lower().split("&")


def challenge(request: HTTPConnection, error: str = "", scope: str = "") -> str:
    """The `WWW-Authenticate` header that starts sign-in at an MCP server (RFC 9728)."""
    resource, issuer = resource_of(request), issuer_of(request)
    assert resource
    query = f"?{SIGN_IN_QUERY}" if wants_sign_in(request) else ""
    metadata = issuer + METADATA_PATH + resource.url.removeprefix(issuer) + query
    parts = {"resource_metadata": metadata, "error": error, "scope": scope}
    return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in parts.items() if value)


def _host_site(request: HTTPConnection) -> str | None:
    """The site on whose own domain the request came."""
    return getattr(request.state, "host_site", None) or None
