"""A typing error, a restore, a wrong clock or a full disk loses nothing."""

import sys
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest

from agentlayer.core import clock
from agentlayer.core.access import LOCAL
from agentlayer.core.corrections import NewCorrection
from agentlayer.service.corrections.corrections import correct, list_corrections
from agentlayer.service.jobs.sweep import sweep
from agentlayer.service.operations.backup import back_up
from agentlayer.service.operations.management import SiteChange, update_site
from support.html import product
from support.installation import Installation
from support.keys import bearer, make_key
from support.shop import prices, stock


@pytest.fixture
def layer(tmp_path, database):
    with closing(Installation(tmp_path / "home", allow_networks="127.0.0.1/32", **database)) as own:
        yield own


@pytest.fixture
def shop(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00"), **stock(2)})
    layer.analyse(site.url)
    return site


def set_price(layer, price, entity="product/bell"):
    correct(layer.runtime, LOCAL, "site", NewCorrection(entity=entity, field="price", value=price))


def move(layer, url):
    update_site(layer.runtime, LOCAL, "site", SiteChange(url=url))
    sweep(layer.runtime)


@pytest.mark.both_databases
def test_corrections_and_history_outlast_a_wrong_address(layer, shop, serve):
    shop.routes["/p/bell"] = product("Brass Bell", "9.00")  # its key stays product/bell
    layer.analyse(shop.url)
    set_price(layer, "7")
    before = layer.get("entities/product/bell")["facts"]
    move(layer, f"{shop.url}/typo/")
    assert prices(layer)["Brass Bell"] == "7.00"
    move(layer, serve({"/p/bell": product("Bell", "30.00")}).url)
    assert (prices(layer), list_corrections(layer.runtime, LOCAL, "site")) == (
        {"Bell": "30.00"},
        [],
    )
    move(layer, shop.url)
    after = layer.get("entities/product/bell")["facts"]
    assert prices(layer)["Brass Bell"] == "7.00"
    assert [f.get("history") for f in after] == [f.get("history") for f in before]


@pytest.mark.parametrize("path", ["/ai/site/changes", "/api/v1/changes"])
def test_a_cursor_from_after_the_backup_is_refused(layer, shop, tmp_path, path):
    headers = bearer(make_key(layer, "read"))

    def feed(installation, after=""):
        return installation.client.get(path, params={"after": after}, headers=headers)

    set_price(layer, "1")
    early = feed(layer).json()["cursor"]
    back_up(layer.runtime.settings, tmp_path / "copy")
    set_price(layer, "2")
    late = feed(layer).json()["cursor"]
    with closing(Installation(tmp_path / "copy")) as restored:
        for count, price in enumerate("345", 1):
            set_price(restored, price)
            assert feed(restored, late).status_code == 410
            assert len(feed(restored, early).json()["changes"]) == count


@contextmanager
def a_year_ahead():
    real = clock.now
    with pytest.MonkeyPatch.context() as patch:
        for name, module in list(sys.modules.items()):
            if name.startswith("agentlayer.") and vars(module).get("now") is real:
                patch.setattr(module, "now", lambda: real() + timedelta(days=365))
        yield


@pytest.mark.both_databases
def test_runs_with_the_clock_ahead_erase_nothing_and_stop_no_recrawl(layer, shop):
    set_price(layer, "1", "Spoke 1")
    feed, logged = layer.get("changes"), layer.runtime.store.audit.newest(100, None)
    layer.runtime.recorder._pruned_on = None
    with a_year_ahead():
        for _ in range(6):
            layer.analyse(shop.url)
        layer.ask("Is there a car park?")
        layer.runtime.recorder.flush()
    assert layer.get("changes")["changes"] == feed["changes"] != []
    assert logged[0] in layer.runtime.store.audit.newest(100, None)
    shop.routes["/p/bell"] = product("Bell", "11.00")
    sweep(layer.runtime)
    assert prices(layer)["Bell"] == "11.00"
    assert len(layer.get("changes")["changes"]) == 2


def test_a_correction_that_is_published_is_not_reported_as_failed(layer, shop):
    cache = layer.home / "cache"
    cache.rename(layer.home / "aside")
    cache.write_text("No index can be written below a file, as on a full disk.")
    body = {"entity": "Bell", "field": "price", "value": "7"}
    headers = bearer(make_key(layer, "write"))
    reply = layer.client.post("/api/v1/sites/site/corrections", json=body, headers=headers)
    assert (reply.status_code, prices(layer)["Bell"]) == (201, "7.00")
