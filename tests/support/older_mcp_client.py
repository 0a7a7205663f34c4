"""Run by a Python that has mcp 1.x, with a URL or a command. It prints what it saw as JSON."""

import json
import os
import sys

import anyio
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client


async def main(target, *arguments):
    command = StdioServerParameters(command=target, args=list(arguments), env=dict(os.environ))
    transport = stdio_client(command) if arguments else streamable_http_client(target)
    async with transport as (incoming, outgoing, *_), ClientSession(incoming, outgoing) as session:
        greeting = await session.initialize()
        tools = (await session.list_tools()).tools
        answer = await session.call_tool(
            "answer_question", {"question": "How long is the warranty?"}
        )
        refused = await session.call_tool("search_site", {})
        first = (await session.list_resources()).resources[0]
        (template,) = (await session.list_resource_templates()).resourceTemplates
        seen = {
            "revision": greeting.protocolVersion,
            "instructions": greeting.instructions,
            "tools": [tool.name for tool in tools],
            "answer": answer.structuredContent["answer"],
            "refused": refused.isError,
            "context": json.loads((await session.read_resource(first.uri)).contents[0].text),
            "template": template.uriTemplate,
        }
    print(json.dumps(seen))


anyio.run(main, *sys.argv[1:])
