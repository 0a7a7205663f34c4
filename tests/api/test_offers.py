from support.html import product


def test_the_demo_sites_offers(demo):
    items = demo.get("products.json")["products"] + demo.get("services.json")["services"]
    euros = {"currency": "EUR"}
    monthly = euros | {"per": "month", "tax": "included"}
    assert {item["name"]: item.get("price") or item["priceNote"] for item in items} == {
        "FW10 Borehole Pump": euros | {"amount": "1200.00"},
        "B-450 Booster Set": euros | {"amount": "389.00"},
        "Garden 2.99 Rain Barrel Pump": euros | {"amount": "84.50"},
        "Drain 7 Cellar Pump": euros | {"amount": "159.00"},
        "Heritage Hand Pump": euros | {"amount": "245.00"},
        "Home": monthly | {"amount": "9.00"},
        "Farm": monthly | {"amount": "24.00"},
        "Estate": "Custom pricing",
        "Pump installation": euros | {"amount": "320.00", "from": True},
        "Pump repair": euros | {"amount": "75.00", "per": "hour"},
    }
    assert len(items) == 10
    assert not any("disputed" in item for item in items)


def test_a_conflict_is_published_with_both_quotes(layer, serve):
    html = product("Bell", "9.00").replace("<p>€9.00</p>", "<p>€12.00</p>")
    site = serve({"/p/bell": html})
    layer.analyse(site.url)
    (conflict,) = layer.get("conflicts")["conflicts"]
    assert (conflict["entity"], conflict["field"]) == ("product/bell", "price")
    assert [(c["value"]["amount"], c["method"], c["quote"]) for c in conflict["claims"]] == [
        ("12.00", "labelled", "Bell\n€12.00"),
        ("9.00", "markup", '"price": "9.00"'),
    ]
    assert layer.get("products.json")["products"][0]["disputed"] == ["price"]
