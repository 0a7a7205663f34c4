"""A site's actions as MCP tools, and its owner's tools."""

import mcp_types as types

from ...core.access import Caller, Scope, Tier
from ...core.shape import Json, Shape
from ...service.actions.action import Call, input_schema
from ...service.actions.owner_tools import OWNER_TOOLS, OwnerTool, is_owner
from ...service.actions.registry import ACTIONS, offered_actions, perform
from ...service.publishing.fresh_exports import refresh_exports


def list_tools(call: Call) -> list[types.Tool]:
    """Includes those above the caller's tier, as calling one says how to get access."""
    offered = offered_actions(call.runtime, call.snapshot)
    owners = [_owner_tool(*named) for named in OWNER_TOOLS.items()] if is_owner(call) else []
    return [*(action_tool(action.name, action.tier) for action in offered), *owners]


def possible_tools(caller: Caller) -> list[types.Tool]:
    """Every tool that any site could offer this caller."""
    owners = OWNER_TOOLS.items() if caller.has(Scope.WRITE) else ()
    actions = [action_tool(name, action.tier) for name, action in ACTIONS.items()]
    return [*actions, *(_owner_tool(*named) for named in owners)]


def call_tool(call: Call, name: str, arguments: Json) -> Shape:
    if (tool := OWNER_TOOLS.get(name)) and is_owner(call):
        result = tool.run(call, tool.parse(arguments))
        if tool.writes and call.caller.local:  # on stdio, there may be no worker to do it
            refresh_exports(call.runtime)
        return result
    return perform(call, name, arguments)


def action_tool(name: str, tier: Tier) -> types.Tool:
    """It has no output schema, which would more than double what a model must read first."""
    action, is_public = ACTIONS[name], tier is Tier.PUBLIC
    return types.Tool(
        name=name,
        title=name.replace("_", " ").capitalize(),
        description=action.description + ("" if is_public else f" It needs the tier `{tier}`."),
        input_schema=action.input_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=not action.writes,
            destructive_hint=False,
            open_world_hint=action.writes,
        ),
    )


def _owner_tool(name: str, tool: OwnerTool) -> types.Tool:
    return types.Tool(
        name=name,
        title=name.replace("_", " ").capitalize(),
        description=tool.description,
        input_schema=input_schema(tool.arguments),
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.writes,
            destructive_hint=tool.writes,  # it replaces what is published, so a client should ask
            open_world_hint=False,
        ),
    )
