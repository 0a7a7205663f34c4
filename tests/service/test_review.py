"""The review list, decisions on it, and what an owner adds."""

import json

import pytest

from agentlayer import AgentLayer
from agentlayer.core.access import LOCAL
from agentlayer.core.errors import InvalidInput, NotFound
from agentlayer.core.review import Merge, NewAnswer, NewEntity
from agentlayer.service.access.analytics import site_analytics
from agentlayer.service.corrections.additions import add_entities, merge_offers, publish_answers
from support.html import PROSE, page, product
from support.keys import bearer, make_key
from support.owner import doubt_the_bell, faqs, fix, offers, pages_text, review, undo
from support.shop import alerts, brief, prices, returns, stock

RETURNING = {"Can I return it?": "You may return unused bicycles within 14 days of delivery."}


def add(layer, **entity):
    return add_entities(layer.runtime, LOCAL, "site", [NewEntity(**entity)])[0]


def test_an_accepted_offer_is_published_and_follows_the_site(layer, serve, monkeypatch):
    doubt_the_bell(monkeypatch)
    site = serve({"/p/bell": product("Bell", "9.00"), **stock(2)})
    assert layer.analyse(site.url).revision.waiting == 1
    (item,) = review(layer)
    assert (item.kind, item.name, item.value["amount"]) == ("offer", "Bell", "9.00")
    (rejected,) = review(layer, "reject", item.id)
    layer.analyse(site.url)
    assert review(layer) == [] and "Bell" not in offers(layer)
    undo(layer, rejected)
    review(layer, "accept", kind="offer")
    site.routes["/p/bell"] = product("Bell", "11.00")
    layer.analyse(site.url)
    assert review(layer) == [] and prices(layer)["Bell"] == "11.00"
    assert brief(alerts(layer))[-1] == ("changed", "Bell", "price", "critical")


def test_an_offer_is_mended_as_it_is_accepted_and_its_page_stays(layer, serve, monkeypatch):
    doubt_the_bell(monkeypatch)
    layer.analyse(serve({"/p/bell": product("Bell", "9.00")}).url)
    before = pages_text(layer)
    review(layer, "accept", review(layer)[0].id, name="Brass bell", value="from €12")
    assert offers(layer)["Brass bell"]["price"] == {
        "amount": "12.00",
        "currency": "EUR",
        "from": True,
    }
    assert pages_text(layer) == before


@pytest.mark.parametrize("decision", ["accept", "reject"])
def test_a_settled_conflict_stays_settled(layer, serve, decision):
    site = serve({"/returns": returns(), "/faq": faqs(RETURNING)})
    layer.analyse(site.url)
    (item,) = review(layer)
    sides = [item.value["value"], item.others[0].value["value"]]
    won, lost = sides if decision == "accept" else sides[::-1]
    review(layer, decision, item.id)
    layer.analyse(site.url)
    assert review(layer) == layer.get("conflicts")["conflicts"] == []
    told = json.dumps([layer.get("policies.json"), layer.get("faqs.json")]) + pages_text(layer)
    assert f"{won} days" in told and f"{lost} days" not in told


@pytest.mark.both_databases
def test_questions_leave_when_answered_or_dismissed(layer, serve):
    site = serve({"/about": page("About")})
    layer.analyse(site.url)
    for question in ("Is there parking?", "is there parking", "Do you sell unicycles?"):
        layer.ask(question)
    parking, unicycles = review(layer)
    assert (parking.kind, parking.count) == ("question", 2)
    with pytest.raises(InvalidInput, match="give its answer"):
        review(layer, "accept", parking.id)
    review(layer, "accept", parking.id, value="Yes, six spaces behind the shop.")
    review(layer, "reject", unicycles.id)
    layer.analyse(site.url)
    assert review(layer) == [] and site_analytics(layer.runtime, LOCAL, "site").unanswered == ()
    reply = layer.ask("Is there parking?")
    assert "six spaces" in reply["answer"] and reply["citations"][0]["source"] == "owner"
    again = NewAnswer(question="IS THERE PARKING", answer="Yes, eight spaces.")
    publish_answers(layer.runtime, LOCAL, "site", [again])
    (faq,) = layer.get("faqs.json")["faqs"]
    assert (faq["answer"], faq["source"]) == ("Yes, eight spaces.", "owner")


def test_an_added_offer_must_match_its_quote_and_asks_when_that_goes(layer, serve):
    line = "<p>Ask in the workshop about truing a wheel, which comes to {} all in.</p>" + PROSE
    site = serve({"/about": page("About", line.format("17.50")), **stock(1)})
    layer.analyse(site.url)
    truing = {"type": "service", "name": "Wheel truing", "url": "/about"}
    for price, quote, cause in [
        ("17.50", "truing costs 17.50", "does not hold the quote"),
        ("1750", "comes to 1750", "does not hold the quote"),
        ("18", "which comes to 17.50", "does not hold 18.00 EUR"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            add(layer, **truing, price=price, quote=quote)
    made = add(layer, **truing, price="17.50", quote="Truing a wheel which comes to 17.50")
    price = layer.get(f"entities/{made.entity}")["facts"][1]
    assert price["evidence"][0]["quote"] == "truing a wheel, which comes to 17.50"
    site.routes["/about"] = page("About", line.format("19.00"))
    layer.analyse(site.url)
    (item,) = (item for item in review(layer) if item.correction)
    review(layer, "accept", item.id, value="19")
    assert offers(layer)["Wheel truing"]["price"]["amount"] == "19.00"
    assert not any(item.correction for item in review(layer))
    assert len(undo(layer, made)) == 2 and "Wheel truing" not in offers(layer)


def test_a_location_is_added_and_can_be_hidden(layer, serve):
    layer.analyse(serve({"/about": page("About")}).url)
    fields = {
        "street": "4 Mill Lane",
        "city": "York",
        "hours": "Sat 9-1",
        "phones": "+441904496002",
    }
    add(layer, type="location", name="York shop", fields=fields)
    (place,) = layer.get("company.json")["locations"]
    assert (place["name"], place["hours"]) == ("York shop", {"Sa": ["09:00-13:00"]})
    fix(layer, "York shop", hide=True)
    assert "locations" not in layer.get("company.json")


def test_merged_offers_stay_one(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00"), "/p/glocke": product("Glocke", "9.00", "G1")})
    layer.analyse(site.url)
    (made,) = merge_offers(layer.runtime, LOCAL, "site", [Merge(entity="Glocke", into="Bell")])
    layer.analyse(site.url)
    assert [(name, offer["sku"]) for name, offer in offers(layer).items()] == [("Bell", "G1")]
    undo(layer, made)
    assert set(offers(layer)) == {"Bell", "Glocke"}


@pytest.mark.both_databases
def test_one_bad_item_changes_nothing(layer, serve):
    layer.analyse(serve(stock(1)).url)
    wanted = [NewEntity(type="product", name=name, price="5") for name in ("Horn", "spoke 1")]
    with pytest.raises(InvalidInput, match=r"Item 2: product/spoke-1 has that name"):
        add_entities(layer.runtime, LOCAL, "site", wanted)
    with pytest.raises(NotFound, match="waits for review"):
        review(layer, "accept", "0123456789")
    assert layer.get("context.json")["revision"] == 1


def test_a_search_that_failed_only_on_its_filter_is_no_gap(layer, serve):
    layer.analyse(serve(stock(2)).url)
    for query in ("spoke", "unicycle"):
        layer.client.post("/ai/site/actions/search_products", json={"query": query, "maxPrice": 1})
    assert [item.name for item in review(layer)] == ["unicycle"]


def test_the_api_does_what_the_commands_do(layer, serve):
    layer.analyse(serve({"/returns": returns(), "/faq": faqs(RETURNING), **stock(2)}).url)
    key = bearer(make_key(layer, "write"))

    def send(route, **body):
        return layer.client.post(f"/api/v1/sites/site/{route}", json=body, headers=key)

    (item,) = layer.client.get("/api/v1/sites/site/review", headers=key).json()["items"]
    assert send("review", decision="Accept", ids=[item["id"]]).json()["corrections"][0]["value"]
    assert send("review", decision="accept", ids=[item["id"]]).status_code == 404
    assert send("answers", question="Is there parking?", answer="Yes.").status_code == 201
    assert send("entities", type="service", name="Fitting", price="from 40").status_code == 201
    assert send("merges", entity="Spoke 2", into="Spoke 1").status_code == 201
    assert set(offers(layer)) == {"Spoke 1", "Fitting"}


def test_python_does_what_the_commands_do(tmp_path, serve):
    with AgentLayer(tmp_path) as python:
        python.analyse(
            serve({"/returns": returns(), "/faq": faqs(RETURNING), **stock(2)}).url,
            slug="site",
            delay_ms=0,
        )
        assert python.sites()[0].waiting == 1
        python.accept("site", python.review("site")[0].id)
        python.answer("site", "Is there parking?", "Yes.")
        python.add("site", "service", "Fitting", price="from 40")
        python.merge("site", "Spoke 2", "Spoke 1")
        assert (
            python.correct("site", "Fitting", "price", "45", exact=True).value["amount"] == "45.00"
        )
        assert len(python.undo("site", *(one.id for one in python.corrections("site")))) == 5
        assert python.reject("site", kind="conflict") and python.review("site") == []


def test_a_question_leaves_once_a_correction_answers_it(layer, serve):
    layer.analyse(serve({"/about": page("About")}).url)
    assert not layer.ask("What is your phone number?")["answered"] and review(layer)
    fix(layer, "company", "phones", "+44 113 496 0101")
    assert review(layer) == []


def test_a_rejected_offer_stays_out_when_a_later_run_is_sure_of_it(layer, serve, monkeypatch):
    site = serve({"/p/bell": product("Bell", "9.00"), **stock(2)})
    with monkeypatch.context() as patch:
        doubt_the_bell(patch)
        layer.analyse(site.url)
    review(layer, "reject", kind="offer")
    layer.analyse(site.url)
    assert "Bell" not in offers(layer) and alerts(layer) == []


def test_a_false_conflict_is_dismissed_and_nothing_else_changes(layer, serve):
    site = serve({"/returns": returns(), "/faq": faqs(RETURNING)})
    layer.analyse(site.url)
    before = pages_text(layer)
    (made,) = review(layer, "dismiss", review(layer)[0].id)
    layer.analyse(site.url)
    assert (made.kind, made.field) == ("dismiss", "limits") and pages_text(layer) == before
    assert review(layer) == layer.get("conflicts")["conflicts"] == []


def test_another_page_may_offer_something_of_the_same_name(layer, serve):
    line = "The branch in the hills has a bell too, and asks 12.50 for it"
    layer.analyse(
        serve(
            {"/p/bell": product("Bell", "9.00"), "/hills": page("Hills", f"<p>{line}</p>{PROSE}")}
        ).url
    )
    add(layer, type="product", name="Bell", price="12.50", url="/hills", quote=line)
    published = layer.get("products.json")["products"]
    assert [bell["price"]["amount"] for bell in published] == ["9.00", "12.50"]


@pytest.mark.parametrize("earlier", ["renamed", "merged", "rejected"])
def test_an_added_offer_never_takes_over_another(layer, serve, earlier):
    layer.analyse(serve({"/p/bell": product("Bell", "9.00", "B-1"), **stock(1)}).url)
    if earlier == "merged":
        (made,) = merge_offers(layer.runtime, LOCAL, "site", [Merge(entity="Bell", into="Spoke 1")])
    else:
        how = {"field": "name", "value": "Brass bell"} if earlier == "renamed" else {"reject": True}
        made = fix(layer, "Bell", **how)
    before = offers(layer)
    add(layer, type="product", name="Bell", price="30")
    after = offers(layer)
    assert "sku" not in after.pop("Bell") and after == before
    undo(layer, made)
    bells = [one for one in layer.get("products.json")["products"] if one["name"] == "Bell"]
    assert {one["price"]["amount"] for one in bells} == {"9.00", "30.00"}
