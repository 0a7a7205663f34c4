"""The dashboard's guards, without a browser."""

import re
from contextlib import closing
from html import escape

import pytest
from fastapi.testclient import TestClient

from agentlayer.api.dashboard.fact_forms import requests_of, rows_of
from agentlayer.api.dashboard.visit import COOKIE
from agentlayer.core.access import LOCAL
from agentlayer.service.access.revocation import revoke_key
from agentlayer.service.common.sites import open_site
from agentlayer.service.corrections.batch import Batch
from support.html import PROSE, json_ld, links, page
from support.installation import BASE_URL, Installation
from support.keys import caller_with, make_key, make_tenant
from support.origin import Origin

TABS = [
    "",
    "/knowledge",
    "/review",
    "/corrections",
    "/add/location",
    "/pages",
    "/changes",
    "/playground",
    "/actions",
]
TABS += ["/submissions", "/traffic", "/connect", "/alerts", "/settings"]
HOSTILE = "Tourer <img src=x onerror=alert(1)>"


def signed_in(layer, key):
    client = TestClient(layer.client.app, base_url=BASE_URL)
    assert client.post("/sign-in", data={"key": f" {key}\n"}).url.path == "/"
    return client


def send(client, path, **fields):
    token = re.search(r'name="_token" value="([^"]+)"', client.get("/").text)[1]
    return client.post(path, data={"_token": token} | fields)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A private site with hostile text. Tests share it, so none changes it."""
    name = escape(HOSTILE)
    offer = {"@type": "Offer", "price": "900", "priceCurrency": "EUR"}
    markup = json_ld({"@type": "Product", "name": "Tourer", "offers": offer})
    faq = f"<details><summary>Is the {name} steel?</summary><p>The {name} is.</p></details>"
    routes = {"/products/tourer": page(name, "<p>€900</p>", markup), "/faq": page("FAQ", faq)}
    origin = Origin({"/": page("Larch Cycles", PROSE + links(*routes))} | routes)
    with closing(origin), closing(Installation(tmp_path_factory.mktemp("shop"))) as layer:
        layer.analyse(origin.url, visibility="private")
        yield layer


def test_a_stranger_is_sent_to_sign_in_and_back_but_never_off_the_site(shop):
    for path in ["/", "/keys", "/audit", *(f"/sites/site{tab}" for tab in TABS)]:
        assert shop.client.get(path).url.path == "/sign-in"
    key, client = make_key(shop, "read"), TestClient(shop.client.app, base_url=BASE_URL)
    for wanted, reached in [("/sites/site/pages", "/sites/site/pages"), ("//other.example", "/")]:
        sent = {"key": key, "next": wanted}
        reply = client.post("/sign-in", data=sent, follow_redirects=False)
        assert reply.headers["location"] == reached
        assert "HttpOnly" in reply.headers["set-cookie"]
        assert key not in reply.headers["set-cookie"]
    assert client.get("/api/v1/sites/site/score").status_code == 401


def test_a_key_that_cannot_sign_in_is_told_why(layer):
    assert "not known" in layer.client.post("/sign-in", data={"key": "al_nö"}).text
    assert "scope" in layer.client.post("/sign-in", data={"key": make_key(layer)}).text


@pytest.mark.both_databases
def test_a_session_ends_with_its_key_or_on_signing_out_and_cannot_be_altered(layer):
    def admits(session):
        reply = layer.client.get("/", headers={"Cookie": f"{COOKIE}={session}"})
        return reply.url.path == "/"

    key = make_key(layer, "read")
    leaving, staying = signed_in(layer, key), signed_in(layer, key)
    left, kept = leaving.cookies[COOKIE], staying.cookies[COOKIE]
    send(leaving, "/sign-out")
    assert admits(kept) and not admits(left)
    assert not admits(kept.replace(".", ".9", 1))
    revoke_key(layer.runtime, LOCAL, caller_with(layer, key).key.id)
    assert not admits(kept)


def test_forms_from_elsewhere_are_refused(shop):
    key = make_key(shop, "admin")
    client = signed_in(shop, key)
    assert client.post("/sites/site/delete", data={"slug": "site"}).status_code == 403
    for header in ({"Origin": "http://other.example"}, {"Sec-Fetch-Site": "same-site"}):
        assert client.post("/sign-in", data={"key": key}, headers=header).status_code == 403
    assert shop.runtime.store.sites.find("site")


def test_scopes_and_tenants_hold(shop):
    reader, tenant = signed_in(shop, make_key(shop, "read")), make_tenant(shop, "acme")
    assert {reader.get(f"/sites/site{tab}").status_code for tab in TABS} == {200}
    assert reader.get("/keys").status_code == 403
    assert send(reader, "/sites/site/delete", slug="site").status_code == 403
    assert send(reader, "/sites/site/actions", **{"search_site.enabled": ""}).status_code == 403
    confined = signed_in(shop, make_key(shop, "admin", site="site"))
    for path in ("/sites/site/settings", "/keys", "/audit"):
        assert confined.get(path).status_code == 200
    assert send(confined, "/sites", url="http://127.0.0.1:9/").status_code == 403
    outsider = signed_in(shop, tenant)
    assert {outsider.get(f"/sites/site{tab}").status_code for tab in TABS} == {404}
    assert "No sites yet" in outsider.get("/").text


def test_crawled_text_stays_text_on_every_page_that_links_reach(shop):
    client = signed_in(shop, make_key(shop, "admin"))
    seen, waiting, shown = set(), {"/"}, 0
    while waiting:
        seen.add(path := waiting.pop())
        reply = client.get(path)
        assert reply.status_code == 200, path
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        assert "<img src=x" not in reply.text, path
        shown += "&lt;img src=x" in reply.text
        targets = re.findall(r'<a [^>]*href="([/?][^"]*)"', reply.text)
        waiting |= {reply.url.path + to if to[0] == "?" else to for to in targets} - seen
    assert shown >= 4


def test_a_refused_form_names_the_cause_and_keeps_what_was_typed(shop):
    client = signed_in(shop, make_key(shop, "admin"))
    form = {"_form": "settings", "_label.maxPages": "Most pages to read"}
    reply = send(client, "/sites/site/settings", name="Larch & Co", maxPages="0", **form)
    assert reply.status_code == 422
    assert "Most pages to read: " in re.search(r'role="alert">(.*)', reply.text)[1]
    assert 'value="Larch &amp; Co"' in reply.text
    assert "not a web address" in send(client, "/sites", url="not a site").text
    for odd in ("pages?from=²", "pages?from=999999", "traffic?days=-1", "playground?action=x"):
        assert client.get(f"/sites/site/{odd}").status_code == 200, odd


def test_each_correction_form_begins_with_a_value_that_reads_back(demo):
    site = open_site(demo.runtime, LOCAL, "site")
    batch = Batch(demo.runtime, site)  # it publishes nothing
    for entity in site.knowledge.entities:
        for row in rows_of(entity)[0]:
            typed = {control.name: control.value for control in row.controls}
            for request in requests_of(entity, row, typed).values():
                batch.correct(request)
        facts = batch.current.by_key[entity.key].facts
        assert {fact.value for fact in facts} == {fact.value for fact in entity.facts}


@pytest.mark.parametrize("fields", [{}, {"keep": "1"}])
@pytest.mark.both_databases
def test_revoking_names_the_keys_that_end_too_unless_they_are_kept(layer, fields):
    maker = make_key(layer, "admin")
    made = send(signed_in(layer, maker), "/keys", name="Viewer", tier="", scope="read").text
    assert caller_with(layer, re.search(r"al_[0-9a-f]{48}", made)[0]).tier == "public"
    path = f"/keys/{caller_with(layer, maker).key.id}/revoke"
    shown = send(signed_in(layer, make_key(layer, "admin")), path, **fields).text
    assert "The key is revoked." in shown
    assert ("Also revoked the key" in shown) == (not fields)
