import pytest

from agentlayer.service.actions import facts, pages
from support.business import TIERS, act, business
from support.command import command
from support.html import page
from support.installation import Installation
from support.keys import bearer, make_key
from support.origin import Origin

GUIDE = "<h2>Brakes</h2><p>Pads wear out.</p><h3>Discs</h3><p>Keep oil off them.</p>"
GUIDE += "<h2>Gears</h2>" + "".join(f"<p>Sprocket {n} needs a clean chain.</p>" for n in range(40))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    routes = business() | {"/guide": page("Care guide", GUIDE)}
    routes["/"] = routes["/"].replace("</main>", '<a href="/guide">Guide</a></main>')
    origin, layer = Origin(routes), Installation(tmp_path_factory.mktemp("shop"))
    layer.url = layer.analyse(origin.url).revision.url
    yield layer
    origin.close()
    layer.close()


def test_each_action_is_listed_with_its_tier_and_evidence(shop):
    listed = {action["name"]: action for action in shop.get("actions.json")["actions"]}
    assert {name: action["tier"] for name, action in listed.items()} == TIERS
    assert listed["create_order"]["evidence"][0]["url"] == f"{shop.url}cart"
    for action in listed.values():
        schema = action["inputSchema"]
        assert action["evidence"] and schema["type"] == "object"
        assert "$ref" not in str(schema) and "anyOf" not in schema


def test_an_action_without_evidence_is_not_there(layer, serve):
    layer.analyse(serve({}).url)
    offered = {action["name"] for action in layer.get("actions.json")["actions"]}
    assert {"search_site", "read_page"} <= offered
    assert not offered & {"get_products", "list_services", "get_policy", "search_products"}
    assert {TIERS[name] for name in offered} == {"public"}
    assert act(layer, "create_order", key=make_key(layer)).status_code == 404


def test_openapi_shares_its_schemas(shop):
    spec = shop.get("openapi.json")
    assert set(spec["paths"]) == {f"/actions/{name}" for name in TIERS}
    assert "Money" in spec["components"]["schemas"] and "$defs" not in str(spec)
    assert spec["paths"]["/actions/create_order"]["post"]["security"] == [{"key": []}]


@pytest.mark.parametrize("form", ["{url}guide", " /Guide/ ", "guide#top", "{bare}guide"])
def test_a_page_is_found_as_people_name_it(shop, form):
    url = form.format(url=shop.url, bare=shop.url.removeprefix("http://"))
    assert act(shop, "read_page", {"url": url}).json()["title"] == "Care guide"


def test_a_section_comes_with_its_subsections(shop):
    text = act(shop, "read_page", {"url": "/guide", "section": "BRAKES"}).json()["markdown"]
    assert "Pads wear" in text and "Keep oil" in text and "Sprocket" not in text
    missing = act(shop, "read_page", {"url": "/guide", "section": "Saddles"})
    assert missing.status_code == 404 and "Gears" in missing.json()["detail"]


def test_only_stored_pages_are_read(shop):
    assert act(shop, "read_page", {"url": "https://other.example/guide"}).status_code == 404


def test_a_long_page_comes_in_parts_that_lose_nothing(shop, monkeypatch):
    whole = act(shop, "read_page", {"url": "/guide"}).json()["markdown"]
    monkeypatch.setattr(pages, "MAX_CHARACTERS", 300)
    parts, offset = [], 0
    while offset is not None:
        reply = act(shop, "read_page", {"url": "/guide", "offset": offset}).json()
        parts.append(reply["markdown"])
        offset = reply.get("nextOffset")
    assert "".join(parts) == whole and max(map(len, parts)) <= 300


def test_products_are_compared_and_availability_is_dated(shop):
    reply = act(shop, "get_products", {"keys": ["Product/Tourer", "t 2", "unicycle"]}).json()
    assert [product["name"] for product in reply["products"]] == ["Tourer", "Tandem"]
    assert reply["notFound"] == ["unicycle"]
    assert reply["differences"]["availability"] == {
        "product/tourer": "InStock",
        "product/tandem": "OutOfStock",
    }
    assert "last crawl" in reply["note"] and reply["asOf"] == shop.get("context.json")["asOf"]


def test_a_list_too_long_for_a_reply_goes_on_from_an_offset(shop, monkeypatch):
    monkeypatch.setattr(facts, "MAX_REPLY_CHARACTERS", 10)
    keys = {"keys": ["tourer", "tandem"]}
    first = act(shop, "get_products", keys).json()
    rest = act(shop, "get_products", keys | {"offset": first["nextOffset"]}).json()
    assert [p["name"] for p in first["products"] + rest["products"]] == ["Tourer", "Tandem"]
    assert "nextOffset" not in rest


def test_actions_give_what_the_files_give(shop):
    assert act(shop, "get_company").json().items() > shop.get("company.json").items()
    assert act(shop, "list_services").json()["services"] == shop.get("services.json")["services"]


@pytest.mark.parametrize("kind", [" Return ", "refunds", "money back", "Returns policy", "", None])
def test_a_policy_is_found_by_any_word_for_it(shop, kind):
    policies = act(shop, "get_policy", {"kind": kind}).json()["policies"]
    assert policies == shop.get("policies.json")["policies"] != []


def test_wrong_arguments_are_told_the_right_ones(shop):
    detail = act(shop, "read_page", {"link": "/guide"}).json()["detail"]
    assert detail == "url: is required; link: is not known. `read_page` takes url, section, offset."


def test_a_policy_that_the_site_lacks_is_silence(shop):
    reply = act(shop, "get_policy", {"kind": "warranty"}).json()
    assert (reply["policies"], reply["reason"], reply["kinds"]) == ([], "not_stated", ["returns"])


@pytest.mark.both_databases
def test_an_owners_rule_holds_at_every_door_and_survives_a_recrawl(layer, serve):
    url = serve({}).url
    layer.analyse(url)
    layer.get("actions.json")
    owner = bearer(make_key(layer, "write"))
    for name, rule in [("search_site", {"tier": "restricted"}), ("read_page", {"enabled": False})]:
        layer.client.patch(f"/api/v1/sites/site/actions/{name}", json=rule, headers=owner)
    for _ in range(2):
        tiers = {action["name"]: action["tier"] for action in layer.get("actions.json")["actions"]}
        assert tiers["search_site"] == "restricted" and "read_page" not in tiers
        assert layer.client.get("/ai/site/search?q=larch").status_code == 401
        assert layer.client.get("/ai/site/search?q=larch", headers=owner).status_code == 200
        assert act(layer, "read_page", **owner).status_code == 404
        layer.analyse(url)
    assert (
        "no action 'read_page'" in command(layer, "call", "site", "read_page", '{"url":"/"}').stderr
    )


def test_a_write_cannot_be_opened_to_everyone(shop):
    path, owner = "/api/v1/sites/site/actions/create_order", bearer(make_key(shop, "write"))
    assert shop.client.patch(path, json={"tier": "public"}, headers=owner).status_code == 422
    assert shop.client.get(path, headers=owner).json()["tier"] == "restricted"
