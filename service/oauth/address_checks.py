"""Trying an MCP address the way a hosted assistant would, as far as this server can."""

from typing import NamedTuple

from ...core.errors import Unavailable
from ...core.shape import Json
from ...core.urls import host_of, is_local, origin_of, path_of
from ...crawler.guard import Guard
from ..common.runtime import Runtime
from .fetching import fetch_json

_MAX_BYTES = 2**20
_LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


class AddressCheck(NamedTuple):
    passed: bool
    text: str


async def check_address(runtime: Runtime, url: str, own_url: str) -> list[AddressCheck]:
    """`own_url` is the address that the operator gave this server. Only it may be private."""
    guard = Guard(runtime.settings.allow_networks, origin_of(own_url) if own_url else "")
    checks = [_is_public(url)]
    try:
        checks.append(await _speaks_mcp(url, guard))
        checks.append(await _offers_sign_in(url, guard))
    except Unavailable as error:
        checks.append(AddressCheck(False, f"This server cannot reach the address: {error}."))
    return checks


def _is_public(url: str) -> AddressCheck:
    if url.startswith("https://") and not is_local(host_of(url)):
        return AddressCheck(True, "The address has HTTPS and a public host.")
    return AddressCheck(
        False,
        "claude.ai and ChatGPT need a public HTTPS address. Put the server behind a proxy that has "
        "TLS, and set AGENTLAYER_PUBLIC_URL. Local clients can use it as it is.",
    )


async def _speaks_mcp(url: str, guard: Guard) -> AddressCheck:
    reply = await fetch_json(url, guard, _MAX_BYTES, _LIST_TOOLS)
    result = reply.data.get("result")
    if isinstance(result, dict) and isinstance(tools := result.get("tools"), list):
        return AddressCheck(True, f"MCP answers, with {len(tools)} tools.")
    if reply.status == 401 and "resource_metadata" in reply.challenge:
        return AddressCheck(True, "MCP answers, and asks a client to sign in.")
    advice = " Assistants follow no redirect." if 300 <= reply.status < 400 else ""
    return AddressCheck(False, f"The address gives HTTP {reply.status}, and no tools.{advice}")


async def _offers_sign_in(url: str, guard: Guard) -> AddressCheck:
    origin = origin_of(url)

    async def well_known(name: str) -> Json:
        return (await fetch_json(f"{origin}/.well-known/{name}", guard, _MAX_BYTES)).data

    resource = await well_known(f"oauth-protected-resource{path_of(url)}")
    server = await well_known("oauth-authorization-server")
    if resource.get("resource") == url and server.get("issuer") == origin:
        return AddressCheck(True, "The sign-in metadata is served, and names this address.")
    return AddressCheck(
        False,
        "The sign-in metadata is missing, or names another address. A proxy must pass on "
        "/.well-known/ and /oauth/, and AGENTLAYER_PUBLIC_URL must have no path.",
    )
