"""What a site's owner does not want published is not, and a stranger's page replaces nothing."""

from contextlib import closing, suppress

import pytest

from agentlayer.core.access import LOCAL
from agentlayer.core.corrections import NewCorrection
from agentlayer.core.errors import Clash, CrawlFailed, NotFound
from agentlayer.core.webhooks import NewWebhook
from agentlayer.service.corrections.corrections import correct
from agentlayer.service.operations.management import SiteChange, create_site, site_details
from agentlayer.service.pipeline.analyse import Analysis, analyse
from agentlayer.service.publishing import all_sites
from agentlayer.service.webhooks.subscriptions import create_webhook, delivery_log
from support.crawling import redirect, text
from support.html import PROSE, links, page, product
from support.installation import Installation
from support.keys import bearer, make_key
from support.origin import Reply
from support.shop import alerts, prices, stock


@pytest.fixture
def layer(tmp_path, database):
    with closing(Installation(tmp_path, allow_networks="127.0.0.1/32", **database)) as own:
        yield own


@pytest.fixture
def shop(layer, serve):
    site = serve(stock(4))
    layer.analyse(site.url)
    return site


def crawl(layer, shop):
    with suppress(CrawlFailed):
        layer.analyse(shop.url)


def with_headers(routes, headers):
    return {path: Reply(html, headers=headers) for path, html in routes.items()}


REFUSALS = {
    "robots": lambda routes: routes | {"/robots.txt": text("User-agent: *\nDisallow: /")},
    "noindex on a 304": lambda routes: with_headers(routes, {"X-Robots-Tag": "noindex"}),
    "ai-input": lambda routes: with_headers(routes, {"Content-Signal": "ai-input=no"}),
    "401": lambda _: {"*": Reply("", 401)},
    "login": lambda _: {"*": redirect("/password"), "/password": page("Opening soon")},
}


@pytest.mark.parametrize("refusal", REFUSALS)
@pytest.mark.both_databases
def test_a_site_that_withdraws_consent_is_unpublished_until_it_returns(layer, shop, refusal):
    def statuses(name):
        return {layer.client.get(name, headers=bearer(k)).status_code for k in (None, key)}

    key, routes = make_key(layer), shop.routes
    correct(layer.runtime, LOCAL, "site", NewCorrection(entity="SP-1", field="price", value="7"))
    create_webhook(layer.runtime, LOCAL, NewWebhook(url="http://127.0.0.1:9/"))
    shop.routes = REFUSALS[refusal](routes)
    crawl(layer, shop)
    assert statuses("/ai/site/products.json") == {200}
    crawl(layer, shop)
    for name in ("products.json", "llms-full.txt", "search?q=spoke", "changes", "changes.atom"):
        assert statuses(f"/ai/site/{name}") == {404}
    assert layer.client.get("/.well-known/ai-agent-layer").json()["sites"] == []
    assert all_sites.list_visible_sites(layer.runtime, LOCAL, all_sites.SitesWanted()).sites == ()
    with pytest.raises(NotFound, match="not published"):
        all_sites.call_on(layer.runtime, LOCAL, "site")
    assert "no longer published" in site_details(layer.runtime, LOCAL, "site").last_error
    assert [d.type for d in delivery_log(layer.runtime, LOCAL)] == ["crawl.failed"] * 2
    shop.routes = routes
    crawl(layer, shop)
    assert prices(layer)["Spoke 1"] == "7.00"


def test_outages_do_not_unpublish_a_site(layer, shop):
    for status in (403, 403, 500, 500):
        shop.routes = {"/robots.txt": text(""), "*": Reply("", status)}
        crawl(layer, shop)
    assert len(prices(layer)) == 4


@pytest.mark.parametrize("reply", [Reply("", 401), redirect("/account/login?next=1")])
def test_pages_that_go_behind_a_login_are_removed_by_the_second_run(layer, shop, reply):
    shop.routes |= {f"/p/spoke-{n}": reply for n in (1, 2, 3)}
    layer.analyse(shop.url)
    assert len(prices(layer)) == 4
    assert "now need a login" in layer.analyse(shop.url).revision.warning
    assert list(prices(layer)) == ["Spoke 4"]
    assert "1.50" not in layer.client.get("/ai/site/llms-full.txt").text


def stranger(path):
    offer = f"<p>Interesse an diesem Namen? Rufen Sie +49 30 901820 an. Verwandt: {path}</p>"
    return page("Namen Makler", offer + "<footer>© Namen Makler GmbH</footer>", lang="de")


@pytest.mark.parametrize("where", ["every page", "the home page", "another host"])
def test_a_parked_domain_replaces_no_fact_unless_that_is_accepted(layer, shop, serve, where):
    before = layer.get("company.json")
    shop.routes = {
        "every page": {"*": stranger},
        "the home page": {"/": stranger},
        "another host": {"*": redirect(serve({"/": stranger}).url)},
    }[where] | {"/robots.txt": text("")}
    for _ in range(2):
        with pytest.raises(CrawlFailed, match="parked or suspended"):
            layer.analyse(shop.url)
    assert (layer.get("company.json"), len(prices(layer)), alerts(layer)) == (before, 4, [])
    assert analyse(layer.runtime, Analysis(url="site", accept_removals=True)).revision.number == 2


def test_a_site_with_a_new_name_on_every_page_is_followed(layer, shop):
    shop.routes = {"/": page("Elm Wheels", PROSE + links("/bell")), "/bell": product("Bell", "9")}
    layer.analyse(shop.url)
    assert "Bell" in prices(layer)


def test_a_private_sites_address_makes_no_public_copy(layer, serve):
    site = serve({"/shop/": page("Shop")})
    layer.analyse(site.url, slug="staging", visibility="private")
    for spelling in (site.url, f" {site.url.upper()}/index.html?utm_source=x"):
        assert layer.analyse(spelling, slug=None).site.slug == "staging"
    with pytest.raises(Clash, match="'staging'"):
        create_site(layer.runtime, LOCAL, SiteChange(url=site.url))
    assert layer.analyse(f"{site.url}/shop/", slug=None).site.visibility == "private"
    assert layer.analyse(site.url, slug="copy").site.visibility == "public"


@pytest.mark.both_databases
def test_a_site_read_with_credentials_is_private_unless_someone_says_otherwise(
    tmp_path, serve, database
):
    site = serve({})
    login = site.url.replace("://", "://ann:hunter2@")
    with closing(Installation(tmp_path, site_credentials=login, **database)) as layer:
        assert layer.analyse(serve({}).url, slug="other").site.visibility == "public"
        assert layer.analyse(site.url).site.visibility == "private"
        layer.analyse(site.url, visibility="public")
        assert layer.analyse(site.url).site.visibility == "public"
