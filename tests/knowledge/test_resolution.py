"""One offer, however many pages mention it."""

from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.doubts import Doubt
from agentlayer.knowledge.build import build_knowledge
from support.html import json_ld, page
from support.offers import NOW, claims_of, knowledge_of, offers, prices


def listed(title, *pairs, **more):
    boxes = "".join(f"<div><h3>{name}</h3><p>€{amount}</p></div>" for name, amount in pairs)
    return page(title, f"<div>{boxes}</div>", **more)


PRICES = listed("Prices", ("Full bike service", 90), ("Wheel build", 60), ("Brake bleed", 25))
SURE = [
    ("Full bike service", "90.00 EUR"),
    ("Wheel build", "60.00 EUR"),
    ("Brake bleed", "25.00 EUR"),
]


def test_a_teaser_joins_its_offer_as_evidence():
    pages = {"/prices": PRICES, "/": listed("Larch", ("Bike service", 90), ("Wheel builds", 60))}
    assert prices(pages) == SURE
    assert len(offers(pages)[0].fact("price").evidence) == 2


def test_a_teaser_in_other_words_is_in_doubt():
    pages = {"/prices": PRICES, "/": listed("Larch", ("The works", 90), ("New hoops", 60))}
    assert prices(pages) == SURE
    assert {found.reason for found in knowledge_of(pages).suggestions} == {Doubt.REPEAT}


def test_a_changed_price_leaves_no_stale_twin():
    stale = listed("Workshop", ("Full service for bikes", 80), ("Tubeless set-up", 35))
    pages = {"/prices": PRICES, "/workshop": stale}
    assert prices(pages) == [*SURE, ("Tubeless set-up", "35.00 EUR")]
    assert [found.reason for found in knowledge_of(pages).suggestions] == [Doubt.OTHER_PRICE]


def test_two_menus_keep_their_own_dishes_at_one_price():
    lunch = listed("Lunch menu", ("Green curry", 12), ("Soup", 6))
    dinner = listed("Dinner menu", ("Red curry", 12), ("Sorbet", 6))
    assert len(prices({"/lunch-menu": lunch, "/dinner-menu": dinner})) == 4


def test_a_translation_joins_the_original():
    german = listed("Preise", ("Inspektion", 90), ("Laufradbau", 60), ("Entlüften", 25), lang="de")
    assert prices({"/prices": PRICES, "/de/preise": german}) == SURE


def test_a_price_list_full_of_per_is_no_italian_translation():
    rates = listed("Rates", *((f"Room {n}", f"{n}0 per person per night") for n in range(1, 9)))
    assert {claim.subject.language for claim in claims_of({"/rates": rates})} == {""}


def test_markup_that_restates_a_list_in_other_words_adds_no_offer():
    def marked(name, price):
        sold = {"price": price, "priceCurrency": "EUR"}
        return json_ld({"@type": "Service", "name": name, "offers": sold})

    head = marked("Complete overhaul", 90) + marked("Hand-made wheel build", 60)
    pages = {"/prices": PRICES.replace("</title>", f"</title>{head}")}
    assert (prices(pages), knowledge_of(pages).suggestions) == (SURE, ())


def test_a_page_for_each_town_is_one_service_unless_prices_differ():
    def towns(*amounts):
        pages = {}
        for town, amount in zip(("Cork", "Ennis", "Sligo"), amounts, strict=True):
            name, sold = f"Bike Repair in {town}", {"price": amount, "priceCurrency": "EUR"}
            head = json_ld({"@type": "Service", "name": name, "offers": sold})
            pages[f"/areas/{town}"] = page(name, head=head)
        return prices(pages)

    assert towns(40, 40, 40) == [("Bike Repair", "40.00 EUR")]
    assert len(towns(40, 50, 60)) == 3


NAMES = st.sampled_from(["Service", "Full service", "Wheel build", "Wheel", "Book now", "Fitting"])
LISTS = st.lists(st.tuples(NAMES, st.sampled_from([20, 30, 45])), min_size=1, max_size=4)


@given(st.tuples(LISTS, LISTS, LISTS), st.permutations(range(3)))
def test_the_order_of_pages_changes_nothing(lists, order):
    paths = ("/", "/prices", "/workshop")
    claims = [claims_of({p: listed("Larch", *own)}) for p, own in zip(paths, lists, strict=True)]

    def outcome(numbers):
        ordered = [claim for number in numbers for claim in claims[number]]
        knowledge = build_knowledge(ordered, {claim.url: NOW for claim in ordered}, {})
        return knowledge.by_key, {found.id: found for found in knowledge.suggestions}

    assert outcome(order) == outcome(range(3))
