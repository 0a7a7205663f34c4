from datetime import UTC, datetime, timedelta

import pytest

from agentlayer.core.errors import CrawlFailed
from agentlayer.library.requests import Get, Read, Search
from agentlayer.library.sources import Source, is_due
from support.html import PROSE, links, page
from support.origin import Reply

GUIDE = page("Gears", f"{PROSE}<h2>Indexing</h2><p>Turn the barrel adjuster a quarter turn.</p>")
READ_AT = datetime(2026, 3, 1, tzinfo=UTC)


def test_a_page_is_fetched_once_and_checked_with_a_304(library, serve):
    site = serve({"/gears": GUIDE, "/old": Reply(status=301, headers={"Location": "/gears"})})
    first, again = (library.get(Get(url=f"{site.url}/old#top")) for _ in range(2))
    assert [entry.heading for entry in first.contents] == ["Gears", "Gears > Indexing"]
    assert (first.online, again.online) == (True, False)
    library.get(Get(url=f"{site.url}/gears", refresh=True))
    assert [r.status for r in site.requests if r.path == "/gears"] == [200, 304]
    (passage,) = library.read(Read(source=first.id, locators="2")).passages
    assert passage.text.startswith("## Indexing")


def test_a_refused_page_stays_as_stored(library, serve):
    site = serve({"/gears": GUIDE})
    library.get(Get(url=f"{site.url}/gears"))
    site.routes["/gears"] = Reply("", 403)
    reply = library.get(Get(url=f"{site.url}/gears", refresh=True))
    assert "403" in reply.warning and len(reply.contents) == 2
    with pytest.raises(CrawlFailed, match="404"):
        library.get(Get(url=f"{site.url}/never"))


def test_a_nearly_empty_page_is_flagged(library, serve):
    site = serve({"/members": page("Members", "<p>Welcome.</p>")})
    assert "nearly empty" in library.get(Get(url=f"{site.url}/members")).warning


def test_a_markdown_page(library, serve):
    site = serve({"/gears.md": Reply("# Gears\n\nOne.\n\n## Chain\n\nTwo.", type="text/plain")})
    assert len(library.get(Get(url=f"{site.url}/gears.md")).contents) == 2


@pytest.mark.parametrize(
    ("changed_days_before", "days_later", "due"),
    [(13, 0.9, False), (13, 1, True), (14, 89, False), (14, 90, True), (None, 89, False)],
)
def test_freshness(changed_days_before, days_later, due):
    changed = changed_days_before and READ_AT - timedelta(days=changed_days_before)
    source = Source(address="https://a.ie/", format="html", checked_at=READ_AT, changed_at=changed)
    assert is_due(source, READ_AT + timedelta(days=days_later)) is due


def test_a_documentation_folder_within_a_budget(library, serve):
    topics = {f"/docs/t{n}": page(f"Topic {n}", f"<p>Torque table {n}.</p>") for n in range(9)}
    site = serve({"/docs/": page("Docs", PROSE + links("/shop", *topics)), **topics})
    first, again = (library.add(f"{site.url}/docs/", max_pages=5, delay_ms=0) for _ in range(2))
    assert (first.read, len(first.skipped), again.read + again.unchanged) == (5, 5, 5)
    assert again.unchanged and "/shop" not in site.paths
    assert library.search(Search(query="torque site:127.0.0.1")).results


def test_two_folders_of_one_site_leave_each_other_alone(library, serve):
    site = serve({"/v1/": GUIDE, "/v10/": page("Brakes", PROSE * 2)})
    for folder in ("/v1/", "/v10/"):
        library.add(site.url + folder, delay_ms=0)
    assert [source.warning for source in library.list().sources] == ["", ""]
    assert library.remove(f"{site.url}/v1", everything_below=True).removed == 1


def test_list_and_stats(library, serve):
    site = serve({"/gears": GUIDE})
    for path in ("/gears", "/", "/gears", "/gears"):
        library.get(Get(url=site.url + path))
    for query in ("barrel", "Barrel unicycle"):
        library.search(Search(query=query))
    stats = library.stats("7 days")
    assert [source.title for source in library.list().sources] == ["Gears", "Larch Cycles"]
    assert (stats.served_offline, stats.sources[0].count) == (0.5, 3)
    assert (stats.words[0].name, stats.found_nothing[0].name) == ("barrel", "barrel unicycle")
    assert library.stats("2999-01-01").searches == 0


def test_a_redirect_to_a_login_keeps_the_stored_page(library, serve):
    site = serve({"/gears": GUIDE, "/members": page("Members only")})
    library.get(Get(url=f"{site.url}/gears"))
    site.routes["/gears"] = Reply(status=302, headers={"Location": "/members"})
    reply = library.get(Get(url=f"{site.url}/gears", refresh=True))
    assert (reply.title, bool(reply.warning)) == ("Gears", True)
    site.routes["/gears"] = GUIDE
    assert not library.get(Get(url=f"{site.url}/gears", refresh=True)).warning


def test_a_search_names_the_pages_that_the_budget_left_out(library, serve):
    menu = '<a href="p7">Bleeding hydraulic brakes</a><a href="wheel-truing">Wheels</a>'
    pages = {f"/docs/{name}": page(name, PROSE) for name in ("p7", "wheel-truing")}
    site = serve({"/docs/": page("Docs", PROSE + menu), **pages})

    def unread(query):
        return [entry.url for entry in library.search(Search(query=query)).unread]

    for _ in range(2):
        library.add(f"{site.url}/docs/", max_pages=1, delay_ms=0)
        assert unread("how do I bleed a brake") == [f"{site.url}/docs/p7"]
    assert unread("truing") == [f"{site.url}/docs/wheel-truing"]
    assert unread("docs") == unread("truing site:larch.example") == unread("truing -wheel") == []
    library.get(Get(url=f"{site.url}/docs/p7"))
    assert unread("bleed") == []
    library.remove(f"{site.url}/docs/", everything_below=True)
    assert unread("truing") == []
