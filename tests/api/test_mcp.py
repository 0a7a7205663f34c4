import json
import os
import re
import subprocess
from pathlib import Path

import anyio
import httpx
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from agentlayer.api.mcp import resources, tools
from agentlayer.service.actions.registry import ACTIONS
from agentlayer.service.publishing.files import FILE_NAMES
from support.business import ARGUMENTS
from support.installation import COMMAND

OLDER_CLIENT = Path(__file__).parent.parent / "support/older_mcp_client.py"
ROOT = "agentlayer://site/"
LISTS = ("pages", "conflicts", "changes", "graph")


@pytest.fixture(scope="module")
def url(demo):
    with demo.serving() as address:
        yield address


def stdio(demo, *options):
    arguments = [*COMMAND[1:], "mcp", "site", *options]
    return StdioServerParameters(command=COMMAND[0], args=arguments, env=demo.env)


def with_client(server, use):
    async def connected():
        async with Client(server) as client:
            return await use(client)

    return anyio.run(connected)


async def read(client, uri):
    return (await client.read_resource(uri)).contents[0].text


async def use_everything(client):
    """It gives the result of an enquiry."""
    assert client.protocol_version >= "2026-07-28"
    assert "127.0.0.1" in client.instructions and "does not state" in client.instructions
    listed = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert listed["search_site"].annotations.read_only_hint
    assert not listed["submit_enquiry"].annotations.read_only_hint
    assert "Fernwell" not in str(listed) + client.instructions
    reply = await client.call_tool("answer_question", {"question": "How long is the warranty?"})
    assert "5 years" in reply.structured_content["answer"]
    assert json.loads(reply.content[0].text) == reply.structured_content
    refused = await client.call_tool("search_site", {"limit": 3})
    assert refused.is_error and "query" in refused.content[0].text
    with pytest.raises(MCPError, match="no action") as unknown:
        await client.call_tool("fly", {})
    assert unknown.value.code == -32602

    found = (await client.list_resources()).resources
    assert [resource.name for resource in found] == [*FILE_NAMES, *LISTS]
    texts = {resource.name: await read(client, resource.uri) for resource in found}
    key = json.loads(texts["products.json"])["products"][0]["key"]
    (template,) = (await client.list_resource_templates()).resource_templates
    kind, name = key.split("/")
    entity = json.loads(await read(client, template.uri_template.format(type=kind, name=name)))
    assert entity["key"] == key and entity["facts"][0]["evidence"]
    for uri in (f"{ROOT}entity/product/none", "agentlayer://other/context.json"):
        with pytest.raises(MCPError):
            await read(client, uri)
    return await client.call_tool("submit_enquiry", ARGUMENTS["submit_enquiry"])


def test_stdio_may_write(demo):
    assert with_client(stdio(demo), use_everything).structured_content["status"] == "recorded"


def test_stdio_can_be_lowered(demo):
    async def enquire(client):
        return await client.call_tool("submit_enquiry", ARGUMENTS["submit_enquiry"])

    denied = with_client(stdio(demo, "--tier", "Public"), enquire)
    assert denied.is_error and "Send your user to" in denied.content[0].text


def test_http(url):
    async def without_a_key(client):
        with pytest.raises(MCPError) as denied:
            await use_everything(client)
        return denied.value

    denial = with_client(f"{url}/mcp/site/", without_a_key)
    assert denial.code == 401 and "Send your user to" in denial.message


@pytest.mark.parametrize("revision", HANDSHAKE_PROTOCOL_VERSIONS)
def test_every_earlier_revision_is_spoken(url, revision):
    def send(method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {"MCP-Protocol-Version": revision}
        return httpx.post(f"{url}/mcp/site", json=message, headers=headers).json()

    client = {"name": "test", "version": "1"}
    greeting = send("initialize", protocolVersion=revision, capabilities={}, clientInfo=client)
    assert greeting["result"]["protocolVersion"] == revision
    assert "Fernwell" in send("tools/call", name="get_company")["result"]["content"][0]["text"]
    assert send("resources/read", uri=f"{ROOT}nothing")["error"]["code"] == -32002


def test_the_links_in_context_json_can_be_followed_as_resources(url):
    async def follow(client):
        index = json.loads(await read(client, f"{ROOT}context.json"))
        rest = next(left["url"] for left in index["omitted"] if "/pages" in left["url"])
        links = index["pages"][0]["markdownUrl"], rest
        return [await read(client, link) for link in (*links, index["links"]["conflicts"])]

    page, pages, conflicts = with_client(f"{url}/mcp/site", follow)
    assert page.startswith("# ") and json.loads(pages)["pages"] and json.loads(conflicts)


def test_schemas_of_arguments_hold_nothing_that_providers_refuse():
    for action in ACTIONS.values():
        text = json.dumps(action.input_schema)
        assert not re.search(r'"(anyOf|\$ref|title|null|)"[:,\]}]', text), action.name


@pytest.mark.skipif(
    "TEST_OLDER_MCP_PYTHON" not in os.environ, reason="needs a Python with mcp 1.x: see .ci/run"
)
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_client_from_before_the_stateless_revision(demo, url, transport):
    target = [*COMMAND, "mcp", "site"] if transport == "stdio" else [f"{url}/mcp/site"]
    words = [os.environ["TEST_OLDER_MCP_PYTHON"], "-I", OLDER_CLIENT, *target]
    run = subprocess.run(words, env=demo.env, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout)
    assert seen["revision"] < "2026-07-28" and "127.0.0.1" in seen["instructions"]
    assert "get_products" in seen["tools"] and "5 years" in seen["answer"] and seen["refused"]
    assert seen["context"]["site"] == "site"
    assert seen["template"] == ROOT + "entity/{type}/{name}"


def test_an_unexpected_fault_is_a_result_that_gives_nothing_away(url, monkeypatch):
    monkeypatch.setattr(tools, "perform", lambda *_: {}["inner detail"])
    failed = with_client(f"{url}/mcp/site", lambda client: client.call_tool("get_company", {}))
    assert failed.is_error and "inner detail" not in failed.content[0].text


def test_a_long_resource_is_cut_and_says_so(url, monkeypatch):
    monkeypatch.setattr(resources, "MAX_CHARACTERS", 500)
    text = with_client(f"{url}/mcp/site", lambda client: read(client, f"{ROOT}llms-full.txt"))
    assert len(text) == 500 and "Cut short" in text


@pytest.mark.parametrize(
    ("slug", "headers", "status", "media_type"),
    [
        ("site", {"Accept": "application/json"}, 200, "application/json"),
        ("site", {"Accept": "text/event-stream"}, 200, "text/event-stream"),
        ("site", {"Accept": "*/*"}, 200, "application/json"),
        ("nobody", {}, 401, "application/problem+json"),
        ("site", {"Origin": "https://elsewhere.example"}, 403, "application/problem+json"),
    ],
)
def test_http_replies_in_the_form_accepted(url, slug, headers, status, media_type):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    reply = httpx.post(f"{url}/mcp/{slug}", json=ping, headers=headers)
    assert (reply.status_code, reply.headers["content-type"].split(";")[0]) == (status, media_type)
