import pytest

from agentlayer.core.errors import CrawlFailed
from support.html import PROSE, links, page, sitemap
from support.installation import paths_read, reasons
from support.origin import Reply


def test_the_budget_is_exact_and_goes_to_the_useful_pages(layer, serve):
    posts = [f"/blog/post-{n}" for n in range(200)]
    useful = ["/pricing", "/contact", "/about", "/returns", "/parts/bell"]
    site = serve({"/": page("Home", PROSE + links(*posts, *useful)), "*": page})
    site.routes["/robots.txt"] = site.routes["/sitemap.xml"] = Reply("", 404)
    snapshot = layer.analyse(site.url, max_pages=10)
    assert set(useful) <= paths_read(snapshot)
    assert sum(path in (*posts, *useful, "/") for path in site.paths) == 10
    assert snapshot.revision.coverage.to_json() == {"pagesRead": 10, "pagesKnown": 206}


def test_depth(layer, serve):
    chain = {"/": page("Home", links("/a")), "/a": page("A", links("/b")), "/b": page("B")}
    snapshot = layer.analyse(serve(chain).url, max_depth=1)
    assert (paths_read(snapshot), reasons(snapshot)) == ({"/", "/a"}, {"/b": "too deep"})


def test_a_sitemap_names_pages_and_their_type(layer, serve):
    site = serve({"/": page("Home"), "/kello": page("Kello")})
    site.routes["/sitemap.xml"] = sitemap([f"{site.url}/product-sitemap.xml"], "sitemapindex")
    site.routes["/product-sitemap.xml"] = sitemap([f"{site.url}/kello"])
    assert [p.type for p in layer.analyse(site.url).pages.read] == ["home", "product"]


def test_robots_rules_hold_for_links_and_redirects(layer, serve):
    site = serve(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /staff", type="text/plain"),
            "/staff": page("Staff"),
            "/old": Reply(status=301, headers={"Location": "/staff/rota"}),
        }
    )
    assert reasons(layer.analyse(site.url))["/staff"] == "disallowed by robots.txt"
    assert not [path for path in site.paths if path.startswith("/staff")]


def test_a_failing_robots_txt_forbids_the_crawl(layer, serve):
    site = serve({"/robots.txt": Reply("", 503)})
    with pytest.raises(CrawlFailed, match=r"robots\.txt"):
        layer.analyse(site.url)
    assert set(site.paths) == {"/robots.txt"}


def test_broken_pages_cost_only_themselves(layer, serve):
    routes = {
        "/error": Reply("", 500),
        "/blank": Reply(""),
        "/picture": Reply(b"\x89PNG", type="image/png"),
        "/deep": "<div>" * 5000,
        "/fine": page("Fine"),
    }
    snapshot = layer.analyse(serve(routes).url)
    assert paths_read(snapshot) == {"/", "/fine"}
    assert reasons(snapshot).keys() == routes.keys() - {"/fine"}


def test_only_the_typed_origin_may_be_private(layer, serve):
    other = serve({})
    site = serve({"/": Reply(status=302, headers={"Location": other.url})})
    with pytest.raises(CrawlFailed, match="private address"):
        layer.analyse(site.url)
    assert other.requests == []
