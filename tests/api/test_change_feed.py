import json
from xml.etree import ElementTree

import pytest

from support.command import command
from support.html import product
from support.shop import returns, stock

ATOM = {"": "http://www.w3.org/2005/Atom"}
NAME = "Bell <b> & Co"


@pytest.fixture
def changed(layer, serve):
    """A new price, then a new limit, then a new SKU."""
    bell = lambda *offer: product("Bell", *offer).replace('"Bell"', f'"{NAME}"')  # noqa: E731
    site = serve({"/p/bell": bell("9.00"), "/returns": returns(), **stock(1)})
    for change in (
        {},
        {"/p/bell": bell("11.00")},
        {"/returns": returns(14)},
        {"/p/bell": bell("11.00", "BE-1")},
    ):
        site.routes |= change
        layer.analyse(site.url)
    return layer


def fields(feed):
    return [change["field"] for change in feed["changes"]]


@pytest.mark.both_databases
def test_the_cursor_and_the_filters(changed):
    first = changed.get("changes", limit=2)
    rest = changed.client.get(first["next"]).json()
    assert (fields(first), fields(rest), "next" in rest) == (["price", "limits"], ["sku"], False)
    assert changed.get("changes", after=rest["cursor"]) == rest | {"changes": []}
    critical = changed.get("changes", severity="CRITICAL")
    assert (fields(critical), critical["cursor"]) == (["price", "limits"], rest["cursor"])
    assert fields(changed.get("changes", entity="policy")) == ["limits"]
    assert fields(changed.get("changes", entity=first["changes"][0]["entity"])) == ["price", "sku"]
    assert fields(changed.get("changes", until="2020-01-01")) == []
    assert len(fields(changed.get("changes", since="2020-01-01T00:00:00+02:00"))) == 3
    for query, status in (("after=x", 422), ("severity=bad", 422), (f"after={10**30}", 410)):
        assert changed.client.get(f"/ai/site/changes?{query}").status_code == status
    action = changed.client.post("/ai/site/actions/get_changes", json={"severity": "critical"})
    assert action.json() == critical


@pytest.mark.both_databases
def test_atom_gives_the_newest_first_in_plain_words(changed):
    reply = changed.client.get("/ai/site/changes.atom?severity=critical")
    entries = ElementTree.fromstring(reply.content).findall("entry", ATOM)
    limit, price = (entry.findtext("title", namespaces=ATOM) for entry in entries)
    assert reply.headers["content-type"].startswith("application/atom+xml")
    assert "30 days" in limit and price.endswith("price went from 9.00 EUR to 11.00 EUR")


def test_the_commands(changed):
    cursor = json.loads(command(changed, "changes", "--json").stdout)["cursor"]
    made = command(changed, "correct", "site", "Spoke 1", "price", "2,00")
    assert "2.00 EUR" in made.stdout and "1.50 EUR" in made.stdout
    feed = json.loads(command(changed, "changes", "--after", cursor, "--json").stdout)
    assert [change["cause"] for change in feed["changes"]] == ["correction"]
