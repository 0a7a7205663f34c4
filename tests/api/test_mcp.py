import json

import anyio
import httpx
import pytest
from mcp import Client, StdioServerParameters

from support.installation import COMMAND


async def use_tools(server):
    async with Client(server) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["search_site"].annotations.read_only_hint
        reply = await client.call_tool("answer_question", {"question": "How long is the warranty?"})
        assert "5 years" in reply.structured_content["answer"]
        assert json.loads(reply.content[0].text) == reply.structured_content
        refused = await client.call_tool("search_site", {"limit": 3})
        assert refused.is_error and "query" in refused.content[0].text


def test_stdio(demo):
    arguments = [*COMMAND[1:], "mcp", "site"]
    anyio.run(use_tools, StdioServerParameters(command=COMMAND[0], args=arguments, env=demo.env))


@pytest.mark.parametrize("end", ["", "/"])
def test_http(demo, end):
    with demo.serving() as url:
        anyio.run(use_tools, f"{url}/mcp/site{end}")


def test_http_refusals(demo):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    with demo.serving() as url:
        statuses = [
            httpx.post(f"{url}/mcp/{slug}", json=ping, headers=headers).status_code
            for slug, headers in [
                ("site", {"Accept": "application/json"}),
                ("nobody", {}),
                ("site", {"Origin": "https://elsewhere.example"}),
            ]
        ]
    assert statuses == [200, 404, 403]
