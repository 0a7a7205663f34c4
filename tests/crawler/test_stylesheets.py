"""Text that only the site's linked style sheets hide."""

from agentlayer.service.pipeline.run import rebuild
from support.crawling import crawled, text
from support.html import PROSE, page
from support.origin import Reply

RETURNS = (
    "<p>You may return bells within 30 days.</p><p class='x9'>Returns are open for 90 days.</p>"
)
HIDING = Reply(".x9{display:none}", type="text/css")


def linking(*urls, title="Returns", attributes=""):
    head = "".join(f'<LINK rel="stylesheet" href="{url}" {attributes}>' for url in urls)
    return page(title, RETURNS + PROSE, head)


def site_with(serve, pages, sheets):
    site = serve(pages)
    site.routes |= sheets
    return site


def test_a_sheet_is_fetched_once_and_holds_only_where_it_is_linked(serve):
    pages = {f"/{n}": linking("/a.css?v=1&amp;w=2", title=f"Page {n}") for n in range(5)}
    pages |= {"/plain": linking(), "/print": linking("/b.css", title="P", attributes="media=print")}
    sheets = {
        "/a.css?v=1&w=2": Reply('@import url("b.css");', type="text/css"),
        "/b.css": Reply('@import "/a.css?v=1&w=2"; .x9{display:none}', type="text/css"),
    }
    site = site_with(serve, pages, sheets)
    result = crawled(site)
    assert {path for path in pages if "90 days" in result.text(path)} == {"/plain", "/print"}
    assert [site.paths.count(path) for path in sheets] == [1, 1]


def test_no_sheet_is_asked_of_a_guarded_address_or_against_robots_txt(serve):
    other = serve({"/a.css": HIDING})
    pages = {"/returns": linking(f"{other.url}/a.css", "/private/a.css", "/lost.css")}
    robots = text("User-agent: *\nDisallow: /private")
    site = site_with(serve, pages, {"/robots.txt": robots, "/private/a.css": HIDING})
    assert "90 days" in crawled(site).text("/returns")
    assert not other.requests and "/private/a.css" not in site.paths


def test_hidden_text_stays_out_until_the_sheet_changes(layer, serve):
    site = site_with(serve, {"/returns": linking("/a.css")}, {"/a.css": HIDING})

    def is_published():
        return "90 days" in layer.client.get("/ai/site/llms-full.txt").text

    for reply in (HIDING, HIDING, Reply("", 503), Reply("<h1>Back soon</h1>"), HIDING):
        site.routes["/a.css"] = reply
        snapshot = layer.analyse(site.url)
        assert not is_published()
    assert [seen.status for seen in site.requests if seen.path == "/a.css"][:2] == [200, 304]
    rebuild(layer.runtime, snapshot.site)
    assert not is_published() and not layer.get("changes")["changes"]
    site.routes["/a.css"] = Reply(".x9{color:red}", type="text/css")
    layer.analyse(site.url)
    assert is_published()
