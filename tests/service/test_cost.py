"""What a recrawl costs the database and the site follows what has changed."""

from datetime import timedelta
from itertools import count

import pytest
from sqlalchemy import select

from agentlayer.core.clock import now
from agentlayer.service.pipeline import crawling
from agentlayer.service.readiness import scores
from agentlayer.store.blobs import blobs
from support.html import product
from support.origin import Reply
from support.shop import prices, stock


@pytest.fixture(autouse=True)
def hourly_runs(monkeypatch):
    hours, start = count(), now() - timedelta(days=3)
    monkeypatch.setattr(crawling, "now", lambda: start + timedelta(hours=next(hours)))


@pytest.mark.both_databases
def test_an_unchanged_run_stores_only_its_times(layer, serve, monkeypatch):
    def stored():
        rows = layer.runtime.store.database.rows(select(blobs))
        return {row["digest"]: len(row["content"]) for row in rows}

    monkeypatch.setattr(scores, "MAX_HISTORY", 2)
    shop = serve(stock(3))
    layer.analyse(shop.url)
    for _ in range(3):
        before, snapshot = stored(), layer.analyse(shop.url)
        assert 0 < sum(size for name, size in stored().items() if name not in before) < 200
    assert len(stored()) == len(before)
    assert len(layer.runtime.store.scores.latest(snapshot.site, 10)) == 2
    seen = {fact.last_seen for entity in snapshot.knowledge.entities for fact in entity.facts}
    assert seen == {page.checked_at for page in snapshot.pages.read} == {snapshot.revision.as_of}


@pytest.mark.parametrize("is_truthful", [True, False])
def test_a_truthful_lastmod_puts_changed_pages_first(layer, serve, is_truthful):
    def sitemap(_):
        dates = days if is_truthful else dict.fromkeys(days, next(requests))
        entries = (
            f"<url><loc>{shop.url}{path}</loc><lastmod>{day}</lastmod></url>"
            for path, day in dates.items()
        )
        return Reply(f"<urlset>{''.join(entries)}</urlset>", type="text/xml")

    def asked_for():
        shop.requests.clear()
        layer.analyse(shop.url, max_pages=5)
        return {path for path in shop.paths if path in days}

    requests, days = count(1), dict.fromkeys(stock(8), "2030-01-01")
    shop = serve(stock(8) | {"/sitemap.xml": sitemap})
    layer.analyse(shop.url)
    layer.analyse(shop.url)
    just_checked = asked_for()
    for path in just_checked:
        shop.routes[path], days[path] = (
            product(f"Spoke {path[-1]}", "99", f"SP-{path[-1]}"),
            "2030-02-02",
        )
    others = asked_for() - just_checked
    assert list(prices(layer).values()).count("99.00") == (2 if is_truthful else 0)
    assert len(others) == (2 if is_truthful else 4)  # the rest keep their turn
