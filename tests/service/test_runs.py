import math

import pytest

from agentlayer import AgentLayer
from agentlayer.core.errors import Clash, CrawlFailed
from agentlayer.core.workers import Workers
from agentlayer.service.pipeline.run import rebuild
from support.html import product
from support.origin import Reply


def prices(layer):
    return {p["name"]: p["price"]["amount"] for p in layer.get("products.json")["products"]}


def test_a_recrawl_updates_what_changed_and_keeps_what_failed(layer, serve):
    site = serve({"/bell": product("Bell", "9.00"), "/pump": product("Pump", "20.00")})
    layer.analyse(site.url)
    site.routes |= {"/bell": product("Bell", "11.00"), "/pump": Reply("", 500)}
    layer.analyse(site.url)
    assert prices(layer) == {"Bell": "11.00", "Pump": "20.00"}
    assert [request.status for request in site.requests if request.path == "/"] == [200, 304]


def test_a_failed_run_leaves_the_revision_before(layer, serve):
    site = serve({"/bell": product("Bell", "9.00")})
    layer.analyse(site.url)
    site.routes = {"/robots.txt": Reply("", 404), "*": Reply("", 500)}
    with pytest.raises(CrawlFailed, match="HTTP 500"):
        layer.analyse(site.url)
    assert (layer.get("context.json")["revision"], prices(layer)) == (1, {"Bell": "9.00"})


@pytest.mark.both_databases
def test_a_failed_first_run_leaves_no_site(layer, serve):
    with pytest.raises(CrawlFailed):
        layer.analyse(serve({"/": Reply("")}).url)
    assert layer.runtime.store.sites.all() == []


@pytest.mark.both_databases
def test_a_slug_refuses_another_url(layer, serve):
    layer.analyse(serve({}).url)
    with pytest.raises(Clash, match="belongs to"):
        layer.analyse(serve({}).url)


def test_crawl_settings_are_remembered(layer, serve):
    site = serve({"/bell": product("Bell", "9.00")})
    layer.analyse(site.url, max_pages=1)
    assert layer.analyse(site.url).revision.coverage.pages_read == 1


@pytest.mark.both_databases
def test_a_rebuild_gives_the_same_facts_without_a_request(layer, serve):
    site = serve({"/bell": product("Bell", "9.00")})
    before = layer.analyse(site.url)
    site.requests.clear()
    after = rebuild(layer.runtime, before.site)
    assert (after.revision.number, site.requests) == (2, [])
    assert after.knowledge.entities == before.knowledge.entities


def test_the_python_api(tmp_path, serve):
    with AgentLayer(tmp_path) as layer:
        site = layer.analyse(serve({"/bell": product("Bell", "9.00")}).url, delay_ms=0)
        assert [listed.slug for listed in layer.sites()] == [site.slug]
        assert layer.search(site.slug, "bell").results[0].entity == "product/bell"
        assert "9.00" in layer.ask(site.slug, "What is the price of the bell?").answer


def test_a_slug_in_place_of_the_url_recrawls_that_site(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00", "BE-1")})
    layer.analyse(site.url, slug="larch")
    again = layer.analyse(" Larch ", slug=None)
    assert (again.site.slug, again.revision.number) == ("larch", 2)


def test_other_processes_read_a_site_exactly_as_this_one_does(layer, demo_site, monkeypatch):
    def readings(slug, patience):
        monkeypatch.setattr(Workers.__init__, "__defaults__", (patience,))
        pages = layer.analyse(demo_site.url, slug=slug).pages
        return {page.url: page.reading_digest for page in pages.read}, pages.recurring

    assert readings("elsewhere", patience=0) == readings("here", patience=math.inf)
