"""What becomes of an owner's corrections when a run no longer finds what they were about."""

import pytest

from agentlayer.core.access import LOCAL
from agentlayer.core.errors import InvalidInput
from agentlayer.core.review import Merge
from agentlayer.service.corrections.additions import merge_offers
from agentlayer.service.corrections.corrections import list_corrections
from agentlayer.service.pipeline import draft
from agentlayer.service.pipeline.run import rebuild, recrawl
from support.command import command
from support.html import product
from support.keys import make_key
from support.origin import Reply
from support.owner import contact, faqs, fix, offers, pages_text, review, smock, undo
from support.shop import alerts, brief, prices, returns, stock


@pytest.fixture
def shop(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00"), **stock(2)})
    layer.analyse(site.url)
    return site


def stored(layer):
    return layer.runtime.store.sites.find("site")


def withdraw(layer, site, path):
    site.routes[path] = Reply("", 404)
    for _ in range(2):
        layer.analyse(site.url)


def miss_the_bell(layer, monkeypatch):
    """As after an upgrade to extractors that make nothing of it."""
    build = draft.build_knowledge

    def without_it(claims, *others):
        return build([claim for claim in claims if claim.subject.name != "Bell"], *others)

    monkeypatch.setattr(draft, "build_knowledge", without_it)
    return rebuild(layer.runtime, stored(layer))


def test_a_corrected_offer_that_the_site_withdraws_goes_and_its_owner_is_asked(layer, shop):
    fix(layer, "Bell", "price", "7")
    withdraw(layer, shop, "/p/bell")
    (item,) = review(layer)
    assert (item.kind, item.name, item.value["amount"]) == ("offer", "Bell", "7.00")
    assert "page is gone" in item.reason and "Bell" not in offers(layer)
    assert ("removed", "Bell", None, "critical") in brief(alerts(layer))
    review(layer, "reject", item.id)
    assert not review(layer) and not list_corrections(layer.runtime, LOCAL, "site")


def test_left_undecided_the_correction_returns_with_its_offer(layer, shop):
    fix(layer, "Bell", "price", "7")
    withdraw(layer, shop, "/p/bell")
    shop.routes["/p/bell"] = product("Bell", "9.00")
    layer.analyse(shop.url)
    assert prices(layer)["Bell"] == "7.00" and not review(layer)


def test_an_owner_can_keep_an_offer_that_is_no_longer_read(layer, shop, monkeypatch):
    fix(layer, "Bell", "price", "7")
    assert miss_the_bell(layer, monkeypatch).revision.waiting == 1
    (item,) = review(layer)
    assert "still names it" in item.reason and item.url == f"{shop.url}/p/bell"
    kept, *_ = review(layer, "accept", item.id)
    assert (offers(layer)["Bell"]["key"], prices(layer)["Bell"]) == ("product/bell", "7.00")
    assert offers(layer)["Bell"]["url"] == item.url
    assert not review(layer) and "9.00" not in pages_text(layer)

    undo(layer, kept)
    assert "Bell" not in offers(layer)
    review(layer, "accept", review(layer)[0].id, name="Brass bell", value="8")
    shop.routes["/p/bell"] = product("Bell", "8.00", "BL-1")
    monkeypatch.undo()
    layer.analyse(shop.url)
    bell = offers(layer)["Brass bell"]
    assert (bell["price"]["amount"], bell["sku"], len(offers(layer))) == ("8.00", "BL-1", 3)


def test_an_offer_whose_price_was_not_corrected_can_be_given_one(layer, serve):
    site = serve({"/p/smock": smock(), **stock(2)})
    layer.analyse(site.url)
    fix(layer, "Smock", "price.Large", "47")
    withdraw(layer, site, "/p/smock")
    (item,) = review(layer)
    assert "None" not in command(layer, "review", "site").stdout
    layer.client.post("/sign-in", data={"key": make_key(layer, "admin")})
    shown = layer.client.get("/sites/site/review").text
    assert "Take my value back" in shown and "None" not in shown
    review(layer, "accept", item.id, value="from €40")
    assert prices(layer)["Smock"] == "40.00"


@pytest.mark.both_databases
def test_a_correction_of_the_first_format_is_named_by_its_key(layer, shop, monkeypatch):
    fix(layer, "Bell", "price", "7")
    store, site = layer.runtime.store, stored(layer)
    (made,) = store.corrections.of(site)
    store.corrections.amend(site, made.replace(name="", stated=None))
    miss_the_bell(layer, monkeypatch)
    review(layer, "accept", review(layer)[0].id)
    assert prices(layer)["Bell"] == "7.00"


def test_an_owners_answer_can_outlast_the_sites_question(layer, serve):
    site = serve({"/faq": faqs({"Is there parking?": "No.", "Do you ship?": "Yes, by post."})})
    layer.analyse(site.url)
    fix(layer, "Is there parking?", "answer", "Six spaces behind the shop.")
    site.routes["/faq"] = faqs({"Do you ship?": "Yes, by post.", "Do you hire?": "At weekends."})
    for _ in range(2):
        layer.analyse(site.url)
    review(layer, "accept", review(layer)[0].id)
    assert "Six spaces" in layer.ask("Is there parking?")["answer"]


def test_part_of_a_policy_cannot_be_published_alone(layer, serve):
    site = serve({"/returns": returns(), **stock(3)})
    layer.analyse(site.url)
    fix(layer, "policy/returns", "limits.window", "14 days")
    withdraw(layer, site, "/returns")
    with pytest.raises(InvalidInput, match="Reject"):
        review(layer, "accept", review(layer)[0].id)


@pytest.mark.parametrize("how", ["hide", "reject", "merge"])
def test_nobody_is_asked_about_an_offer_that_they_took_away(layer, shop, monkeypatch, how):
    fix(layer, "Bell", "price", "7")
    if how == "merge":
        merge_offers(layer.runtime, LOCAL, "site", [Merge(entity="Bell", into="Spoke 1")])
    else:
        fix(layer, "Bell", **{how: True})
    assert not review(layer)
    miss_the_bell(layer, monkeypatch)
    assert not review(layer)


@pytest.mark.parametrize("how", ["missed", "merged"])
def test_a_hidden_price_stays_hidden_without_its_offer(layer, shop, monkeypatch, how):
    fix(layer, "Bell", "price", hide=True)
    if how == "missed":
        miss_the_bell(layer, monkeypatch)
    else:
        merge_offers(layer.runtime, LOCAL, "site", [Merge(entity="Bell", into="Spoke 1")])
    assert "9.00" not in pages_text(layer)


def test_what_is_hidden_stays_so_at_a_new_address(layer, shop, serve):
    shop.routes["/p/bell"] = product("Bell", "11.00")
    layer.analyse(shop.url)
    fix(layer, "Bell", hide=True)
    moved = serve({"/p/bell": product("Bell", "11.00"), **stock(2)})
    layer.runtime.store.sites.save_settings(stored(layer).replace(url=moved.url))
    recrawl(layer.runtime, stored(layer))
    told = f"{layer.get('changes')} {offers(layer)} {pages_text(layer)}"
    assert "bell" not in told.lower() and "Spoke 1" in told


def test_keeping_a_corrected_list_keeps_what_was_added_and_hidden_since(layer, serve):
    site = serve({"/contact": contact()})
    layer.analyse(site.url)
    fix(layer, "company", "emails", "a@larch.example, b@larch.example")
    fix(layer, "company", "emails", "c@larch.example", add=True)
    fix(layer, "company", "emails", "b@larch.example", hide=True)
    site.routes["/contact"] = contact(email="new@larch.example")
    layer.analyse(site.url)
    before = layer.get("company.json")["emails"]
    review(layer, "accept", kind="conflict")
    assert layer.get("company.json")["emails"] == before == ["a@larch.example", "c@larch.example"]


@pytest.mark.parametrize(("change", "gained"), [({"hide": True}, None), ({"value": "B-2"}, "B-2")])
def test_a_merged_copy_gives_its_facts_as_corrected(layer, serve, change, gained):
    pages = {"/p/bell": product("Bell", "9.00"), "/p/glocke": product("Glocke", "9.00", "B-1")}
    layer.analyse(serve(pages).url)
    fix(layer, "Glocke", "sku", **change)
    merge_offers(layer.runtime, LOCAL, "site", [Merge(entity="Glocke", into="Bell")])
    assert offers(layer)["Bell"].get("sku") == gained
