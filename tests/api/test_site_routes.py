import pytest

from agentlayer.service.jobs.sweep import sweep
from agentlayer.service.jobs.worker import Worker
from support.html import product
from support.installation import Installation
from support.keys import bearer, make_key, make_tenant
from support.shop import eventually, prices, stock

QUICK = {"delayMs": 0, "render": "never"}


@pytest.fixture
def layer(tmp_path, database):
    installation = Installation(tmp_path, allow_networks="127.0.0.1/32", **database)
    yield installation
    installation.close()


def api(layer, key):
    def send(method, path, body=None, status=None):
        reply = layer.client.request(method, f"/api/v1/{path}", json=body, headers=bearer(key))
        assert reply.status_code == status if status else reply.is_success, reply.text
        return reply.json() if reply.content else None

    return send


@pytest.fixture
def send(layer):
    return api(layer, make_key(layer, "write"))


@pytest.mark.both_databases
def test_a_new_site_is_answered_at_once_and_read_by_the_worker(layer, serve, send):
    shop = serve(stock(2))
    site = send("POST", "sites", {"url": shop.url, "slug": "Site", "config": QUICK}, 201)
    assert (site["status"], site["config"]["recrawlIntervalMs"]) == ("queued", 21_600_000)
    assert (shop.requests, send("GET", "sites/site/pages")) == ([], {"pages": []})
    with Worker(layer.runtime):
        eventually(lambda: send("GET", "sites/site/pipeline")["status"] == "ready")
    (listed,) = send("GET", "sites")["sites"]
    assert listed["score"] > 0 and listed["nextRunAt"] > listed["lastRunAt"]
    assert len(send("GET", "sites/site/pages")["pages"]) == 3
    shop.requests.clear()
    assert send("POST", "sites/site/pipeline", {"rebuildOnly": True}, 202)["status"] == "queued"
    assert (sweep(layer.runtime).sites[0].revision, shop.requests) == (2, [])
    send("DELETE", "sites/site", status=204)
    send("GET", "sites/site", status=404)


@pytest.mark.both_databases
def test_a_patch_changes_only_what_it_names(layer, serve, send):
    layer.analyse(serve({}).url, max_pages=7, max_depth=2)
    hooks = {"default": "hooks.example/a", "request_quote": "hooks.example/b"}
    send("PATCH", "sites/site", {"name": "Larch", "config": {"webhooks": hooks}})
    config = {"maxDepth": None, "webhooks": {"default": None}}
    site = send("PATCH", "sites/site", {"slug": "larch", "visibility": "Private", "config": config})
    assert (site["slug"], site["name"], site["visibility"]) == ("larch", "Larch", "private")
    assert (site["config"]["maxPages"], site["config"]["maxDepth"]) == (7, 6)
    assert site["config"]["webhooks"] == {"request_quote": "https://hooks.example/b"}
    assert site["webhookSecret"].startswith("whsec_")
    assert "webhookSecret" not in api(layer, make_key(layer, "read"))("GET", "sites/larch")


@pytest.mark.both_databases
def test_a_url_from_the_api_is_never_trusted_and_starts_afresh(layer, serve, send):
    layer.analyse(serve(stock(3)).url)
    send("PATCH", "sites/site", {"url": serve({"/p/bell": product("Bell", "9.00")}).url})
    assert not layer.runtime.store.sites.find("site").trusted
    sweep(layer.runtime)
    assert (prices(layer), layer.get("changes")["changes"]) == ({"Bell": "9.00"}, [])


@pytest.mark.both_databases
def test_bad_requests_name_their_fault(layer, serve, send):
    known, url = serve({}).url, serve({}).url
    send("POST", "sites", {"url": known, "slug": "site"})
    for body, status, cause in [
        ({}, 422, "url"),
        ({"url": "ftp://larch.example"}, 422, "not a web address"),
        ({"url": "http://10.0.0.1/"}, 422, "ALLOW_NETWORKS"),
        ({"url": url, "config": {"maxPage": 3}}, 422, "maxPage"),
        ({"url": url, "config": {"respectRobots": False}}, 403, "operator"),
        ({"url": known}, 409, "For a second copy"),
        ({"url": url, "slug": "site"}, 409, "taken"),
    ]:
        assert cause in send("POST", "sites", body, status)["detail"]
    send("POST", "sites/site/pipeline", {"rebuildOnly": True}, 409)
    api(layer, make_key(layer, "write", site="site"))("POST", "sites", {"url": url}, 403)
    api(layer, make_key(layer, "read"))("POST", "sites/site/pipeline", status=403)


@pytest.mark.both_databases
def test_corrections_and_webhooks_reach_only_their_own_organisation(layer, serve, send):
    layer.analyse(serve(stock(2)).url)
    stranger = api(layer, make_tenant(layer, "acme"))
    hook = send("POST", "webhooks", {"url": serve({}).url, "minSeverity": "critical"}, 201)
    fix = {"entity": "product/spoke-1", "field": "price", "value": "2.00"}
    made = send("POST", "sites/site/corrections", fix, 201)
    (price,) = (f for f in layer.get("entities/product/spoke-1")["facts"] if f["field"] == "price")
    assert (price["evidence"], price["siteValue"]["amount"]) == ([{"method": "owner"}], "1.50")
    assert send("GET", "sites/site/corrections") == {"corrections": [made]}
    assert send("GET", "webhooks")["webhooks"] == [{k: v for k, v in hook.items() if k != "secret"}]
    for path, name in (("changes", "changes"), ("webhooks/deliveries", "deliveries")):
        assert (len(send("GET", path)[name]), stranger("GET", path)[name]) == (1, [])
    for path in (f"webhooks/{hook['id']}", f"sites/site/corrections/{made['id']}"):
        stranger("DELETE", path, status=404)
        send("DELETE", path, status=204)
    stranger("POST", "webhooks", {"url": hook["url"], "site": "site"}, 404)
    assert prices(layer)["Spoke 1"] == "1.50"
