import json

import pytest

from agentlayer.core.access import LOCAL
from agentlayer.core.corrections import Correction, NewCorrection
from agentlayer.core.errors import InvalidInput, NotFound
from agentlayer.service.corrections.corrections import list_corrections, undo_matching
from agentlayer.service.pipeline.run import rebuild
from support.html import PROSE, page, product
from support.owner import contact, faqs, fix, offers, pages_text, review, smock, undo
from support.shop import alerts, brief, prices, returns, stock


@pytest.fixture
def shop(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00"), "/returns": returns(), **stock(2)})
    layer.analyse(site.url)
    return site


@pytest.mark.both_databases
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


@pytest.mark.both_databases
def test_what_is_hidden_stays_out_of_the_files_and_the_feed(layer, shop):
    fix(layer, "product/bell", hide=True)
    fix(layer, "product/spoke-1", "price", hide=True)
    shop.routes |= {"/p/bell": product("Bell", "11.00")}
    shop.routes |= {"/p/spoke-1": product("Spoke 1", "77.00", "SP-1")}
    layer.analyse(shop.url)
    products = {p["name"]: p for p in layer.get("products.json")["products"]}
    assert "Bell" not in products and "price" not in products["Spoke 1"]
    feed = alerts(layer)
    assert [(c["type"], c["cause"], "before" in c) for c in feed] == [
        ("removed", "correction", False)
    ] * 2


def test_an_entity_and_a_field_are_found_as_an_owner_would_name_them(layer, shop):
    assert fix(layer, "sp-2", "Prices", "3").entity == "product/spoke-2"
    made = fix(layer, "Company", "hour.saturday", "closed")
    assert (made.field, made.part) == ("hours", "Sa")


def test_a_corrected_limit_outlives_the_sites_own_change(layer, shop):
    fix(layer, "policy/returns", "limits", "60 Days")
    shop.routes["/returns"] = returns(14)
    layer.analyse(shop.url)
    (policy,) = layer.get("policies.json")["policies"]
    assert [limit["value"] for limit in policy["limits"]] == [60]
    assert [event["cause"] for event in alerts(layer)] == ["correction"]


@pytest.mark.both_databases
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
        (("company", "hours.Someday", "9-5"), InvalidInput, "one day"),
        (("company", "hours.Mo", "9-12 or so"), InvalidInput, "Give hours"),
        (("product/bell", "cost", "5"), InvalidInput, "no field"),
        (("company", "question", "Do you deliver?"), InvalidInput, "company has no field"),
        (("company", "emails", "not an email"), InvalidInput, "email addresses"),
        (("product/bell", "price"), InvalidInput, "its value"),
        (("product/bell", "price", "1.200"), InvalidInput, "two ways"),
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


def test_adding_keeps_a_list_and_what_was_added_can_be_hidden(layer, serve):
    layer.analyse(serve({"/contact": contact()}).url)
    fix(layer, "company", "phones", "0113 496 0101", add=True)
    fix(layer, "company", "emails", "a@larch.example; B@larch.example", add=True)
    company = layer.get("company.json")
    assert company["phones"] == ["+442079460123", "+441134960101"]
    assert company["emails"] == ["shop@larch.example", "a@larch.example", "b@larch.example"]
    hidden = [
        fix(layer, "company", "phones", n, hide=True) for n in ("020 7946 0123", "01134960101")
    ]
    assert "phones" not in layer.get("company.json")
    undo(layer, hidden[1])
    assert layer.get("company.json")["phones"] == ["+441134960101"]


def test_a_week_of_hours_sets_its_days_and_the_page_follows(layer, serve):
    layer.analyse(serve({"/contact": contact()}).url)
    made = fix(layer, "company", "hours", "Thu-Fri 9-5, Sat closed")
    assert [one.part for one in (made, *made.also)] == ["Th", "Fr", "Sa"]
    hours = layer.get("company.json")["hours"]
    assert (hours["Mo"], hours["Fr"], hours["Sa"]) == (["08:00-18:00"], ["09:00-17:00"], [])
    assert "[corrected by the owner: Sa closed]" in pages_text(layer)
    assert "10am" not in pages_text(layer)


def test_each_variant_stays_right(layer, serve):
    site = serve({"/p/smock": smock()})
    layer.analyse(site.url)
    for field, value in (("price", "50"), ("availability", "pre-order")):
        with pytest.raises(InvalidInput, match="variants of Smock differ"):
            fix(layer, "Smock", field, value)

    def published():
        product = offers(layer)["Smock"]
        sizes = [(v["price"]["amount"], v["availability"]) for v in product["variants"]]
        return product["price"]["amount"], product["availability"], sizes

    fix(layer, "Smock", "price.Small", "42")
    fix(layer, "Smock", "variants.SM-2", "47")
    fix(layer, "Smock", "variants.Large", "in stock")
    assert published() == ("42.00", "InStock", [("42.00", "InStock"), ("47.00", "InStock")])
    site.routes["/p/smock"] = smock(small="OutOfStock")
    layer.analyse(site.url)
    assert published()[2] == [("42.00", "OutOfStock"), ("47.00", "InStock")]
    assert ("changed", "Smock", "availability", "critical") in brief(alerts(layer))[-2:]
    fix(layer, "Smock", "availability", "sold out")
    assert published()[1:] == ("OutOfStock", [("42.00", "OutOfStock"), ("47.00", "OutOfStock")])


def test_one_price_reaches_variants_that_share_it(layer, serve):
    layer.analyse(serve({"/p/smock": smock(large_price="40.00")}).url)
    fix(layer, "Smock", "price", "50")
    assert "40.00" not in json.dumps(offers(layer)) + pages_text(layer)


def test_an_owner_can_add_a_limit_of_a_kind_that_has_no_cue(layer, serve):
    layer.analyse(serve({"/returns": returns()}).url)
    fix(layer, "policy/returns", "limits.booking_notice", "3 days")
    [policy] = layer.get("policies.json")["policies"]
    assert ("booking_notice", 3) in [(x["kind"], x["value"]) for x in policy["limits"]]


def test_a_corrected_value_is_the_only_one_in_key_points_faqs_and_pages(layer, serve):
    asked = {
        "Can I return a bicycle?": "You may return unused bicycles within 14 days of delivery.",
        "How do I reach you?": "Ring (020) 7946-0123. Our 14 mechanics answer within 14 days.",
    }
    layer.analyse(serve({"/returns": returns(), "/faq": faqs(asked), "/contact": contact()}).url)
    fix(layer, "policy/returns", "limits.window", "60 days")
    fix(layer, "company", "phones", "0113 496 0101")
    returning, reaching = layer.get("faqs.json")["faqs"]
    assert "within [corrected by the owner: 60 days] of" in returning["answer"]
    assert reaching["answer"] == (
        "Ring [corrected by the owner: +441134960101]. Our 14 mechanics answer within 14 days."
    )
    assert returning["corrected"] and reaching["corrected"]
    told = [layer.get("context.json"), layer.get("policies.json"), layer.ask("Can I return it?")]
    everything = json.dumps(told) + pages_text(layer)
    assert [old for old in ("30 days", "14 days of", "7946") if old in everything] == []


def test_a_corrected_price_changes_no_other_figure(layer, serve):
    listed = "<h2>Bell</h2><p>€9.00</p><h2>Horn</h2><p>€9.00</p><p>Free delivery over €9.00.</p>"
    routes = {"/p/bell": product("Bell", "9.00"), "/p/horn": product("Horn", "9.00")}
    visit = page("Visit", "<p>We have 9 stands, and parking costs €9.00.</p>" + PROSE)
    layer.analyse(serve(routes | {"/shop": page("Shop", listed), "/visit": visit}).url)
    before = pages_text(layer)
    fix(layer, "Bell", "price", "12")
    after = pages_text(layer)
    assert after.count("[corrected by the owner: 12.00 EUR]") == 2
    assert after.replace("[corrected by the owner: 12.00 EUR]", "€9.00") == before


def test_a_misread_offer_is_rejected_and_its_page_stays(layer, shop):
    before = pages_text(layer)
    fix(layer, "Bell", reject=True)
    assert "Bell" not in offers(layer) and pages_text(layer) == before


def test_words_take_a_prices_place(layer, shop):
    fix(layer, "Bell", "price", "on request")
    assert (
        "price" not in offers(layer)["Bell"] and offers(layer)["Bell"]["priceNote"] == "on request"
    )
    fix(layer, "Bell", "price", "free")
    assert prices(layer)["Bell"] == "0.00" and "priceNote" not in offers(layer)["Bell"]


def test_a_correction_asks_for_review_when_the_site_changes_beneath_it(layer, shop):
    fix(layer, "Bell", "price", "7")
    for price, decision, published in (("11.00", "accept", "7.00"), ("12.00", "reject", "12.00")):
        assert review(layer) == []
        shop.routes["/p/bell"] = product("Bell", price)
        assert layer.analyse(shop.url).revision.waiting == 1
        (item,) = review(layer)
        assert (item.value["amount"], item.others[0].value["amount"]) == ("7.00", price)
        review(layer, decision, item.id)
        assert prices(layer)["Bell"] == published


@pytest.mark.both_databases
def test_corrections_stored_by_the_first_release_keep_their_effect(layer, serve):
    routes = {"/p/smock": smock(), "/p/bell": product("Bell", "9.00"), "/contact": contact()}
    site = layer.analyse(serve(routes).url).site
    facts = layer.get("entities/product/smock")["facts"]
    part = next(fact["part"] for fact in facts if fact["field"] == "variants")
    small = {"name": "Small", "price": {"amount": "41.00", "currency": "EUR"}}
    company, variant = "organisation/larch-cycles", {"field": "variants", "part": part}
    emails = [{"field": "emails", "part": "alarchexample", "value": "a@larch.example"}]
    stored = [
        {"entity": "product/bell"},
        {"entity": company, "field": "phones", "part": "9460123"},
        {"entity": company, "field": "emails", "values": emails},
        {"entity": "product/smock", **variant, "values": [variant | {"value": small}]},
    ]
    at = {"at": "2026-01-01T00:00:00Z"}
    layer.runtime.store.corrections.replace(site, [Correction(**c, **at) for c in stored])
    rebuild(layer.runtime, site)
    assert list(offers(layer)) == ["Smock"] and offers(layer)["Smock"]["variants"][0] == small
    published = layer.get("company.json")
    assert published["emails"] == ["a@larch.example"] and "phones" not in published
    assert "Bell" not in pages_text(layer) and "7946" not in pages_text(layer)


def test_a_location_that_moves_is_no_longer_called_by_its_old_street(layer, serve):
    address = "<address>14 Mill Street<br>York YO1 7HH</address>"
    layer.analyse(serve({"/contact": contact(more=address)}).url)
    fix(layer, "14 Mill Street", "street", "2 Quay Road")
    names = [entity["name"] for entity in layer.get("entities", type="location")["entities"]]
    assert names == ["2 Quay Road"] and "Mill Street" not in pages_text(layer)
