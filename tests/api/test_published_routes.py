import re

import pytest

from agentlayer.service.publishing.files import FILE_NAMES


@pytest.mark.parametrize("name", [*FILE_NAMES, "pages", "entities", "graph", "search?q=pump"])
def test_strong_etags(demo, name):
    first = demo.client.get(f"/ai/site/{name}")
    again = demo.client.get(f"/ai/site/{name}", headers={"If-None-Match": first.headers["etag"]})
    assert (first.status_code, again.status_code) == (200, 304)
    assert first.headers["etag"].startswith('"')


@pytest.mark.parametrize("name", ["context.json", "llms-full.txt"])
def test_gzip_has_its_own_etag(demo, name):
    zipped, plain = (
        demo.client.get(f"/ai/site/{name}", headers={"Accept-Encoding": encoding})
        for encoding in ("gzip", "gzip;q=0")
    )
    assert (zipped.headers["content-encoding"], zipped.text) == ("gzip", plain.text)
    assert "content-encoding" not in plain.headers
    assert zipped.headers["etag"] != plain.headers["etag"]


def test_markdown_when_it_is_asked_for(demo):
    reply = demo.client.get("/ai/site/company.json", headers={"Accept": "text/markdown, */*"})
    assert reply.headers["content-type"].startswith("text/markdown")
    assert "- name: Fernwell Pumps" in reply.text
    rather_not = {"Accept": "text/markdown;q=0.1, */*"}
    assert demo.client.get("/ai/site/company.json", headers=rather_not).json()["name"]


def test_cors_is_open_on_published_files_only(demo):
    headers = {"Origin": "https://agent.example"}
    allowed = [
        demo.client.get(path, headers=headers).headers.get("access-control-allow-origin")
        for path in ("/ai/site/context.json", "/healthz")
    ]
    assert allowed == ["*", None]


def test_every_link_in_llms_txt_resolves(demo):
    text = demo.client.get("/ai/site/llms.txt").text
    targets = re.findall(r"^- \[.*?\]\((.*?)\)", text, re.MULTILINE)
    assert text.startswith("# Fernwell Pumps\n\n> ") and len(targets) > 22
    assert {demo.client.head(target).status_code for target in targets} == {200}


def test_a_disputed_fact_gives_the_other_claim_as_its_conflict_does(demo):
    (conflict,) = demo.get("conflicts")["conflicts"]
    facts = demo.get(f"entities/{conflict['entity']}")["facts"]
    (disputed,) = (fact for fact in facts if "disputedBy" in fact)
    assert disputed["disputedBy"] == conflict["claims"][1:]


def test_another_host_is_refused(demo):
    assert demo.client.get("/healthz", headers={"Host": "rebound.example"}).status_code == 421


def test_a_private_site_is_not_there(layer, serve):
    layer.analyse(serve({}).url, visibility="private")
    assert layer.client.get("/ai/site/context.json").status_code == 404
    assert layer.client.get("/.well-known/ai-agent-layer").json() == {"sites": []}
