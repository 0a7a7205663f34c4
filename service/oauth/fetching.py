"""Requests for one small JSON document, through the address guard."""

import json
from typing import Any, NamedTuple

import aiohttp

from ...core.errors import Unavailable
from ...core.product import USER_AGENT
from ...core.shape import Json
from ...crawler.guard import Guard

TIMEOUT_SECONDS = 5


class JsonReply(NamedTuple):
    status: int
    data: Json
    """Empty unless the body is a JSON object."""
    challenge: str = ""
    """The `WWW-Authenticate` header."""


async def fetch_json(url: str, guard: Guard, max_bytes: int, post: Json | None = None) -> JsonReply:
    """Follows no redirect. Raises Unavailable, with the cause, if there is no usable reply."""
    connector = aiohttp.TCPConnector(
        socket_factory=None if guard.trusts(url) else guard.open_socket
    )
    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    headers = {"User-Agent": USER_AGENT, "Accept": "application/json"}
    method, body = "POST" if post else "GET", b""
    try:
        async with (
            aiohttp.ClientSession(connector=connector, timeout=timeout, headers=headers) as session,
            session.request(method, url, json=post, allow_redirects=False) as reply,
        ):
            async for piece in reply.content.iter_any():
                if len(body := body + piece) > max_bytes:
                    raise Unavailable(f"the reply has over {max_bytes:,} bytes")
            challenge = reply.headers.get("WWW-Authenticate", "")
            return JsonReply(reply.status, _object_in(body), challenge)
    except TimeoutError:
        raise Unavailable("timed out") from None
    except aiohttp.ClientSSLError:
        raise Unavailable("its certificate or its TLS is not valid") from None
    except aiohttp.ClientConnectorError as error:
        raise Unavailable(str(error.os_error.strerror or "no connection")) from None
    except (aiohttp.ClientError, ValueError):
        raise Unavailable("no valid reply") from None


def _object_in(body: bytes) -> Json:
    try:
        data: Any = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}
