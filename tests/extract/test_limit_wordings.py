"""Many wordings of terms, and of sentences that only look like terms."""

from pathlib import Path

import pytest

from agentlayer.core.document import SiteContext
from agentlayer.core.page import Page
from agentlayer.core.values import Limit
from agentlayer.extract.pipeline.interpret import interpret
from agentlayer.extract.policies.kinds import COMPARABLE
from agentlayer.extract.reading.parse import parse
from agentlayer.language.detection import likely_locale
from support.company import site
from support.html import json_ld, page

HOME = "https://larch.example/"
MAIN_KINDS = (COMPARABLE | {"notice", "minimum_term", "trial", "deposit"}) - {"interest"}


def sure_limits(body, path="terms", lang="en"):
    document = parse(Page(HOME + path, page(path, body, lang=lang).encode()))
    context = SiteContext(url=HOME, language=lang, country=likely_locale(lang)[2])
    claims = interpret(document, context).claims
    return [c.value for c in claims if isinstance(c.value, Limit) and not c.doubt]


def main_limits(*arguments):
    return {f"{x.kind} {x.value}" for x in sure_limits(*arguments) if x.kind in MAIN_KINDS}


def wordings():
    lines = Path(__file__).with_name("limit_sentences.txt").read_text("utf-8").splitlines()
    for line in lines[1:]:
        if line.startswith("["):
            lang = line.strip("[]")
        else:
            sentence, _, stated = line.partition(" =>")
            yield lang, sentence, {limit.strip() for limit in stated.split(",") if limit}


@pytest.mark.parametrize(("lang", "sentence", "stated"), list(wordings()))
def test_a_sentence_gives_the_limits_that_it_states(lang, sentence, stated):
    assert main_limits(f"<p>{sentence}</p>", "terms", lang) == stated
    assert main_limits(f"<p>{sentence}</p>", "visiting", lang) <= stated


@pytest.mark.parametrize(
    "sentence",
    [
        "Most companies charge a 50% cancellation fee.",
        "You need a 10% deposit to get most mortgages.",
        "My parcel arrived in 2 days, great delivery!",
        "Shipping containers from $2,500.",
        "Sheds from £15 a week with no deposit.",
    ],
)
def test_what_a_page_says_in_passing_is_no_term(sentence):
    assert main_limits(f"<p>{sentence}</p>", "visiting") == set()


def test_a_comparison_states_no_terms():
    body = "<p>Start a 14-day free trial.</p>"
    assert main_limits(body, "features") == {"trial 14"}
    assert main_limits(body, "larch-vs-oak") == set()


def test_a_title_opens_terms_on_any_page():
    body = "<h2>Booking policy</h2><p>Keys are collected within 2 hours of arrival.</p>"
    assert [(x.kind, x.value) for x in sure_limits(body, "cabins")] == [("other", 2)]


def test_a_band_of_order_values_is_the_condition_of_its_fee():
    body = "<table><tr><td>$20 to $50<td>$6<tr><td>$51 to $90<td>$9</table>"
    fees = {(x.value, x.condition) for x in sure_limits(body, "shipping")}
    assert fees == {(6, "$20 to $50"), (9, "$51 to $90")}


def test_a_bare_share_goes_on_from_the_refund_before_it():
    body = "<p>Cancel 9 days before for a refund of 90%. From 2 to 8 days before: 40%.</p>"
    assert {x.value for x in sure_limits(body) if x.kind == "refund"} == {90, 40}


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [("We charge $15 per additional guest.", "surcharge"), ("A $15 key fee applies.", "other")],
)
def test_a_charge_on_top_is_a_term_on_any_page(sentence, kind):
    assert [(x.kind, x.value) for x in sure_limits(f"<p>{sentence}</p>", "cabins")] == [(kind, 15)]


def test_two_products_own_fees_are_no_conflict():
    def body(name, fee):
        marked = json_ld({"@type": "Product", "name": name, "offers": {"price": 90}})
        return f"{marked}<p>Mainland delivery costs £{fee}.</p>"

    known = site({"products/bell": body("bell", 3), "products/rack": body("rack", 8)})
    facts = known.by_key["policy/shipping"].facts_of("limits")
    assert sorted((fact.value.value, fact.rivals) for fact in facts) == [(3, ()), (8, ())]


def test_48_hours_do_not_dispute_2_working_days():
    known = site({"delivery": "<p>Delivery takes 2 working days.", "": "<p>Delivery in 48 hours."})
    assert not any(fact.rivals for fact in known.by_key["policy/shipping"].facts_of("limits"))


def test_the_right_to_withdraw_does_not_dispute_a_longer_time_for_returns():
    def is_disputed(terms):
        known = site({"returns": "<p>Return an item within 30 days.", "terms": f"<p>{terms}"})
        return any(fact.rivals for fact in known.by_key["policy/returns"].facts_of("limits"))

    assert not is_disputed("You may cancel your order within 14 days of receiving the goods.")
    assert is_disputed("You may return an item within 14 days.")


def test_a_bracket_gives_another_place_its_own_threshold():
    limits = sure_limits("<p>Free delivery over £60 (Highlands £100).", "delivery")
    assert {(x.kind, x.value, x.condition) for x in limits} == {
        ("free_threshold", 60, ""),
        ("free_threshold", 100, "Highlands"),
    }


def test_a_reminder_is_no_notice_to_cancel():
    body = "<p>We require 48 hours notice. We send a reminder 24 hours before your appointment."
    assert main_limits(body, "cancellation-policy") == {"notice 48"}


def test_a_price_under_a_heading_about_deposits_is_no_deposit():
    body = "<h2>Prices and deposits</h2><p>A site costs from $349, with seven pages and a logo.</p>"
    assert main_limits(body) == set()
