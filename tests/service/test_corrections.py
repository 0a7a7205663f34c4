import pytest

from agentlayer.core.access import LOCAL
from agentlayer.core.corrections import NewCorrection
from agentlayer.core.document import SiteContext
from agentlayer.core.errors import InvalidInput, NotFound
from agentlayer.core.values import Limit, Money
from agentlayer.service.corrections.corrections import correct, list_corrections, undo_matching
from agentlayer.service.corrections.typed_values import typed_value
from agentlayer.service.pipeline.run import rebuild
from support.html import product
from support.shop import alerts, brief, prices, returns, stock

SITE = SiteContext(url="https://larch.example/", country="GB")
MONTHLY = Money(amount=9, currency="EUR", per="month")
WINDOW = Limit(kind="window", value=30, unit="days")


@pytest.fixture
def shop(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00"), "/returns": returns(), **stock(2)})
    layer.analyse(site.url)
    return site


def fix(layer, entity, field="", value=None, hide=False):
    request = NewCorrection(entity=entity, field=field, value=value, hide=hide)
    return correct(layer.runtime, LOCAL, "site", request)


def test_an_override_is_the_owners_and_the_sites_value_is_tracked_beneath(layer, shop):
    fix(layer, " Product/Bell ", "PRICE", "7,50")
    shop.routes["/p/bell"] = product("Bell", "11.00")
    rebuild(layer.runtime, layer.analyse(shop.url).site)
    assert prices(layer)["Bell"] == "7.50"
    (price,) = [f for f in layer.get("entities/product/bell")["facts"] if f["field"] == "price"]
    assert price["evidence"] == [{"method": "owner"}]
    (report,) = list_corrections(layer.runtime, LOCAL, "site")
    assert (report.value["amount"], report.site_value["amount"]) == ("7.50", "11.00")
    undo_matching(layer.runtime, LOCAL, "site", NewCorrection(entity="bell"))
    assert prices(layer)["Bell"] == "11.00"
    told = [
        (c["cause"], c["severity"], c["after"]["amount"]) for c in layer.get("changes")["changes"]
    ]
    assert told == [
        ("correction", "critical", "7.50"),
        ("site", "info", "11.00"),
        ("correction", "critical", "11.00"),
    ]


def test_what_is_hidden_stays_out_of_the_files_and_the_feed(layer, shop):
    fix(layer, "product/bell", hide=True)
    fix(layer, "product/spoke-1", "price", hide=True)
    shop.routes |= {"/p/bell": product("Bell", "11.00")}
    shop.routes |= {"/p/spoke-1": product("Spoke 1", "77.00", "SP-1")}
    layer.analyse(shop.url)
    products = {p["name"]: p for p in layer.get("products.json")["products"]}
    assert "Bell" not in products and "price" not in products["Spoke 1"]
    feed = layer.get("changes")["changes"]
    assert [(c["type"], c["cause"], "before" in c) for c in feed] == [
        ("removed", "correction", False)
    ] * 2


def test_an_entity_and_a_field_are_found_as_an_owner_would_name_them(layer, shop):
    assert fix(layer, "sp-2", "Prices", "3").entity == "product/spoke-2"
    made = fix(layer, "Spoke-1", "hour.saturday", "closed")
    assert (made.entity, made.field, made.part) == ("product/spoke-1", "hours", "Sa")


def test_a_corrected_limit_outlives_the_sites_own_change(layer, shop):
    fix(layer, "policy/returns", "limits", "60 Days")
    shop.routes["/returns"] = returns(14)
    layer.analyse(shop.url)
    (policy,) = layer.get("policies.json")["policies"]
    assert [limit["value"] for limit in policy["limits"]] == [60]
    assert [event["cause"] for event in alerts(layer)] == ["correction"]


def test_a_correction_in_mid_crawl_loses_neither_itself_nor_the_run(layer, shop):
    def correct_then_reply(_):
        fix(layer, "product/spoke-1", "availability", "out of stock")
        return product("Bell", "11.00")

    shop.routes["/p/bell"] = correct_then_reply
    layer.analyse(shop.url)
    assert brief(alerts(layer)) == [
        ("added", "Spoke 1", "availability", "critical"),
        ("changed", "Bell", "price", "critical"),
    ]
    products = {p["name"]: p for p in layer.get("products.json")["products"]}
    assert products["Spoke 1"]["availability"] == "OutOfStock"


def test_a_bad_correction_names_its_fault_and_changes_nothing(layer, shop):
    for arguments, error, cause in [
        (("product/horn", "price", "5"), NotFound, "no entity.*product/bell"),
        (("product/bell", "hours.Someday", "9-5"), InvalidInput, "one day"),
        (("product/bell", "hours.Mo", "9-12 or so"), InvalidInput, "Give hours"),
        (("product/bell", "cost", "5"), InvalidInput, "no field"),
        (("product/bell", "price"), InvalidInput, "its value"),
        (("product/bell", "price", "1,200"), InvalidInput, "two ways"),
        (("product/bell", "price", "-5"), InvalidInput, "Give a price"),
        (("product/bell", "price", {"amount": "x"}), InvalidInput, "amount"),
        (("product/bell", "specs", "5"), InvalidInput, "which part"),
        (("policy/returns", "limits", '{"kind": "a", "value": NaN}'), InvalidInput, "finite"),
        (("product/bell", "name", None, True), InvalidInput, "whole entity"),
        (("product/bell", "gtin", None, True), NotFound, "to hide"),
    ]:
        with pytest.raises(error, match=cause):
            fix(layer, *arguments)
    assert layer.get("context.json")["revision"] == 1


@pytest.mark.parametrize(
    ("field", "sent", "current", "value"),
    [
        ("price", " 12,50 ", MONTHLY, MONTHLY.replace(amount=12.5)),
        ("price", 12.5, MONTHLY, MONTHLY.replace(amount=12.5)),
        ("price", "1.200,00 €", None, Money(amount=1200, currency="EUR")),
        ("price", "90 usd per Year", MONTHLY, Money(amount=90, currency="USD", per="year")),
        ("price", '{"amount": "3", "currency": "GBP"}', MONTHLY, Money(amount=3, currency="GBP")),
        ("limits", "1 week", WINDOW, WINDOW.replace(value=1, unit="weeks")),
        ("hours", "9-12, 13.30 – 17:00", None, ("09:00-12:00", "13:30-17:00")),
        ("hours", "9am - 1pm", None, ("09:00-13:00",)),
        ("hours", ["00:00-24:00"], None, ("00:00-24:00",)),
        ("hours", ["08:00-12:00", "22:00-02:00"], None, ("08:00-12:00", "22:00-02:00")),
        ("hours", ["10:00-02:00"], None, ("10:00-02:00",)),
        ("hours", ["01:00-05:00"], None, ("01:00-05:00",)),
        ("hours", "9-13", None, ("09:00-13:00",)),
        ("hours", "Closed", None, ()),
        ("phones", "020 7946 0123", None, "+442079460123"),
        ("availability", "Sold out", None, "OutOfStock"),
    ],
)
def test_values_as_people_type_them(field, sent, current, value):
    assert typed_value(field, "", sent, current, SITE) == value
