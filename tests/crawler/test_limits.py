import json
import os
import shutil
import ssl
import subprocess
import sys
import time
import zlib
from itertools import repeat

import pytest

from agentlayer.core.errors import CrawlFailed, Unreadable
from agentlayer.service.pipeline.single_pages import extract_page, page_from_file
from support.crawling import crawled, raw_site
from support.html import links, page
from support.origin import Origin, Reply

HEAD = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n"
CAPPED = (
    "import resource, runpy; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)); "
    "runpy.run_module('agentlayer', run_name='__main__')"
)


def bomb(wbits=31):
    """2 GiB of zeros, from one compressed block repeated."""
    packer = zlib.compressobj(9, wbits=wbits)
    start, block = (packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return start + block * 2047


def pdf_bomb():
    stream = bomb(zlib.MAX_WBITS)
    return (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n"
        + b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%s\n" % (len(stream), stream)
        + b"endstream endobj\ntrailer<</Root 1 0 R>>"
    )


def site_of(replies):
    def answer(path):
        if path == "/":
            return [HEAD, b"\r\n", page("Home", links(*replies.keys() - {"/sitemap.xml"})).encode()]
        return replies[path]() if path in replies else [b"HTTP/1.0 404 No\r\n\r\n"]

    return raw_site(answer)


def endless():
    yield HEAD + b"\r\n"
    yield from repeat(b"<p>more</p>" * 9999)


def dripping():
    yield HEAD + b"\r\n"
    while True:
        yield b"."
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    replies = {
        "/gzip": lambda: [HEAD, b"Content-Encoding: gzip\r\n\r\n", bomb()],
        "/sitemap.xml": lambda: [HEAD, b"\r\n", bomb()],
        "/endless": endless,
        "/nested": lambda: [HEAD, b"\r\n", b"<div>" * 10_000, b"deep"],
        "/wide": lambda: [HEAD, b"\r\n", b"<i>a</i>" * 2_000_000],
        "/attributes": lambda: [HEAD, b"\r\n<p", *(b" a%d" % n for n in range(30_000)), b">x"],
        "/bomb.pdf": lambda: [HEAD, b"\r\n", pdf_bomb()],
        "/short": lambda: [HEAD, b"Content-Length: 9999\r\n\r\n<p>Half a page"],
        "/noise": lambda: [b"\x00\xff not HTTP\r\n\r\n"],
        "/fine": lambda: [HEAD, b"\r\n", page("Fine").encode()],
    }
    with site_of(replies) as site:
        command = [sys.executable, "-c", CAPPED, "analyse", site.url, "--delay-ms=0", "--json"]
        env = os.environ | {"AGENTLAYER_HOME": str(tmp_path), "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert summary["coverage"] == {"pagesRead": 2, "pagesKnown": 10}
    assert summary["skipped"] == {
        "too large": 2,
        "elements are nested too deeply, or one is too large": 1,
        "too many elements": 1,
        "too many attributes": 1,
        "a PDF that takes too much time or memory": 1,
        "the reply was cut short": 1,
        "no valid reply": 1,
    }


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_a_pdf_bomb_in_a_file_is_refused(tmp_path):
    (tmp_path / "bomb.pdf").write_bytes(pdf_bomb())
    with pytest.raises(Unreadable, match="too much time or memory"):
        extract_page(page_from_file(tmp_path / "bomb.pdf", ""))


def test_a_page_has_a_time_limit():
    with site_of({"/slow": dripping}) as site:
        assert crawled(site, timeout_ms=2000).reasons == {"/slow": "timed out"}


def test_a_run_has_a_time_limit(serve, monkeypatch):
    monkeypatch.setattr("agentlayer.crawler.crawl.spider.max_run_seconds", lambda _: 90)
    site = serve({f"/{n}": page(f"Page {n}") for n in range(90)})
    site.routes["/1"] = Reply("", 429, headers={"Retry-After": "100"})  # past the limit
    result = crawled(site, concurrency=1)
    assert result.read == {"/", "/0"}
    assert result.reasons["/89"] == "the run ran out of time"


def test_errors_have_a_bound_of_their_own(serve):
    site = serve({"/": page("Home", links(*(f"/{n}" for n in range(200))))})
    assert "the run met too many errors" in crawled(site, max_pages=2).reasons.values()
    assert len(site.requests) < 70


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_certificates_are_verified(tmp_path):
    pem = tmp_path / "site.pem"
    making = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1"
    subprocess.run([*making.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    site = Origin({"/": page("Home")})
    accept = site.get_request
    site.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
    site.url = site.url.replace("http", "https")
    with pytest.raises(CrawlFailed, match="certificate is not valid"):
        crawled(site)
    site.close()
