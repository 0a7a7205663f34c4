"""Searching, comparing and feeding products that have variants."""

from xml.etree import ElementTree

import pytest

from agentlayer.service.publishing.export import export_site
from support.business import act
from support.html import product
from support.installation import Installation
from support.keys import bearer, make_key
from support.platforms import Goods, Shopify, stock


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    cotton = Goods(20, "Cotton Sheet", {"Queen": "22.00", "King": "39.95", "Cot": "9.00"})
    origin = Shopify([*stock(), cotton])
    origin.routes["/products/salt-pepper-mill"] = product("Salt & Pepper Mill", "24.00")
    origin.routes["/"] += '<a href="/products/cushion">Cushion</a>'
    origin.routes["/products/cushion"] = product("Cushion", "15.00", "CU-1")
    layer = Installation(tmp_path_factory.mktemp("shopping"))
    layer.snapshot = layer.analyse(origin.url)
    origin.close()
    yield layer
    layer.close()


def search(shop, **arguments):
    found = act(shop, "search_products", arguments).json()["products"]
    return [(p["name"], p.get("variant", {}).get("name"), p["price"]["amount"]) for p in found]


def feed(shop):
    items = ElementTree.fromstring(shop.client.get("/ai/site/feeds/google.xml").content)
    rows = [{f.tag.partition("}")[2]: f.text for f in item} for item in items.iter("item")]
    return {row["title"]: row for row in rows}


@pytest.mark.parametrize(
    ("arguments", "variant", "amount"),
    [
        ({"query": "linen queen"}, "Queen", "35.95"),
        ({"query": "LINEN sheets, king"}, "King", "39.95"),
        ({"query": "linen california king"}, "California King", "44.95"),
        ({"query": "linen", "maxPrice": 25}, "Twin", "19.95"),
        ({"query": "linen", "minPrice": 36, "inStock": True}, "California King", "44.95"),
        ({"query": "linen"}, None, "19.95"),
    ],
)
def test_the_variant_that_matched_is_named(shop, arguments, variant, amount):
    assert search(shop, **arguments)[0] == ("Linen Sheet", variant, amount)


def test_a_match_has_its_variants_stock_and_link(shop):
    king, *_ = act(shop, "search_products", {"query": "linen king"}).json()["products"]
    assert king["availability"] == "OutOfStock" and king["url"].endswith("?variant=1002")
    assert king["variant"]["options"] == {"Size": "King"} and king["sku"] == "LL-1002"


def test_a_variant_is_found_by_its_sku(shop):
    assert search(shop, query="ll-1001") == [("Linen Sheet", "Queen", "35.95")]


def test_a_filter_applies_to_the_variant_that_was_asked_for(shop):
    assert search(shop, query="queen", maxPrice=25) == [("Cotton Sheet", "Queen", "22.00")]


def test_the_last_of_many_variants_is_found(tmp_path):
    sizes = {f"Size {number}": "9.00" for number in range(45)} | {"Emperor": "99.00"}
    origin, layer = Shopify([Goods(10, "Sheet", sizes)]), Installation(tmp_path)
    layer.analyse(origin.url)
    origin.close()
    assert search(layer, query="emperor") == [("Sheet", "Emperor", "99.00")]
    layer.close()


def test_a_variant_with_no_price_does_not_borrow_anothers(tmp_path):
    origin = Shopify([Goods(10, "Sheet", {"Twin": "9.00", "Bespoke": "0.00"})])
    layer = Installation(tmp_path)
    layer.analyse(origin.url)
    origin.close()
    (bespoke,) = act(layer, "search_products", {"query": "bespoke"}).json()["products"]
    assert "price" not in bespoke and list(feed(layer)) == ["Sheet - Twin"]
    layer.close()


def test_sorting(shop):
    cheapest, dearest = search(shop, sort="Price"), search(shop, sort="-price")
    assert cheapest[:2] == [("Cotton Sheet", "Cot", "9.00"), ("Peg 12", None, "12.50")]
    assert dearest[0] == ("Linen Sheet", "California King", "44.95")
    assert search(shop, query="linen sheet", sort="price") == [("Linen Sheet", "Twin", "19.95")]
    names = [name for name, *_ in search(shop, sort="name")]
    assert names == sorted(names) and len(names) == 6


def test_products_are_compared_variant_by_variant(shop):
    rows = act(shop, "get_products", {"keys": ["Linen Sheet", "Cotton Sheet"]}).json()[
        "differences"
    ]
    assert rows.keys() == {"price", "price (Queen)", "availability (King)"}
    assert [price["amount"] for price in rows["price (Queen)"].values()] == ["35.95", "22.00"]
    assert rows["price"]["product/cotton-sheet"]["maxAmount"] == "39.95"


def test_the_feed_has_an_item_for_each_variant(shop, tmp_path):
    rows = feed(shop)
    king, mill = rows["Linen Sheet - King"], rows["Salt & Pepper Mill"]
    assert (king["price"], king["availability"], king["size"]) == (
        "39.95 EUR",
        "out_of_stock",
        "King",
    )
    assert king["item_group_id"] == rows["Linen Sheet - Twin"]["item_group_id"]
    assert (mill["price"], mill["sale_price"]) == ("30.00 EUR", "24.00 EUR")
    assert len({row["id"] for row in rows.values()}) == len(rows) == 10
    export_site(shop.runtime, shop.snapshot, tmp_path, None)
    exported = (tmp_path / "feeds/google.xml").read_text("utf-8")
    assert exported == shop.client.get("/ai/site/feeds/google.xml").text


def test_readiness_says_what_the_feed_leaves_out(shop):
    report = shop.client.get("/api/v1/sites/site/score", headers=bearer(make_key(shop, "read")))
    (fix,) = (fix for fix in report.json()["fixes"] if fix["check"] == "product_feed")
    (example,) = fix["evidence"]["examples"]
    assert example["note"] == "Cushion: no availability, no image and no description"


def test_the_feed_holds_only_sure_and_corrected_facts(tmp_path):
    origin, layer = Shopify(stock()), Installation(tmp_path)
    origin.routes["/products/salt-pepper-mill"] = product("Salt & Pepper Mill", "21.00")
    layer.analyse(origin.url)
    origin.close()
    assert "Salt & Pepper Mill" not in feed(layer)
    for correction in (
        {"entity": "product/salt-pepper-mill", "field": "price", "value": "31.00"},
        {"entity": "product/linen-sheet", "field": "price.Twin", "value": "18.00"},
        {"entity": "product/peg-12", "hide": True},
        {"entity": "product/peg-13", "field": "price", "hide": True},
    ):
        owner = bearer(make_key(layer, "write"))
        reply = layer.client.post("/api/v1/sites/site/corrections", json=correction, headers=owner)
        assert reply.is_success, reply.text
    prices = {title: row.get("sale_price", row["price"]) for title, row in feed(layer).items()}
    paths = ("entities", "products.json", "changes", "search?q=peg", "llms-full.txt")
    served = [layer.client.get(f"/ai/site/{path}").text for path in paths]
    layer.close()
    assert (prices["Salt & Pepper Mill"], prices["Linen Sheet - Twin"]) == (
        "31.00 EUR",
        "18.00 EUR",
    )
    assert not any(title.startswith("Peg") for title in prices)
    assert not any("13.50" in text for text in served)
