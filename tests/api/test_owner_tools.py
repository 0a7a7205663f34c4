"""An owner's own agent, through a real MCP client."""

import anyio
import pytest
from mcp import Client, StdioServerParameters

from agentlayer.core.access import LOCAL
from agentlayer.service.access.audit import audit_entries
from agentlayer.service.actions.owner_tools import OWNER_TOOLS
from agentlayer.service.corrections.overview import page_sheets
from support.html import PROSE, page, product
from support.installation import COMMAND
from support.keys import bearer, make_key, make_tenant
from support.owner import fix, offers
from support.shop import stock

TRUING = "Ask in the workshop about truing a wheel, which comes to €17.50 all in."


@pytest.fixture
def shop(layer, serve):
    layer.analyse(serve({"/about": page("About", f"<p>{TRUING}</p>{PROSE}"), **stock(2)}).url)


async def review_the_site(client):
    async def use(tool, **arguments):
        reply = await client.call_tool(tool, arguments)
        return reply.content[0].text if reply.is_error else reply.structured_content

    assert "list_facts" in (await use("read_review_guide"))["guide"]
    assert [one["price"] for one in (await use("list_facts"))["items"]] == ["1.50 EUR", "2.50 EUR"]
    (about,) = (one for one in (await use("list_pages"))["items"] if "unusedLines" in one)
    truing = {"type": "service", "name": "Wheel truing", "price": 17.5, "quote": None}
    assert "give the page's `url` and a `quote`" in await use("add_entities", items=[truing])
    quoted = truing | {"url": about["url"], "quote": TRUING}
    assert "does not hold" in await use("add_entities", items=[quoted | {"price": "€15"}])
    await use("add_entities", items=[quoted])
    (cited,) = (await use("answer_question", question="How much is wheel truing?"))["citations"]
    assert (cited["source"], cited["url"], cited["quote"]) == ("owner", about["url"], TRUING)
    assert "unusedLines" not in str(await use("list_pages"))
    rename = {"entity": "Spoke 1", "field": "name", "value": "Titanium spoke"}
    assert "does not hold the word 'Titanium'" in await use("correct_facts", items=[rename])
    for allowed in (rename | {"value": "1 spoke"}, rename | {"fromOwner": True}):
        made = await use("correct_facts", items=[allowed])
        await use("undo_corrections", ids=[made["items"][0]["id"]])
    price = {"entity": "Spoke 1", "field": "price", "value": "3", "fromOwner": True}
    made = await use("correct_facts", items=[price, {"entity": "Spoke 2", "reject": True}])
    await use("undo_corrections", ids=[made["items"][1]["id"]])
    await use("answer_question", question="Is there parking?")
    (asked,) = (await use("list_review", kind="question"))["items"]
    answer = {"decision": "accept", "ids": [asked["id"]], "value": "Six spaces.", "fromOwner": True}
    await use("decide_review", items=[answer])
    return (await use("answer_question", question="Is there parking?"))["answer"]


def test_an_agent_reviews_a_site_and_every_step_is_audited(layer, shop):
    async def connected():
        arguments = [*COMMAND[1:], "mcp", "site", "--owner"]
        server = StdioServerParameters(command=COMMAND[0], args=arguments, env=layer.env)
        async with Client(server) as client:
            return await review_the_site(client)

    assert "Six spaces" in anyio.run(connected)
    published = {name: offer["price"]["amount"] for name, offer in offers(layer).items()}
    assert published == {"Spoke 1": "3.00", "Spoke 2": "2.50", "Wheel truing": "17.50"}
    events = [entry.event for entry in audit_entries(layer.runtime, LOCAL, 100)]
    assert (events.count("correction.made"), events.count("correction.undone")) == (6, 3)


def test_only_the_sites_own_write_key_has_the_tools(layer, shop):
    keys = [None, make_key(layer, "read"), make_tenant(layer, "other"), make_key(layer, "write")]
    with layer.client as client:

        def send(key, method, **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return client.post("/mcp/site", json=request, headers=bearer(key)).json()

        for key in keys:
            names = {tool["name"] for tool in send(key, "tools/list")["result"]["tools"]}
            hiding = {"items": [{"entity": "Spoke 1", "hide": True}]}
            reply = send(key, "tools/call", name="correct_facts", arguments=hiding)
            is_owner = key is keys[-1]
            assert (OWNER_TOOLS.keys() <= names, "result" in reply) == (is_owner, is_owner)
            assert ("Spoke 1" in offers(layer)) is not is_owner


def test_every_line_with_an_unused_amount_is_listed_whole(layer, serve):
    told = [f"{TRUING[:-1]}, says our mechanic number {n}." for n in range(7)]
    told.append("Those who would like their name engraved on it by hand may have that for €9.00.")
    more = "".join(f"<p>{line}</p>" for line in told) + "<h2>Gift box</h2><p>€9.00</p>"
    bell = product("Bell", "9.00").replace("</main>", f"{more}</main>")
    layer.analyse(serve({"/p/bell": bell}).url)
    for name in offers(layer).keys() - {"Bell"}:
        fix(layer, name, reject=True)
    site = layer.runtime.snapshot(layer.runtime.store.sites.find("site"))
    (sheet,) = page_sheets(site, [site.find_page("/p/bell")])
    assert sheet["unusedLines"] == [*told, "Gift box / €9.00"]
