import gzip
from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.site import CrawlConfig
from agentlayer.core.urls import normal_url
from agentlayer.crawler.discovery.sitemaps import parse_sitemap
from agentlayer.crawler.guard import Guard
from agentlayer.crawler.selection.scope import CrawlScope
from agentlayer.extract.reading.links import resolve
from agentlayer.extract.reading.parse import parse
from support.crawling import crawled, redirect, text
from support.html import PROSE, links, page, sitemap
from support.origin import Reply


def unlinked(serve, *paths):
    site = serve({})
    site.routes |= {path: page(path) for path in paths}
    return site


def test_sitemaps_are_known_by_their_content(serve):
    site = unlinked(serve, "/a", "/b", "/c", "/d")
    site.routes |= {
        "/robots.txt": text("Sitemap: /index.ashx?v=1\nsitemap: list\nSitemap: /lost.xml"),
        "/index.ashx?v=1": sitemap(["/packed", "/index.ashx?v=1", "/padded"], "sitemapindex"),
        "/packed": Reply(gzip.compress(sitemap(["/a"]).encode()), type="image/png"),
        "/padded": "\ufeff\n <?xml version='1.0'?>" + sitemap(["\n<![CDATA[b]]> "]),
        "/list": text(f"\ufeff{site.url}/c\r\n\r\n{site.url}/d\r\n"),
    }
    result = crawled(site)
    assert result.read == {"/", "/a", "/b", "/c", "/d"}
    survey = result.report.survey
    assert (len(survey.sitemaps), survey.broken_sitemaps) == (4, (f"{site.url}/lost.xml",))


@pytest.mark.parametrize(
    "body",
    [
        sitemap(["/a?b&c"]).encode(),
        sitemap(["/a?b&amp;c"]).encode("utf-16"),
        sitemap(["<![CDATA[/a?b&c]]>"]).encode(),
        b"<b>Warning</b>: no cache<?xml version='1.0'?>" + sitemap(["/a?b&c"]).encode(),
        b"<s:urlset xmlns:s='x'><s:url><s:loc>/a?b&#38;c</s:loc></s:url></s:urlset>",
        b"<rss><item><title>&eacute;</title><link>/a?b&amp;c</link></item></rss>",
        b"<feed xmlns='x'><link rel='self' href='/f'/><entry><link href='/a?b&c'/></entry></feed>",
        b"# Pages\r/a?b&c \r",
    ],
)
def test_sitemaps_as_sites_really_write_them(body):
    assert parse_sitemap(body, limit=9).locations == ["/a?b&c"]


@pytest.mark.parametrize(
    ("path", "is_page"),
    [
        ("/products/feed", True),
        ("/blog/feed/", False),
        ("/services/node.js", True),
        ("/assets/app.js", False),
        ("/products/bell.JPG?w=9", False),
    ],
)
def test_pages_whose_names_look_like_files(path, is_page):
    home = "https://larch.example"
    assert CrawlScope(home, "", CrawlConfig()).is_page(home + path) == is_page


def test_a_sitemap_is_looked_for_when_the_named_one_is_lost(serve):
    site = unlinked(serve, "/a")
    site.routes |= {"/robots.txt": text("Sitemap: /lost"), "/sitemap_index.xml": sitemap(["/a"])}
    assert "/a" in crawled(site).read


def test_sitemaps_that_nest_without_end_are_cut_off(serve):
    site = serve({"/robots.txt": text("Sitemap: /m")})
    site.routes["*"] = lambda path: sitemap([f"{path}m"], "sitemapindex")
    crawled(site)
    assert "/mmmm" in site.paths and "/mmmmm" not in site.paths


def test_llms_txt_names_pages_and_its_links_are_checked(serve):
    site = unlinked(serve, "/a", "/guide")
    site.routes["/llms.txt"] = text("# Larch\n- [A](/a): one\n- [B](/b)\n- [Guide](/guide.md)")
    result = crawled(site)
    assert result.read == {"/", "/a", "/guide"}
    own = result.report.survey.llms_txt
    assert (own.links, own.working_links, own.broken_links) == (3, 1, (f"{site.url}/b",))
    assert result.report.survey.offers_markdown


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        (" c\n/d ", "https://larch.example/a/c/d"),
        ("../../../x/", "https://larch.example/x/"),
        ("\\x\\y?p=a\\b", "https://larch.example/x/y?p=a\\b"),
        ("//Larch.example:443/x/./y/../z#top", "https://larch.example/x/z"),
        ("?page=2", "https://larch.example/a/b?page=2"),
        ("#top", "https://larch.example/a/b?q=1"),
        ("/über uns", "https://larch.example/%C3%BCber%20uns"),
        ("/%c3%bcber/%7Eann", "https://larch.example/%C3%BCber/~ann"),
        ("javascript:void(0)", ""),
        ("http://[broken", ""),
    ],
)
def test_links_resolve_as_in_a_browser(href, expected):
    assert resolve("https://larch.example/a/b?q=1", href) == expected


@given(st.text(st.sampled_from("/\\.%2eé ?#:@[a"), max_size=12))
def test_a_resolved_link_has_its_one_spelling(href):
    url = resolve("https://larch.example/a/b", href)
    assert (normal_url(url) or "") == url


def test_frames_and_meta_refreshes_lead_on(serve):
    refresh = '<meta http-equiv="Refresh" content="0; URL=\'{}\'">'
    site = unlinked(serve, "/new")
    site.routes |= {
        "/": page("Moving", "", refresh.format("start")),
        "/start": '<frameset><frame src="/menu"></frameset>',
        "/menu": page("Menu", links("/old", "/stay")),
        "/old": page("Moved", "", refresh.format("/new")),
        "/stay": page("Stay", PROSE, f"<noscript>{refresh.format('/plain')}</noscript>"),
    }
    result = crawled(site)
    assert result.read == {"/menu", "/new", "/stay"}
    assert (result.report.home_url, result.outcome("/old")) == (f"{site.url}/start", "MOVED")


def test_a_redirect_of_the_start_moves_the_site_and_an_inner_one_does_not(serve):
    third = serve({})
    new = serve({"/a": page("A"), "/partner": redirect(third.url)})
    old = serve({"/": redirect(new.url)})
    result = crawled(old, plan={"guard": Guard((ip_network("127.0.0.1/32"),))})
    assert result.read == {f"{new.url}/", f"{new.url}/a"}
    assert result.reasons[f"{new.url}/partner"] == "redirects off the site"
    assert (new.paths[0], third.paths) == ("/robots.txt", [])


@pytest.mark.parametrize(
    ("typed", "landed", "folder"),
    [
        ("/", "/en/", ""),
        ("/docs", "/docs/", "/docs"),
        ("/docs/index.html", "/docs/index.html", "/docs"),
        ("/docs", "/docs/latest/intro", "/docs"),
        ("/docs", "/en/docs", "/en/docs"),
        ("/docs", "/manual/welcome", "/manual"),
        ("/docs", "/", ""),
    ],
)
def test_only_a_typed_path_narrows_the_site(typed, landed, folder):
    scope = CrawlScope.of(
        f"http://a.example{typed}", f"https://www.a.example{landed}", CrawlConfig()
    )
    assert (scope.origin, scope.folder) == ("https://www.a.example", folder)


def test_links_with_or_without_www_and_https_are_the_sites_own():
    scope = CrawlScope("https://www.a.example", "", CrawlConfig())
    assert scope.own_spelling("http://a.example/x?y") == "https://www.a.example/x?y"
    for other in ("https://shop.a.example/", "https://a.example:8443/", "https://www.a.example.b/"):
        assert not scope.holds(scope.own_spelling(other))


def test_a_path_include_and_exclude_narrow_the_crawl(serve):
    paths = ["/docs/a", "/docs/old/b", "/docs/[c]?v=1", "/docs-old", "/shop"]
    site = unlinked(serve, *paths)
    site.routes["/docs"] = page("Docs", links(*paths))
    assert crawled(site, "/docs", exclude=("/OLD/*", "[c]?v")).read == {"/docs", "/docs/a"}
    assert crawled(site, "/docs", include=(f"{site.url}/docs/a",)).read == {"/docs", "/docs/a"}
    assert not {"/docs-old", "/shop", "/docs/old/b"} & set(site.paths)


def test_redirects_that_lead_nowhere_cost_only_themselves(serve):
    routes = {
        "/self": redirect("/self"),
        "/ping": redirect("/pong"),
        "/pong": redirect("/ping"),
        "/x": redirect("/xx"),
        "/lost": redirect("/nothing"),
        "/members": redirect("/login?next=/members", 302),
        "/slash": redirect("/slash/"),
    }
    site = serve(routes)
    site.routes["/slash/"] = page("Slash")
    site.routes["*"] = lambda path: redirect(f"{path}x") if "/xx" in path else Reply("", 404)
    result = crawled(site, max_pages=3)
    assert result.read == {"/", "/slash/"}
    assert {path: result.reasons[path] for path in routes} == {
        **dict.fromkeys(("/self", "/ping", "/pong"), "redirect loop"),
        "/x": "too many redirects",
        "/lost": "HTTP 404",
        "/members": "redirects to a login or cart",
        "/slash": "redirect",
    }


def test_a_cookie_lasts_for_its_own_redirects_only(serve):
    replies = [page("Gate", links("/later")), redirect("/gate", 302, **{"Set-Cookie": "ok=1"})]
    site = serve({"/gate": lambda _: replies.pop()})
    site.routes["/later"] = page("Later")
    assert crawled(site).read == {"/", "/gate", "/later"}
    assert [r.headers.get("cookie") for r in site.requests[-3:]] == [None, "ok=1", None]


def test_depth_counts_the_shortest_way_even_if_it_is_found_last(serve):
    site = unlinked(serve, "/end")
    site.routes |= {
        "/": page("Home", links("/pricing", "/blog/post")),
        "/pricing": page("Pricing", links("/contact")),
        "/contact": page("Contact", links("/faq")),
        "/faq": page("FAQ", links("/end")),
        "/blog/post": page("Post", links("/faq")),
    }
    assert "/end" in crawled(site, max_depth=3, concurrency=1).read


def test_a_long_list_is_one_level(serve):
    site = serve({"/": page("Home", links("/list?page=1"))})
    for n in range(1, 9):
        site.routes[f"/list?page={n}"] = page("List", links(f"/p/{n}", f"/list?page={n + 1}"))
        site.routes[f"/p/{n}"] = page(f"Part {n}")
    assert "/p/8" in crawled(site, max_depth=2).read


def test_one_page_is_fetched_as_given_and_nothing_else(serve):
    site = serve({"/cart?utm_source=x": page("Carts", links("/a"), "<link rel=canonical href=/>")})
    result = crawled(site, "/cart?utm_source=x", max_pages=1, max_depth=0)
    assert result.read == {"/cart?utm_source=x"}
    assert site.paths == ["/robots.txt", "/cart?utm_source=x"]


def test_text_files_are_pages_only_when_asked_for(serve):
    site = serve({"/notes.md": page("Notes")})
    assert crawled(site).reasons == {"/notes.md": "not a page"}
    assert "/notes.md" in crawled(site, plan={"parse_text": parse}).read


def test_a_sitemap_that_is_listed_as_a_page_is_read_as_a_sitemap(serve):
    site = serve({"/": page("Larch")})
    site.routes |= {
        "/sitemap.xml": sitemap(site.url + path for path in ("/bells.xml", "/sitemap-help")),
        "/bells.xml": sitemap([f"{site.url}/bell"]),
        "/sitemap-help": page("Finding your way"),
        "/bell": page("Bell"),
    }
    result = crawled(site)
    assert (result.read, result.reasons) == ({"/", "/bell", "/sitemap-help"}, {})
    assert not result.report.survey.broken_sitemaps


def test_embedded_files_are_followed(serve):
    shown = '<embed src="/a"><object data="/b"></object><iframe src="/view?file=%2Fc.pdf"></iframe>'
    site = serve({"/": page("Larch", PROSE + shown), "*": lambda path: page(path)})
    assert crawled(site).read == {"/", "/a", "/b", "/c.pdf"}


def test_pages_out_of_reach_are_named(serve):
    inner = links("#/install", "#!/usage", "#top", "#!", "/shop", "/logo.png", "/docs/a")
    site = serve({"/docs/": page("Docs", PROSE + inner), "/docs/a": page("A")})
    assert crawled(site, "/docs/").reasons == {
        "/docs/#/install": "a #/ route",
        "/docs/#!/usage": "a #/ route",
        "/shop": "outside the start path",
    }


def test_a_file_behind_a_bot_check_is_not_known_to_be_missing(serve):
    site = serve({"*": Reply("<title>Just a moment...</title>", 403)})
    survey = crawled(site).report.survey
    assert survey.llms_txt_failed and survey.sitemap_failed
