import shutil
import socket
from contextlib import closing

import pytest

from support.browser import QUICK_CHROMIUM
from support.command import command
from support.crawling import crawled, redirect, text
from support.html import PROSE, page
from support.installation import Installation, paths_read
from support.origin import Reply

needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")

SHELL = '<title>Larch</title><div id="root">Loading…</div><script src="/app.js"></script>'
APP = """
fetch('/api' + location.pathname).then(reply => reply.text()).then(html => setTimeout(() => {
  document.getElementById('root').innerHTML = html;
}, 100));
"""


def app(serve):
    site = serve({"/": SHELL, "*": SHELL})
    site.routes["/app.js"] = Reply(APP, type="text/javascript")
    site.routes["/api/"] = text(f"<h1>Larch</h1>{PROSE * 2}<a href=/bell>Bell</a><a href=/a>A</a>")
    site.routes["/api/bell"] = text(f"<h1>Glöckchen</h1>{PROSE * 2}<p>Solid brass.</p>")
    site.routes["/a"] = page("Plain", PROSE * 3 + "<script>fetch('/ran')</script>")
    return site


@pytest.fixture
def layer(tmp_path):
    with closing(Installation(tmp_path, browser_path=QUICK_CHROMIUM)) as installation:
        yield installation


def scripted(script):
    return page("Page", f"{PROSE * 2}<script>{script}</script>")


@needs_browser
def test_a_client_built_site_is_read_and_its_changes_are_seen(layer, serve):
    site = app(serve)
    snapshot = layer.analyse(site.url, render="auto")
    assert paths_read(snapshot) == {"/", "/bell", "/a"}
    assert snapshot.pages.survey.needs_javascript == (f"{site.url}/", f"{site.url}/bell")
    assert site.paths.count("/app.js") == 1 and "/ran" not in site.paths
    site.routes["/api/"] = Reply("", 500)
    site.routes["/api/bell"] = text(f"<h1>Glöckchen</h1>{PROSE * 2}<p>Polished copper.</p>")
    snapshot = layer.analyse(site.url, render="auto")
    assert paths_read(snapshot) == {"/", "/bell", "/a"}
    assert layer.get("search", q="copper")["results"][0]["url"] == f"{site.url}/bell"
    assert "1991" in snapshot.reading(snapshot.pages.read[0]).model_dump_json()


@needs_browser
def test_scripts_reach_nothing_that_the_crawler_would_not(serve):
    with socket.create_server(("127.0.0.1", 0)) as private:
        other = f"127.0.0.1:{private.getsockname()[1]}"
        script = f"""
            for (const url of ['http://{other}/', '/hop', '/staff', '/logout', '/ran']) fetch(url);
            fetch('/order', {{method: 'POST', body: '1'}});
            new WebSocket('ws://{other}/'); new Image().src = 'http://{other}/i';
            navigator.sendBeacon('http://{other}/b'); window.open('http://{other}/w');
            new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws://{other}/')"])));
            document.write('<link rel=preconnect href=http://{other}>');
            document.write('<iframe src=//{other}></iframe>');
        """
        site = serve(
            {"/": scripted(script), "/robots.txt": text("User-agent: *\nDisallow: /staff")}
        )
        site.routes["/hop"] = redirect(f"http://{other}/")
        assert crawled(site, render="always").read == {"/"}
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()
    assert {"/ran", "/hop", "/staff", "/logout", "/order"} & set(site.paths) == {"/ran", "/hop"}


@needs_browser
def test_a_script_that_never_ends_costs_its_page_alone(serve):
    site = serve({"/": scripted("location.href = '/fine'"), "/sitemap.xml": text("/spin")})
    site.routes |= {"/spin": "<script>while (true);</script>", "/fine": scripted("alert('Hello')")}
    result = crawled(site, plan={"browser_path": QUICK_CHROMIUM}, render="always", timeout_ms=7000)
    assert result.read == {"/fine"}
    assert result.reasons == {"/": "temporary redirect", "/spin": "timed out in the browser"}


def test_never_runs_no_script(serve):
    site = app(serve)
    site.routes["/sitemap.xml"] = text("/a")
    assert crawled(site, render="never").reasons == {"/": "needs JavaScript"}
    assert "/app.js" not in site.paths


def test_without_a_browser_the_run_succeeds_and_names_the_pages(layer, serve, tmp_path):
    site = serve({"/app": SHELL})
    layer.env["AGENTLAYER_BROWSER_PATH"] = str(tmp_path / "no-browser")
    done = command(layer, "analyse", site.url, "--delay-ms", 0)
    assert done.returncode == 0, done.stderr
    for expected in ("1 of 2", "needs JavaScript (1)", f"{site.url}/app", "BROWSER_PATH"):
        assert expected in done.stdout
