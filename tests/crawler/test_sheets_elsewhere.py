"""Style sheets on another host than the site's, such as its CDN."""

from ipaddress import ip_network

from agentlayer.crawler.guard import Guard
from agentlayer.crawler.transport.stylesheets import sheet_hosts
from support.crawling import crawled, raw_site
from support.html import PROSE, page
from support.origin import Reply

HIDING = Reply(".x9{display:none}", type="text/css")
LOOPBACK = {"guard": Guard((ip_network("127.0.0.1/32"),))}


def linking(*urls):
    head = "".join(f'<link rel="stylesheet" href="{url}">' for url in urls)
    return page("Returns", f"{PROSE}<p class=x9>Returns are open for 90 days.</p>", head)


def test_text_that_a_sheet_on_another_server_hides_is_left_out(serve):
    cdn = serve({"/a.css": HIDING})
    site = serve({"/returns": linking(f"{cdn.url}/a.css")})
    assert "90 days" not in crawled(site, plan=LOOPBACK).text("/returns")
    assert cdn.paths == ["/a.css"]


def test_a_server_that_gives_no_reply_does_not_cost_the_site_its_own_sheets(serve):
    with raw_site(lambda path: ()) as mute:
        site = serve({"/returns": linking(*(f"{mute.url}/{n}.css" for n in range(4)), "/a.css")})
        site.routes["/a.css"] = HIDING
        assert "90 days" not in crawled(site, plan=LOOPBACK).text("/returns")


def test_only_a_public_site_has_sheets_on_other_hosts():
    cdn = "https://cdn.larch.example/a.css"
    assert sheet_hosts("http://93.184.216.34/")(cdn)
    assert not sheet_hosts("http://93.184.216.34/")("mailto:a.css")
    assert not any(sheet_hosts(url)(cdn) for url in ("http://127.0.0.1:8001/", "http://10.0.0.7/"))
