import pytest

from agentlayer.core.skips import Skip
from support.crawling import crawled
from support.html import PROSE, page, product
from support.installation import reasons
from support.origin import Reply
from support.pdf import pdf

NOINDEX = '<meta name="robots" content="noindex">'
DISGUISED = {
    "/1": (page("Page not found | Larch Cycles", PROSE * 12), "soft 404"),
    "/2": (page("Oops", "<p>Sorry, that page doesn’t exist.</p>"), "soft 404"),
    "/3": (page("Seite nicht gefunden"), "soft 404"),
    "/4": (page("404"), "soft 404"),
    "/11": (page("Larch", "<p>Diese Seite existiert nicht.</p>"), "soft 404"),
    "/12": (page("Larch", "<p>Error 404: page not found</p>"), "soft 404"),
    "/5": (page("Just a moment...", ""), "bot check"),
    "/6": (page("Larch", '<div id="px-captcha"></div>'), "bot check"),
    "/7": (Reply("", 403, headers={"cf-mitigated": "challenge"}), "bot check"),
    "/8": (page("We’ll be back soon!", "", NOINDEX), "maintenance or error page"),
    "/9": (page("Sito in manutenzione", ""), "maintenance or error page"),
    "/10": ("<html><body> </body></html>", "no text"),
}


def test_failures_that_pass_for_pages(serve):
    result = crawled(serve({path: reply for path, (reply, _) in DISGUISED.items()}))
    assert result.reasons == {path: reason for path, (_, reason) in DISGUISED.items()}
    assert {result.outcome(path) for path in DISGUISED} == {"FAILED"}
    assert result.report.survey.bot_checks == 3


def test_a_page_that_is_still_being_made_is_asked_for_again(serve):
    replies = [Reply("", 202)]
    check = Reply("", 202, headers={"x-amzn-waf-action": "challenge"})
    site = serve({"/guide": lambda _: replies.pop() if replies else page("Guide"), "/wall": check})
    result = crawled(site)
    assert (result.read, result.reasons) == ({"/", "/guide"}, {"/wall": "bot check"})
    assert site.paths.count("/wall") == 1


def test_prices_that_stand_only_in_an_image_or_a_frame_are_named(layer, serve):
    logo = '<img src="/logo.png"><img src="/bullet.png" width="16">'
    booking = "https://booking.example/larch"
    site = serve(
        {
            "/prices": page("Our prices", f'{PROSE}{logo}<img src="/list.jpg">'),
            "/hours": page("Opening hours", f'<iframe src="{booking}"></iframe>'),
            "/menu": page("Menu", '<p>Tea €2</p><img src="/tea.jpg">'),
            "/team": page("The team", '<img src="/team.jpg">'),
        }
    )
    for _ in range(2):  # the second run gets only 304s
        snapshot = layer.analyse(site.url)
        assert reasons(snapshot) == {"/list.jpg": Skip.IMAGE, booking: Skip.FRAME}
        assert snapshot.revision.coverage.pages_known == 7


def test_pages_that_only_speak_of_failures(serve):
    pages = {
        "/1": page("Maintenance", "<p>We service every bicycle that we sell.</p>"),
        "/2": page("How to fix a page not found error", PROSE * 12),
        "/3": product("404", "19.00"),
        "/4": page("Model 404 frame"),
        "/6": page("Keys", "<p>An unknown key gives 404 Not Found.</p>"),
        "/7": page("Handling a 404 error"),
        "/docs/status/404": page("404 Not Found", PROSE * 2),
        "/5": page("Contact", f'{PROSE}<div class="g-recaptcha"></div>'),
    }
    assert crawled(serve(pages)).read == {"/", *pages}


@pytest.mark.parametrize("shows_home", [False, True])
def test_a_site_that_answers_every_url_is_found_out(serve, shows_home):
    site = serve({"/real": page("Real"), "/lost": ""})
    del site.routes["/lost"]
    site.routes["*"] = site.routes["/"] if shows_home else page("Sivua ei löytynyt")
    result = crawled(site)
    assert (result.read, result.reasons) == ({"/", "/real"}, {"/lost": "soft 404"})
    (broken,) = result.report.survey.broken_links
    assert (broken.url, broken.found_on) == (f"{site.url}/lost", f"{site.url}/")


def test_a_passing_error_is_tried_again(serve):
    replies = [page("A"), Reply("", 502)]
    assert "/a" in crawled(serve({"/a": lambda _: replies.pop()})).read


def test_a_linked_pdf_is_read_whatever_its_type(serve):
    site = serve({"/get?id=7": Reply(pdf("Bells cost 9 euros."), type="application/x-download")})
    assert "Bells cost 9 euros." in crawled(site).text("/get?id=7")


def test_what_a_browser_would_show_is_read_despite_its_headers(serve):
    headers = {
        "/long": {"Content-Security-Policy": "a" * 20_000},
        "/many": {f"X-{n}": n for n in range(200)},
        "/latin": {"Content-Disposition": "inline; filename=caf\xe9.html"},
        "/unpacked": {"Content-Encoding": "gzip"},
        "/stored": {"Content-Type": "binary/octet-stream"},
        "/proxied": {"Content-Type": "text/html, text/html; charset=utf-8"},
    }
    site = serve({path: Reply(page(path), headers=own) for path, own in headers.items()})
    assert crawled(site).read == {"/", *headers}


def test_odd_replies_cost_only_themselves(serve):
    odd = {
        "/charset": Reply(page("A"), type="text/html; charset=undefined"),
        "/codec": Reply(page("B"), type="text/html; charset=hex"),
        "/spaces": " " * 200_000,
        "/location": Reply(status=301, headers={"Location": "http://[\xe9"}),
        "/packed": Reply(b"\x1f\x8b\x08 not gzip", headers={"Content-Encoding": "gzip"}),
        "/refresh": Reply("", headers={"Refresh": "0;url=//["}),
    }
    result = crawled(serve(odd | {"/fine": page("Fine")}))
    assert "/fine" in result.read
    assert odd.keys() <= result.read | result.reasons.keys()
