from datetime import timedelta

import pytest

from agentlayer.core.clock import now
from agentlayer.service.pipeline import crawling, stamps
from agentlayer.service.pipeline.run import rebuild, recrawl
from support.html import PROSE, links, page, product
from support.origin import Reply
from support.shop import CLAUSE, alerts, brief, prices, returns, stock

BELL = product("Bell", "9.00", "BE-1")


@pytest.fixture
def shop(layer, serve):
    site = serve({"/p/bell": BELL, "/returns": returns(), **stock()})
    layer.analyse(site.url)
    return site


def link(site, *paths):
    known = [path for path in site.routes if path != "/"]
    site.routes["/"] = page("Larch Cycles", PROSE + links(*known, *paths))


def test_a_first_analysis_and_an_unchanged_recrawl_make_no_events(layer, shop):
    layer.analyse(shop.url)
    assert layer.get("changes") == {"changes": [], "cursor": "0", "revision": 2}


@pytest.mark.both_databases
def test_a_new_price_is_one_event_with_both_quotes_and_a_step_of_history(layer, shop):
    for price in ("11.00", "12.00"):
        shop.routes["/p/bell"] = product("Bell", price, "BE-1")
        layer.analyse(shop.url)
    first, second = alerts(layer)
    assert brief([first]) == [("changed", "Bell", "price", "critical")]
    assert (first["before"]["amount"], first["after"]["amount"]) == ("9.00", "11.00")
    assert "9.00" in first["quotes"]["before"] and "11.00" in first["quotes"]["after"]
    assert (second["cause"], second["url"]) == ("site", f"{shop.url}/p/bell")
    (price,) = [f for f in layer.get("entities/product/bell")["facts"] if f["field"] == "price"]
    assert [step["after"]["amount"] for step in price["history"]] == ["11.00", "12.00"]


def test_a_new_limit_is_one_event(layer, shop):
    shop.routes["/returns"] = returns(14)
    layer.analyse(shop.url)
    (event,) = alerts(layer)
    assert (event["field"], event["before"]["value"], event["after"]["value"]) == ("limits", 30, 14)


def test_new_wording_is_one_event_and_a_new_dateline_is_none(layer, shop):
    shop.routes["/returns"] = returns(clause=f"{CLAUSE}</p><p>Last updated on 3 March 2031.")
    layer.analyse(shop.url)
    assert alerts(layer) == []
    reworded = "Frames that were painted or built to order cannot be taken back."
    shop.routes["/returns"] = returns(clause=reworded)
    layer.analyse(shop.url)
    (event,) = alerts(layer)
    assert (event["field"], event["severity"]) == ("wording", "critical")
    assert event["quotes"] == {"before": CLAUSE, "after": reworded}


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [
        ("Orders placed in 2031 are refundable.", "Orders placed in 2031 are not refundable.", 1),
        ("We reply to letters in two to three days.", "We reply to letters in 2-3 days.", 0),
    ],
)
def test_a_year_hides_no_new_wording_and_spelling_a_number_is_none(
    layer, serve, before, after, count
):
    site = serve({"/returns": returns(clause=before)})
    layer.analyse(site.url)
    site.routes["/returns"] = returns(clause=after)
    layer.analyse(site.url)
    assert len(alerts(layer)) == count


def test_a_clause_that_goes_needs_a_second_run(layer, shop):
    shop.routes["/returns"] = returns(clause="")
    layer.analyse(shop.url)
    assert alerts(layer) == []
    layer.analyse(shop.url)
    assert [(event["field"], event["before"]) for event in alerts(layer)] == [("wording", CLAUSE)]


@pytest.mark.parametrize("without_it", [Reply("", 404), Reply("", 410), page("Our story")])
def test_a_removal_needs_proof_on_two_runs(layer, shop, without_it):
    for reply in (without_it, Reply("", 500)):
        shop.routes["/p/bell"] = reply
        layer.analyse(shop.url)
        assert (alerts(layer), prices(layer)["Bell"]) == ([], "9.00")
    shop.routes["/p/bell"] = without_it
    layer.analyse(shop.url)
    assert "Bell" not in prices(layer)
    shop.routes["/p/bell"] = BELL
    layer.analyse(shop.url)
    assert brief(alerts(layer)) == [
        ("removed", "Bell", None, "critical"),
        ("added", "Bell", None, "notable"),
    ]


@pytest.mark.parametrize("glitch", [Reply("", 404), page("Our story")])
def test_what_is_missed_once_and_comes_back_raises_nothing(layer, shop, glitch):
    for reply in (glitch, BELL, glitch, BELL):
        shop.routes["/p/bell"] = reply
        layer.analyse(shop.url)
    assert alerts(layer) == []


def test_a_doubt_survives_a_rebuild(layer, shop):
    shop.routes["/p/bell"] = page("Our story")
    rebuild(layer.runtime, layer.analyse(shop.url).site)
    assert "Bell" in prices(layer)
    layer.analyse(shop.url)
    assert brief(alerts(layer)) == [("removed", "Bell", None, "critical")]


def test_a_fact_that_could_not_be_rechecked_shows_when_it_was_last_seen(layer, shop, monkeypatch):
    monkeypatch.setattr(crawling, "now", lambda: now() + timedelta(hours=6))
    shop.routes["/p/bell"] = Reply("", 500)
    layer.analyse(shop.url)
    seen = {p["name"]: p["lastSeen"] for p in layer.get("products.json")["products"]}
    assert seen["Bell"] < seen["Spoke 1"] == layer.get("context.json")["asOf"]


def test_a_product_added_to_the_site_is_notable(layer, shop):
    shop.routes["/p/pump"] = product("Pump", "20.00", "PU-1")
    link(shop)
    layer.analyse(shop.url)
    assert brief(alerts(layer)) == [("added", "Pump", None, "notable")]


def test_a_product_read_for_the_first_time_is_only_info(layer, serve):
    site = serve(stock())
    layer.analyse(site.url, max_pages=4)
    layer.analyse(site.url, max_pages=50)
    assert [change["severity"] for change in layer.get("changes")["changes"]] == ["info"] * 3


@pytest.mark.parametrize("old_page", [Reply("", 404), Reply("", 301, headers={"Location": "/new"})])
@pytest.mark.both_databases
def test_a_page_that_moves_keeps_its_product(layer, serve, old_page):
    site = serve({"/p/bell": product("Bell", "9.00"), **stock(3)})
    layer.analyse(site.url)
    site.routes |= {"/p/bell": old_page, "/new": product("Bell", "9.00")}
    link(site)
    for _ in range(2):
        layer.analyse(site.url)
    assert alerts(layer) == []
    assert layer.get("entities/product/bell")["url"] == f"{site.url}/new"


def test_excluding_pages_raises_nothing(layer, shop):
    for _ in range(2):
        snapshot = layer.analyse(shop.url, exclude=["/p/*"])
    assert (alerts(layer), prices(layer), snapshot.revision.warning) == ([], {}, "")


@pytest.mark.parametrize(
    "trouble", [Reply("", 404), page("Hello", "<p>Our new shop opens on Monday.</p>")]
)
def test_when_much_vanishes_the_facts_are_kept_and_the_run_is_flagged(layer, shop, trouble):
    before = prices(layer)
    shop.routes |= dict.fromkeys(stock(), trouble)
    for _ in range(3):
        snapshot = layer.analyse(shop.url)
    assert (alerts(layer), prices(layer)) == ([], before)
    assert "Their facts are kept" in snapshot.revision.warning


@pytest.mark.parametrize("how", ["accepted", "after a week"])
def test_what_vanished_goes_in_the_end(layer, shop, monkeypatch, how):
    shop.routes |= dict.fromkeys(stock(), Reply("", 404))
    site = layer.analyse(shop.url).site
    if how == "after a week":
        monkeypatch.setattr(crawling, "now", lambda: now() + timedelta(days=8))
    recrawl(layer.runtime, site, accept_removals=how == "accepted")
    assert recrawl(layer.runtime, site).revision.warning == ""
    assert [change["type"] for change in alerts(layer)] == ["removed"] * 6


def test_a_better_extractor_raises_nothing_and_hides_nothing(layer, serve, monkeypatch):
    from agentlayer.service.pipeline import intake

    site = serve({"/p/bell": BELL, **stock(2)})
    with monkeypatch.context() as older:
        older.setattr(intake, "interpret_packed", lambda *_: b'{"type": "other"}')
        older.setattr(stamps, "code_stamp", lambda _: "an older release")
        assert not layer.analyse(site.url).knowledge.entities
    site.routes["/p/bell"] = product("Bell", "11.00", "BE-1")
    layer.analyse(site.url)
    assert len(prices(layer)) == 3
    assert brief(layer.get("changes")["changes"]) == [("changed", "Bell", "price", "critical")]
