"""Starting OAuth from a tool that needs it.

The specification, and so claude.ai, starts sign-in at an HTTP 401 or 403. ChatGPT starts it at a
tool's error result, and only for a tool that declares `securitySchemes`.
"""

from typing import Any

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.shared.exceptions import MCPError
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import Message, Send

from ...core.errors import Denied, public_message
from ...core.shape import Json
from ...service.actions.registry import ACTIONS
from ..oauth.addresses import challenge
from ..rest.dependencies import caller_of


def ask_to_sign_in(request: Request, denial: Denied) -> Json | None:
    """Raises the challenge, or for ChatGPT gives it as the result's `_meta`.

    It does neither for a caller who sent an API key, which no sign-in could replace.
    """
    key = caller_of(request).key
    if key and not (key.client and denial.tier):
        return None
    scope = denial.tier or "public"
    if _is_chatgpt(request):
        header = challenge(request, "insufficient_scope", scope)
        return {"mcp/www_authenticate": [f'{header}, error_description="Sign in to go on."']}
    header = challenge(request, "insufficient_scope" if key else "", scope)
    request.state.challenge = denial.status, header
    # A client that cannot sign in shows the message of an error, but drops a result.
    raise MCPError(code=denial.status, message=public_message(denial))


def with_challenge(request: Request, send: Send) -> Send:
    """Holds a reply's status back until its body comes, as a tool may still ask for sign-in."""
    held: list[Message] = []

    async def send_later(message: Message) -> None:
        if message["type"] == "http.response.start":
            return held.append(message)
        if held:
            start = held.pop()
            if asked := getattr(request.state, "challenge", None):
                start["status"], MutableHeaders(scope=start)["WWW-Authenticate"] = asked
            await send(start)
        return await send(message)

    return send_later


async def declare_security(
    ctx: ServerRequestContext[Any, Any], call_next: CallNext
) -> HandlerResult:
    """Adds ChatGPT's `securitySchemes`, which the `mcp` package's `Tool` has no field for."""
    result = await call_next(ctx)
    if ctx.method == "tools/list" and isinstance(result, dict) and _is_chatgpt(ctx.request):
        for tool in result["tools"]:
            action = ACTIONS.get(tool["name"])
            needs_key = action and action.writes
            oauth = {"type": "oauth2", "scopes": [action.tier.value if action else "public"]}
            tool["securitySchemes"] = [oauth] if needs_key else [{"type": "noauth"}, oauth]
    return result


def _is_chatgpt(request: Request | None) -> bool:
    return bool(request and "openai" in request.headers.get("user-agent", "").lower())
