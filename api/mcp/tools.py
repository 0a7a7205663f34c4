"""A site's actions as MCP tools."""

import logging

import mcp_types as types

from ...core.access import Tier
from ...core.actions import OfferedAction
from ...core.errors import AgentLayerError
from ...core.shape import compact_json
from ...service.actions.action import Call
from ...service.actions.registry import ACTIONS, offered_actions, perform

MAX_ERROR_LENGTH = 2000

log = logging.getLogger(__name__)


def list_tools(call: Call) -> list[types.Tool]:
    """Also those above the caller's tier, whose denial says where to send the user."""
    return [_tool(action) for action in offered_actions(call.runtime, call.snapshot)]


def call_tool(call: Call, name: str, arguments: object) -> types.CallToolResult:
    result = perform(call, name, arguments).to_json()
    # Some clients show the model only the text, and some only the structure.
    return types.CallToolResult(content=[_text(compact_json(result))], structured_content=result)


def failure(error: Exception) -> types.CallToolResult:
    """A result, not a protocol error, so that the model sees it and can do better."""
    message = str(error)[:MAX_ERROR_LENGTH].encode(errors="replace").decode()
    if not isinstance(error, AgentLayerError):
        log.error("A tool failed.", exc_info=error)
        message = "Something went wrong. The server's log has the cause."
    return types.CallToolResult(content=[_text(message)], is_error=True)


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)


def _tool(action: OfferedAction) -> types.Tool:
    writes = ACTIONS[action.name].writes
    needs = "" if action.tier is Tier.PUBLIC else f" It needs the tier `{action.tier}`."
    return types.Tool(
        name=action.name,
        title=action.name.replace("_", " ").capitalize(),
        description=action.description + needs,
        input_schema=action.input_schema,
        output_schema=action.output_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=not writes,
            destructive_hint=False,
            idempotent_hint=not writes,
            open_world_hint=writes,
        ),
    )
