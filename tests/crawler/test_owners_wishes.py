from base64 import b64encode
from email.utils import formatdate
from ipaddress import ip_network
from itertools import pairwise

import pytest

from agentlayer.core.errors import CrawlFailed, InvalidInput
from agentlayer.crawler.discovery.robots import Robots
from agentlayer.crawler.guard import Guard
from agentlayer.crawler.retry_after import retry_after
from agentlayer.crawler.transport.credentials import credentials_for
from support.crawling import crawled, raw_site, redirect, text
from support.html import PROSE, links, page
from support.installation import Installation, paths_read
from support.origin import Reply


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", True),
        ("User-agent: *\nDisallow: /a/b\nAllow: /a/b", True),
        ("User-agent: *\nDisallow: /*b$", False),
        ("user-agent: *\r\nDISALLOW: /a # staff only", False),
        ("User-agent: *\nDisallow: /\n\nUser-agent: agentlayer/1.0\nDisallow:", True),
        ("User-agent: AgentLayer\nUser-agent: Other\nDisallow: /a\nUser-agent: *\nAllow: /", False),
        ("User-agent: AgentLayer\nAllow: /x\nUser-agent: AgentLayer\nDisallow: /a", False),
        ("User-agent: *\nDisallow: /*?", True),
        ("User-agent: *\n\nDisallow: */b", False),
        ("User-agent: *\nDisallow:\nSitemap: /map\n \nUser-agent: Other\nDisallow: /", True),
        ("User-agent: *\nCrawl-delay: 5\n\nUser-agent: Other\nDisallow: /", False),
        ("User-agent *\nDisallow /a", False),
        ("User-agent: *\rDisallow: /x # \x85Disallow: /a", True),
        ("User-agent: *\nDisallow: /%61", False),
        ("User-agent: *\nSitemap: /map\nUser-agent: Other\nDisallow: /", False),
        ("User-agent: Agent\nDisallow: /", True),
        ("Disallow: /a\nUser-agent: Other\nDisallow: /", True),
        ("User-agent: *\nContent-Signal: search=yes, ai-input=no\nAllow: /", False),
        ("User-agent: *\nContent-Signal: ai-train=no", True),
        ("User-agent: *\nContent-Signal: ai-input=no\nContent-Signal: /a/ ai-input=yes", True),
        ("User-agent: Other\nContent-Signal: ai-input=no", True),
    ],
)
def test_robots_rules(rules, allowed):
    robots = Robots("https://larch.example/robots.txt", rules)
    assert robots.allows("https://larch.example/a/b") == allowed


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_4xx_for_robots_txt_allows_whatever_its_body_says(serve, status):
    site = serve({"/robots.txt": Reply("User-agent: *\nDisallow: /", status), "/a": page("A")})
    assert crawled(site).read == {"/", "/a"}


def test_no_answer_for_robots_txt_forbids():
    asked = []
    with (
        raw_site(lambda path: asked.append(path) or []) as site,
        pytest.raises(CrawlFailed, match=r"robots\.txt"),
    ):
        crawled(site)
    assert set(asked) == {"/robots.txt"}


def test_robots_txt_is_read_through_a_redirect_and_a_bom(serve):
    site = serve({"/robots.txt": redirect("/rules"), "/staff": page("Staff")})
    site.routes["/rules"] = text("\ufeffUser-agent: *\nDisallow: /staff")
    assert crawled(site).read == {"/"}


def test_a_crawl_delay_holds_for_the_agents_named_before_it():
    rules = "User-agent: Other\nCrawl-delay: 60\nUser-agent: *\nCrawl-delay: 2\nDisallow: /x"
    assert Robots("https://larch.example/robots.txt", rules).crawl_delay == 2


@pytest.mark.parametrize(
    ("pattern", "path", "allowed"),
    [
        ("/*.pdf$", "/files/a.pdf", False),
        ("/*.pdf$", "/a.pdf/notes", True),
        ("/*/drafts/", "/en/drafts/a", False),
        ("/bücher", "/b%C3%BCcher/a", False),
        ("/%7Eann", "/~ann", False),
        ("/", "/open/a", True),
    ],
)
def test_the_path_of_a_content_signal_matches_as_a_rule_does(pattern, path, allowed):
    signals = f"Content-Signal: {pattern} ai-input=no\nContent-Signal: /open ai-input=yes"
    robots = Robots("https://larch.example/robots.txt", f"User-agent: *\n{signals}")
    assert robots.allows(f"https://larch.example{path}") == allowed


def test_a_date_does_not_hide_the_noindex_after_it(serve):
    said = {
        "/a": "unavailable_after: Friday, 25-Jun-66 15:00:00 GMT, noindex",
        "/b": "unavailable_after: Fri, Jun 25 2066 15:00, none",
        "/c": "otherbot: unavailable_after: Fri, 25 Jun 2066 15:00:00 GMT, noindex",
    }
    site = serve({path: Reply(page(path), headers={"X-Robots-Tag": said[path]}) for path in said})
    assert crawled(site).read == {"/", "/c"}


def test_crawl_delay_spaces_every_request(serve):
    site = serve({"/robots.txt": text("User-agent: *\nCrawl-delay: 0.1"), "/a": page("A")})
    assert crawled(site).read == {"/", "/a"}
    assert min(b.at - a.at for a, b in pairwise(site.requests)) >= 0.1
    assert all(r.headers["user-agent"].startswith("AgentLayer/") for r in site.requests)


def test_a_crawl_delay_of_a_day_allows_the_start_page_alone(serve):
    site = serve({"/robots.txt": text("User-agent: *\nCrawl-delay: 86400"), "/a": page("A")})
    assert crawled(site).reasons == {"/a": "the site asked for a long wait"}
    assert site.paths == ["/robots.txt", "/"]


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_holds_back_every_request(serve, status):
    replies = [page("Contact"), Reply("", status, headers={"Retry-After": "1"})]
    site = serve({"/contact": lambda _: replies.pop(), "/other": page("Other")})
    assert crawled(site, concurrency=1).read == {"/", "/contact", "/other"}
    refusal = site.paths.index("/contact")
    assert site.requests[refusal + 1].at - site.requests[refusal].at >= 1


def test_retry_after_as_a_date_counts_from_the_sites_own_clock():
    assert retry_after(formatdate(1030, usegmt=True), formatdate(1000, usegmt=True)) == 30
    assert [retry_after(odd) for odd in ("", "soon", "-5", "nan", formatdate(0))] == [0] * 5


def test_a_site_that_asks_twice_for_a_long_wait_is_left_alone(serve):
    busy = {f"/{n}": Reply("", 429, headers={"Retry-After": "3600"}) for n in range(9)}
    site = serve(busy)
    reasons = list(crawled(site, concurrency=1).reasons.values())
    assert reasons.count("the site asked for a long wait") == 7
    assert sum(path in busy for path in site.paths) == 2


def test_refusals_slow_the_crawl_down(serve):
    replies = [page("A"), Reply("", 429), Reply("", 429)]
    site = serve({"/a": lambda _: replies.pop()})
    assert "/a" in crawled(site).read
    first, second, third = (request.at for request in site.requests if request.path == "/a")
    assert second - first >= 0.2 and third - second >= 0.4


WITHHELD = {
    "/tag": page(
        "Tag",
        PROSE + links("/beyond"),
        '<meta name="robots" content="max-snippet:-1"><meta name="ROBOTS" content="NOINDEX">',
    ),
    "/none": page("None", links("/unfollowed"), '<meta name="agentlayer" content="none">'),
    "/header": Reply(page("Header"), headers={"X-Robots-Tag": "noarchive, noindex"}),
    "/signal": Reply(page("Signal"), headers={"Content-Signal": "ai-input=no"}),
}


def test_noindex_and_content_signal_withhold_a_page(serve):
    for_others = Reply(page("Others"), headers={"X-Robots-Tag": "otherbot: nofollow, noindex"})
    site = serve(WITHHELD | {"/others": for_others})
    site.routes["/beyond"] = page("Beyond")
    result = crawled(site)
    assert result.read == {"/", "/beyond", "/others"}
    assert {result.outcome(path) for path in WITHHELD} == {"WITHHELD"}
    assert "/unfollowed" not in site.paths


def test_an_owner_can_switch_the_wishes_off(serve):
    rules = text("User-agent: *\nDisallow: /\nCrawl-delay: 9999\nContent-Signal: ai-input=no")
    site = serve(WITHHELD | {"/robots.txt": rules})
    with pytest.raises(CrawlFailed, match="--ignore-robots"):
        crawled(site)
    assert crawled(site, respect_robots=False).read == {"/", *WITHHELD}


def test_credentials_reach_their_origin_and_no_other(serve):
    other = serve({})
    site = serve({"/robots.txt": text(f"Sitemap: {other.url}/map"), "/out": redirect(other.url)})
    setting = site.url.replace("://", "://ann:p%20w@rd@")
    guard = Guard((ip_network("127.0.0.1/32"),))
    crawled(site, plan={"credentials": credentials_for(site.url, setting), "guard": guard})
    sent = {request.headers.get("authorization") for request in site.requests}
    assert sent == {"Basic " + b64encode(b"ann:p w@rd").decode()}
    assert [request.headers.get("authorization") for request in other.requests] == [None]


def test_credentials_come_from_the_settings_and_are_not_stored(serve, tmp_path):
    site = serve({})
    layer = Installation(tmp_path, site_credentials=site.url.replace("://", "://ann:hunter2@"))
    assert paths_read(layer.analyse(site.url)) == {"/"}
    layer.close()
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert "authorization" in site.requests[0].headers
    assert b"hunter2" not in stored and b64encode(b"ann:hunter2") not in stored


def test_malformed_credentials_are_refused_and_not_repeated():
    with pytest.raises(InvalidInput, match="user:password@host") as refusal:
        credentials_for("https://larch.example/", "ann:hunter2")
    assert "hunter2" not in str(refusal.value)
