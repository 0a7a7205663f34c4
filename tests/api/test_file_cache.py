import pytest

from agentlayer.core.actions import ActionRule
from agentlayer.core.site import Visibility
from agentlayer.service.publishing.editions import Editions
from support.html import page
from support.installation import Installation
from support.keys import bearer, make_key

PATH = "/ai/site/llms.txt"


def test_a_kept_file_is_the_same_reply(demo):
    for headers in ({}, {"Accept": "text/markdown"}, {"Accept-Encoding": "identity"}):
        fresh = demo.client.get("/ai/site/context.json?offset=0", headers=headers)
        for _ in range(2):
            kept = demo.client.get("/ai/site/context.json", headers=headers)
            assert (kept.content, kept.headers) == (fresh.content, fresh.headers)


@pytest.mark.both_databases
def test_another_process_is_seen_at_once(layer, serve, database):
    origin, other = serve({}), Installation(layer.home, **database)
    other.analyse(origin.url)
    assert all("Larch" in layer.client.get(PATH).text for _ in range(2))
    origin.routes["/"] = page("Birch Boats")
    site = other.analyse(origin.url).site
    assert all("Birch" in layer.client.get(PATH).text for _ in range(2))
    other.runtime.store.sites.save_settings(site.replace(visibility=Visibility.PRIVATE))
    key = bearer(make_key(layer))
    for _ in range(2):
        assert layer.client.get(PATH, headers=key).headers["cache-control"] == "private, no-cache"
        assert layer.client.get(PATH).status_code == 404
    other.runtime.store.sites.remove(site)
    assert layer.client.get(PATH, headers=key).status_code == 404
    other.close()


@pytest.mark.both_databases
def test_only_a_sites_own_settings_and_rules_end_its_edition(layer, serve):
    site, editions = layer.analyse(serve({}).url).site, Editions(layer.runtime)
    first = editions.current("site")
    make_key(layer)
    assert editions.current("site") is first
    layer.runtime.store.action_rules.set(
        site, "read_page", ActionRule(tier="public", enabled=False)
    )
    assert editions.current("site").mark != first.mark


def test_metrics_go_by_route_and_name_no_site(layer):
    layer.client.get("/ai/hidden-slug/context.json")
    text = layer.client.get("/metrics").text
    assert '_count{route="/ai/{site}/context.json",status="404"} 1.0' in text
    assert "hidden-slug" not in text
