"""What an owner hides is at no public door. The doors are found, not listed, so new ones count."""

import json
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import product as combinations

import anyio
import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError

from agentlayer.core.corrections import Correction
from agentlayer.core.errors import NotFound
from agentlayer.service.pipeline import draft
from agentlayer.service.pipeline.run import rebuild
from agentlayer.service.publishing.export import export_site
from support.html import PROSE, json_ld, links, page, product
from support.installation import Installation
from support.origin import Reply
from support.owner import contact, faqs, fix, offers, pages_text, undo
from support.released_home import RELEASES, SETTINGS
from support.shop import stock

MARKS = re.compile(r"(?i)quillon|8[13]\.75|QA-77|7946\W*0123|wombat|marzipan|61\.25")
QUESTIONS = (
    "How much is the adze?",
    "Which tool is best for hollowing?",
    "How can I reach you?",
    "Is there a discount code?",
    "What does the Mallet cost?",
)


def shop(price):
    card = f'<h2><a href="/p/adze">Quillon Adze</a></h2><p>€{price}</p><p>Forged by hand.</p>'
    table = (
        f"<tr><td>Quillon Adze</td><td>€{price}</td></tr><tr><td>Spoke 1</td><td>€1.50</td></tr>"
    )
    asked = {
        "Which tool is best for hollowing?": f"Try the QUILLON adze, at {price} €. Keep it sharp.",
        "Is the Quillon Adze heavy?": "It weighs about as much as a small axe does.",
        "How can I reach you?": "Ring (020) 7946-0123, or write to wombat [at] larch.example.",
        "Is there a discount code?": "Friends of the shop may use the code MARZIPAN at the till.",
    }
    footer = "<footer><p>Call +44 (0)20 7946 0123 or mail wombat@larch.example</p></footer>"
    returning = "<p>You may return tools within 30 days, if you first ring 020 7946 0123.</p>"
    summary = f'<meta name="description" content="New: the Quillon Adze for €{price}.">'
    company = json_ld({"@type": "Organization", "name": "Larch Cycles"})
    routes = {
        "/p/adze": product("Quillon Adze", price, "QA-77", availability="InStock"),
        "/p/mallet": product("Mallet", "61.25", "MA-1"),
        "/shop": page("Shop", f"{card}<h2>Spoke 1</h2><p>€1.50</p><h2>Mallet</h2><p>€61.25</p>"),
        "/prices": page(
            "Price list", f"<table><tr><th>Tool</th><th>Price</th></tr>{table}</table>"
        ),
        "/blog/using-the-quillon-adze": page("A day in the yard", "<p>Swing it low.</p>" + PROSE),
        "/faq": faqs(asked),
        "/contact": contact(email="wombat@larch.example"),
        "/returns": page("Returns policy", returning + PROSE),
        **stock(3),
    }
    routes["/"] = page("Larch Cycles", PROSE + links(*routes), summary + company)
    return {path: html.replace("</body>", f"{footer}</body>") for path, html in routes.items()}


class Doors:
    """Everything that a caller with no key can be told, by the name of its door."""

    def __init__(self, layer, url):
        self.layer, self.url = layer, url
        pages = layer.get("pages")["pages"]
        self.keys = [entity["key"] for entity in layer.get("entities")["entities"]]
        self.page_ids = [p["markdownUrl"].rpartition("/")[2].removesuffix(".md") for p in pages]
        self.urls = [p["url"] for p in pages]
        self.ids = set()  # those that `search` gives, for `fetch`
        self.receipts = [layer.ask(question)["receipt"] for question in QUESTIONS]

    def told(self, folder):
        told = [*self._routes(), *anyio.run(self._mcp), *self._export(folder)]
        return {(door, text) for door, text in told}

    def _values(self, name, schema):
        """What to try for an argument: what was public before anything was hidden."""
        if schema.get("type") == "array":
            known = self.receipts if name == "receipts" else self._values(name, schema["items"])
            return [[value] for value in known]
        if choices := schema.get("enum"):
            return choices
        by_name = {"site": ["site"], "page": self.page_ids, "url": self.urls, "kind": ["returns"]}
        by_name |= dict.fromkeys(("key", "keys", "entity"), self.keys)
        by_name |= dict.fromkeys(("q", "query", "question"), QUESTIONS)
        return sorted(self.ids) if name == "id" else by_name.get(name, [])

    def _calls(self, schema):
        fields = schema.get("properties", {})
        needed = {name: self._values(name, fields[name]) for name in schema.get("required", ())}
        tried = [dict(zip(needed, one, strict=True)) for one in combinations(*needed.values())]
        optional = (
            (name, one)
            for name in fields.keys() - needed
            for one in self._values(name, fields[name])
        )
        return tried + [tried[0] | {name: value} for name, value in optional if tried]

    def _routes(self):
        client = self.layer.client
        described = [client.get(url).json() for url in ("/openapi.json", "/ai/site/openapi.json")]
        for document in described:
            root = document.get("servers", [{"url": ""}])[0]["url"].rstrip("/")
            for path, methods in document["paths"].items():
                if "get" in methods and not path.startswith("/api/v1/"):  # those take a key
                    yield from self._read(root + path, methods["get"].get("parameters", ()))
        for action in self.layer.get("actions.json")["actions"]:
            for arguments in (
                self._calls(action["inputSchema"]) if action["tier"] == "public" else ()
            ):
                reply = client.post(action["url"], json=arguments)
                yield action["name"], unechoed(reply.text, arguments) if reply.is_success else ""

    def _read(self, path, parameters):
        fields = {
            p["name"]: p.get("schema", {}) for p in parameters if p["in"] in ("path", "query")
        }
        required = [p["name"] for p in parameters if p.get("required") and p["name"] in fields]
        for values in self._calls({"properties": fields, "required": required}):
            query = {name: value for name, value in values.items() if f"{{{name}}}" not in path}
            for accept in ("*/*",) if query else ("*/*", "text/markdown"):
                url, headers = path.format(**values), {"Accept": accept}
                reply = self.layer.client.get(url, params=query, headers=headers)
                yield path, unechoed(reply.text, query) if reply.is_success else ""

    async def _mcp(self):
        told = []
        for endpoint in ("/mcp/site", "/mcp"):
            if self.layer.client.options(endpoint).status_code != 404:
                async with Client(self.url + endpoint) as client:
                    told += [(endpoint, client.instructions or "")]
                    told += await self._tools(client) + await self._resources(client)
        return told

    async def _tools(self, client):
        tools = (await client.list_tools()).tools
        told = [("tools/list", str(tools))]
        reading = (tool for tool in tools if tool.annotations.read_only_hint)
        for tool in sorted(reading, key=lambda tool: tool.name == "fetch"):
            calls = self._calls(tool.input_schema)
            assert calls, f"Tell `_values` what to try for {tool.name}."
            for arguments in calls:
                reply = await client.call_tool(tool.name, arguments)
                text = "" if reply.is_error else reply.content[0].text
                told.append((tool.name, unechoed(text, arguments)))
                self.ids |= set(re.findall(r'"id":"(.+?)"', text) if tool.name == "search" else ())
        return told

    async def _resources(self, client):
        uris, told = [], []
        with suppress(MCPError):  # a server may have none
            uris += [resource.uri for resource in (await client.list_resources()).resources]
            uris += [f"agentlayer://site/entity/{key}" for key in self.keys]
            uris += [f"agentlayer://site/pages/{page_id}.md" for page_id in self.page_ids]
        for uri in uris:
            with suppress(MCPError):
                told.append(("resource", (await client.read_resource(uri)).contents[0].text))
        return told

    def _export(self, folder):
        runtime = self.layer.runtime
        export_site(runtime, runtime.snapshot(runtime.store.sites.find("site")), folder, None)
        for file in (file for file in folder.rglob("*") if file.is_file()):
            yield "export", f"{file.relative_to(folder)} {file.read_text()}"


def unechoed(reply, arguments):
    """Without the keys that the caller itself sent."""
    for key in re.findall(r"[a-z]+/[a-z-]+", str([arguments.get(n) for n in ("keys", "entity")])):
        reply = reply.replace(key, "").replace(key.replace("/", "%2F"), "")
    return reply


def leaks(told):
    return {
        (door, text[max(0, mark.start() - 60) : mark.end() + 20])
        for door, text in told
        for mark in MARKS.finditer(text)
    }


def test_what_is_hidden_is_at_no_public_door(layer, serve, tmp_path):
    site = serve(shop("81.75"))
    layer.analyse(site.url)
    site.routes = shop("83.75")  # so that the feed and the history have something to tell
    layer.analyse(site.url)
    with layer.serving() as url:
        doors = Doors(layer, url)
        open_doors = {door for door, _ in leaks(doors.told(tmp_path / "export"))}
        assert {"search_site", "read_page", "get_changes", "resource", "export"} <= open_doors
        fix(layer, "Quillon Adze", hide=True)
        fix(layer, "Mallet", "price", hide=True)
        fix(layer, "company", "phones", "020 7946 0123", hide=True)
        fix(layer, "company", "emails", hide=True)
        fix(layer, "Is there a discount code?", hide=True)
        layer.analyse(site.url)
        gone = set(doors.keys) - {entity["key"] for entity in layer.get("entities")["entities"]}
        told = doors.told(tmp_path / "export")
    assert "product/quillon-adze" in gone
    removed = {c["entity"] for c in layer.get("changes")["changes"] if c["type"] == "removed"}
    assert {"product/[hidden]", "faq/[hidden]"} <= removed
    wrong_guess = layer.get("changes", entity="product/never-sold", limit=1)
    assert all(layer.get("changes", entity=key, limit=1) == wrong_guess for key in gone)
    assert layer.get("changes", limit=1)["changes"] == layer.get("changes")["changes"][:1]
    found = leaks(told)
    assert not found, "\n".join(map(repr, sorted(found)))
    everything = "".join(text for _, text in told)
    assert all(kept in everything for kept in ("Keep it sharp.", "| Spoke 1 | €1.50 |", "30 days"))
    assert set(offers(layer)) == {"Mallet", "Spoke 1", "Spoke 2", "Spoke 3"}


@pytest.mark.both_databases
def test_showing_it_again_brings_back_its_page_and_its_events(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00"), **stock(2)})
    layer.analyse(site.url)
    site.routes["/p/bell"] = product("Bell", "11.00")
    layer.analyse(site.url)
    before = layer.get("changes")["changes"], layer.get("pages")
    undo(layer, fix(layer, "Bell", hide=True))
    assert (layer.get("changes")["changes"][: len(before[0])], layer.get("pages")) == before


def test_a_hidden_product_stays_hidden_under_a_new_name_and_address(layer, serve):
    site = serve(
        {"/p/a": product("Brass Bell", "49.00", "B-1"), "/p/b": product("Horn", "7.00"), **stock()}
    )
    layer.analyse(site.url)
    for name in ("Brass Bell", "Horn"):
        fix(layer, name, hide=True)
    after = {
        "/p/c": product("Ship's Chime", "49.00", "B-1"),
        "/p/d": product("Hooter", "7.00"),
        **stock(),
    }
    moved = Reply(status=301, headers={"Location": "/p/d"})
    site.routes = after | {"/": page("Larch Cycles", PROSE + links(*after)), "/p/b": moved}
    layer.analyse(site.url)
    assert all(name.startswith("Spoke") for name in offers(layer))
    assert not re.search("Chime|Hooter", layer.client.get("/ai/site/llms-full.txt").text)


def test_a_number_that_is_no_fact_can_be_hidden_but_not_a_mistyped_one(layer, serve):
    story = page(
        "Our story", "<p>The old yard had the fax +44 113 496 0777 until 1999.</p>" + PROSE
    )
    layer.analyse(serve({"/story": story}).url)
    with pytest.raises(NotFound, match="No fact or page"):
        fix(layer, "company", "phones", "+44 113 496 0778", hide=True)
    fix(layer, "company", "phones", "+44 113 496 0777", hide=True)
    assert "the fax [hidden] until 1999" in pages_text(layer)


def test_what_was_hidden_in_format_1_is_hidden_from_the_first_request(tmp_path, monkeypatch):
    home = shutil.copytree(RELEASES / "0.1.0/home", tmp_path / "home")
    hiding = json.dumps({"entity": "product/tourer", "at": "2026-01-01T00:00:00Z"})
    with closing(sqlite3.connect(home / "agentlayer.db")) as database, database:
        copy = "INSERT INTO corrections SELECT org_id, site_id, ?, ? FROM corrections"
        database.execute(copy, [Correction.model_validate_json(hiding).id, hiding])
    for _ in ("upgraded", "opened again"):
        with closing(Installation(home, **SETTINGS)) as layer:
            search = layer.client.post("/ai/site/actions/search_site", json={"query": "T-1 950"})
            told = [search.raise_for_status().text, pages_text(layer)]
            told += [str(layer.get(name)) for name in ("pages", "changes", "entities")]
            assert not re.findall("(?i).{0,40}tourer", str(told)) and "Tandem" in told[1]
    build = draft.build_knowledge

    def without_the_tourer(claims, *others):
        return build([claim for claim in claims if claim.subject.name != "Tourer"], *others)

    monkeypatch.setattr(draft, "build_knowledge", without_the_tourer)
    with closing(Installation(home, **SETTINGS)) as layer:
        rebuild(layer.runtime, layer.runtime.store.sites.find("site"))
        assert "Tourer" not in pages_text(layer)
