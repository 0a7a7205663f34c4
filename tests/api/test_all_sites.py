"""The MCP server of all sites, and the Connect tab."""

import json
import sys

import anyio
import httpx
import pytest
from mcp import Client
from mcp.client.oauth import BearerAuth

from agentlayer.api.dashboard.visit import COOKIE
from agentlayer.core.access import ANONYMOUS, LOCAL
from agentlayer.service.access.analytics import site_analytics
from agentlayer.service.access.audit import audit_entries
from agentlayer.service.access.sessions import form_token, open_session
from agentlayer.service.actions import pages
from agentlayer.service.actions.rules import RuleChange, set_action_rule
from agentlayer.service.publishing import all_sites
from support.business import business
from support.html import PROSE, links, page
from support.installation import Installation
from support.keys import make_key, make_tenant
from support.oauth import call_tool
from support.origin import Origin

KILNS = "<p>Our kilns fire stoneware at 1,260 degrees.</p>" + PROSE


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    layer = Installation(tmp_path_factory.mktemp("sites"))
    pottery = {"/": page("Elm Pottery", PROSE + links("/kilns")), "/kilns": page("Kilns", KILNS)}
    for slug, visibility, routes in ("cycles", "public", business()), ("inner", "private", pottery):
        origin = Origin(routes)
        layer.analyse(origin.url, slug, visibility)
        origin.close()
    with layer.client:
        yield layer
    layer.close()


def result(layer, name, key=None, **arguments):
    return call_tool(layer, "/mcp", name, arguments, key).json()["result"]


def found(layer, query, key=None):
    return result(layer, "search", key, query=query)["structuredContent"]


def test_search_then_fetch_as_chatgpt_does(shared):
    async def research(url):
        async with Client(f"{url}/mcp", auth=BearerAuth(make_key(shared))) as client:
            await client.list_tools()  # so that it checks each result against its schema
            documents = []
            for query in ("stoneware kilns", "Tourer price"):
                reply = await client.call_tool("search", {"query": query})
                assert json.loads(reply.content[0].text) == reply.structured_content
                best = reply.structured_content["results"][0]
                documents.append(await client.call_tool("fetch", {"id": best["id"]}))
            asked = {"site": "cycles", "question": "What does the Tourer cost?"}
            return documents, await client.call_tool("answer_question", asked)

    with shared.serving() as url:
        documents, answer = anyio.run(research, url)
    kilns, tourer = (document.structured_content for document in documents)
    assert "1,260" in kilns["text"] and kilns["url"].endswith("/kilns") and kilns["title"]
    assert "900.00" in tourer["text"] and tourer["metadata"]["site"] == "cycles"
    assert "900" in answer.structured_content["answer"]


def test_a_private_site_never_shows(shared):
    for key in (None, make_tenant(shared, "elm"), make_key(shared, site="cycles")):
        listed = result(shared, "list_sites", key)["structuredContent"]["sites"]
        assert [site["site"] for site in listed] == ["cycles"]
        assert "inner:" not in str(found(shared, "stoneware kilns", key))
        assert found(shared, "site:inner kilns", key) == found(shared, "site:none kilns", key)
        for name, argument, value in ("get_company", "site", "{}"), ("fetch", "id", "{}:/kilns"):
            private, unknown = (
                call_tool(shared, "/mcp", name, {argument: value.format(slug)}, key)
                for slug in ("inner", "other")
            )
            assert private.status_code == unknown.status_code == (200 if key else 401)
            assert private.text.replace("inner", "other") == unknown.text


def test_a_search_of_all_sites_is_counted_but_not_shown_to_their_owners(shared):
    assert found(shared, "Tourer for my secret plan")["results"]
    analytics = site_analytics(shared.runtime, LOCAL, "cycles")
    assert "search" in [action.name for action in analytics.actions]
    assert "secret" not in f"{analytics} {audit_entries(shared.runtime, LOCAL, 100)}"


def test_search_obeys_the_owners_rule(shared):
    set_action_rule(shared.runtime, LOCAL, "cycles", "search_site", RuleChange(tier="restricted"))
    anonymous, with_key = found(shared, "Tourer"), found(shared, "Tourer", make_key(shared))
    set_action_rule(shared.runtime, LOCAL, "cycles", "search_site", RuleChange(tier="public"))
    assert not anonymous["results"] and with_key["results"]


def test_search_says_when_it_leaves_sites_out(shared, monkeypatch):
    monkeypatch.setattr(all_sites, "MAX_SITES_SEARCHED", 1)
    key = make_key(shared)
    assert "1 of 2 sites" in found(shared, "kilns", key)["note"]
    assert found(shared, "Site:Inner kilns", key)["results"][0]["id"].startswith("inner:")


def test_a_long_page_is_fetched_in_parts(shared, monkeypatch):
    def fetch(document):
        return result(shared, "fetch", make_key(shared), id=document)["structuredContent"]

    whole = fetch("inner:/kilns")["text"]
    monkeypatch.setattr(pages, "MAX_CHARACTERS", len(whole) - 10)
    first = fetch("inner:/kilns")
    assert first["text"] + fetch(first["metadata"]["next"])["text"] == whole


def test_faulty_calls(shared):
    assert call_tool(shared, "/mcp", "fly").json()["error"]["code"] == -32602
    assert "list_sites" in result(shared, "get_company")["content"][0]["text"]
    assert result(shared, "fetch", id="nonsense")["isError"]
    assert result(shared, "list_services", make_key(shared), site="inner")["isError"]


def test_the_connect_tab_tests_the_address_and_names_the_data_folder(shared):
    def post(url, slug, key):
        session = open_session(shared.runtime, key, ANONYMOUS)
        form = {"_token": form_token(shared.runtime.settings, session)}
        address, cookies = f"{url}/sites/{slug}/connect", {COOKIE: session}
        return httpx.post(address, data=form, cookies=cookies, timeout=90).text

    with shared.serving() as url:
        public = post(url, "cycles", make_key(shared, "admin"))
        private = post(url, "inner", make_key(shared, "write"))
    assert "need a public HTTPS address. Put" in public and public.count("Passed.") == 2
    assert "asks a client to sign in" in private and private.count("Passed.") == 2
    assert str(shared.home) in public and sys.executable in public
    assert "AGENTLAYER_HOME" in private and str(shared.home) not in private
