"""The MCP server of all the sites that a caller may see.

Its tools do not depend on which sites there are, so that a private one never shows.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import mcp_types as types
from mcp.server.lowlevel import Server

from ...core.access import Caller
from ...core.errors import InvalidInput, NotFound, UnknownTool
from ...core.product import VERSION
from ...core.shape import Input, Json, Shape, known
from ...service.actions.action import input_schema, output_schema
from ...service.actions.registry import action_name
from ...service.common.runtime import Runtime
from ...service.publishing import all_sites
from . import tools
from .protocol import Context, tool_result
from .server import INSTRUCTIONS

_SITE = {"type": "string", "description": "From list_sites."}


class _Tool(NamedTuple):
    arguments: type[Input]
    result: type[Shape]
    run: Callable[[Runtime, Caller, Any], Shape]
    description: str


_OWN_TOOLS = {
    "list_sites": _Tool(
        all_sites.SitesWanted,
        all_sites.SiteList,
        all_sites.list_visible_sites,
        "List the sites that you may read.",
    ),
    "search": _Tool(
        all_sites.SearchAll,
        all_sites.FoundDocuments,
        all_sites.search_all,
        "Search the facts and pages of every site. Add `site:example.com` to search only one.",
    ),
    "fetch": _Tool(
        all_sites.DocumentWanted,
        all_sites.FetchedDocument,
        all_sites.fetch_document,
        "Read the whole of a result of `search`.",
    ),
}


def create_all_sites_server(runtime: Runtime, caller_for: Callable[[Context], Caller]) -> Server:
    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        own = [_described(name, tool) for name, tool in _OWN_TOOLS.items()]
        of_a_site = tools.possible_tools(caller_for(context))
        return types.ListToolsResult(tools=[*own, *map(_with_site_argument, of_a_site)])

    async def call_tool(context: Context, ask: types.CallToolRequestParams) -> types.CallToolResult:
        caller, name, arguments = caller_for(context), action_name(ask.name), ask.arguments or {}
        return await tool_result(context, lambda: _call(runtime, caller, name, arguments))

    return Server(
        "agentlayer",
        version=VERSION,
        instructions=INSTRUCTIONS.format(site="each of several websites")
        + " Use list_sites to find a site, or search when you do not know which one to ask.",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda _: None,
    )


def _call(runtime: Runtime, caller: Caller, name: str, arguments: Json) -> Shape:
    if tool := _OWN_TOOLS.get(name):
        return tool.run(runtime, caller, tool.arguments.parse(known(arguments)))
    if name not in (tool.name for tool in tools.possible_tools(caller)):
        raise UnknownTool(f"There is no tool {name[:100]!r}.")
    slug = arguments.get("site")
    if not slug or not isinstance(slug, str):
        raise InvalidInput("site: is required. `list_sites` gives the sites.")
    rest = {key: value for key, value in arguments.items() if key != "site"}
    try:
        return tools.call_tool(all_sites.call_on(runtime, caller, slug), name, rest)
    except UnknownTool as error:  # this server has the tool, though that site does not
        raise NotFound(str(error)) from None


def _described(name: str, tool: _Tool) -> types.Tool:
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema=input_schema(tool.arguments),
        output_schema=output_schema(tool.result),
        annotations=types.ToolAnnotations(
            read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
        ),
    )


def _with_site_argument(tool: types.Tool) -> types.Tool:
    schema = tool.input_schema | {
        "properties": {"site": _SITE, **tool.input_schema.get("properties", {})},
        "required": ["site", *tool.input_schema.get("required", ())],
    }
    return tool.model_copy(update={"input_schema": schema})
