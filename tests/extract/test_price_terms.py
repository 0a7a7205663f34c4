"""What stands beside an amount decides what the amount means."""

import pytest

from support.html import page
from support.offers import prices


def price_of(shown):
    cards = "".join(f"<div><h3>{name}</h3>{shown}</div>" for name in ("Home", "Farm"))
    return list(prices({"/pricing": page("Prices", f"<div>{cards}</div>")})[0][1:])


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [
        ("£19.99 every 4 weeks", "19.99 GBP per 4 weeks"),
        ("$90 / 3 months", "90.00 USD per 3 months"),
        ("30 € tous les 2 mois", "30.00 EUR per 2 months"),
        ("$3 per 1M tokens", "3.00 USD per 1M tokens"),
        ("$0.005/recording", "0.005 USD per recording"),
        ("$20 / Blue", "20.00 USD"),
        ("$9/mo no commitment", "9.00 USD per month (no commitment)"),
        ("$9 per month billed annually", "9.00 USD per month (billed annually)"),
        ("$30 (members $20)", "30.00 USD"),
        ("$0 for 30 days", "0.00 USD (for 30 days)"),
        ("$25 and up", "from 25.00 USD"),
        ("£30ph", "30.00 GBP per hour"),
        ("$9 not including VAT", "9.00 USD (tax excluded)"),
        ("From just £60", "from 60.00 GBP"),
    ],
)
def test_terms(shown, wanted):
    assert price_of(f"<p>{shown}</p>")[0] == wanted


def test_an_introductory_price_says_how_long_it_lasts():
    assert price_of("<p>$1/month for the first 3 months</p><p>then $39/month</p>") == [
        "1.00 USD per month (for the first 3 months)",
        "39.00 USD per month",
    ]


@pytest.mark.parametrize("other", ["$35.60 / kg", "$5.90 / kg", "$100 / year"])
def test_the_next_amounts_terms_are_its_own(other):
    assert price_of(f"<p>$8.90</p><p>{other}</p>")[0] == "8.90 USD"


def test_monthly_payments_on_credit_are_no_price():
    assert price_of("<p>$699</p><p>$117/mo with special financing</p>") == ["699.00 USD"]


def test_tax_that_only_the_classes_name():
    shown = "<p class='price-including-tax'>£24</p><p class='price-excluding-tax'>£20</p>"
    assert price_of(shown) == ["24.00 GBP (tax included)", "20.00 GBP (tax excluded)"]


def test_cents_in_a_box_with_the_period():
    shown = "<div>$19</div><div><span class='fractional-part'>99</span> <span>Monthly</span></div>"
    assert price_of(shown) == ["19.99 USD per month"]


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [
        ("Adults £12, children £6", ["12.00 GBP (Adults)", "6.00 GBP (children)"]),
        ("$20 monthly or $200 annually", ["20.00 USD per month", "200.00 USD per year"]),
        ("$30</p><p>Member price: $24", ["30.00 USD", "24.00 USD (Member price)"]),
    ],
)
def test_the_words_between_two_amounts_go_to_the_right_one(shown, wanted):
    assert price_of(f"<p>{shown}</p>") == wanted


@pytest.mark.parametrize("joint", [", or", " or", " ·"])
def test_billing_that_opens_the_next_line_is_about_the_amount_above(joint):
    assert price_of(f"<p>$12/month</p><p>billed annually{joint} $15 billed monthly</p>") == [
        "12.00 USD per month (billed annually)",
        "15.00 USD per month (billed monthly)",
    ]


def test_a_year_s_total_does_not_take_the_monthly_period():
    assert (
        price_of("<p>$15/month</p><p>or $144 billed annually</p>")[1]
        == "144.00 USD (billed annually)"
    )


def test_a_feature_is_no_condition():
    assert price_of("<p>$5</p><ul><li>1 user<li>Reports</ul>") == ["5.00 USD"]


def test_a_row_that_compares_the_plans_is_no_offer():
    cards = "<div><h3>Home</h3><p>$5/month</p></div><div><h3>Farm</h3><p>$9/month</p></div>"
    table = "<table><tr><th><th>Home<th>Farm<tr><td>Fee per payment<td>$0.50<td>$0.30</table>"
    found = prices({"/pricing": page("Prices", f"<div>{cards}</div>{table}")})
    assert [name for name, *_ in found] == ["Home", "Farm"]


def test_a_list_price_with_no_other_is_the_price():
    table = "<table><tr><th>Model<th>List price<tr><td>Minor<td>$640<tr><td>Major<td>$900</table>"
    assert prices({"/pricing": page("Prices", table)})[0][1] == "640.00 USD (List price)"


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        ("$60 an hour", "60.00 USD per hour"),
        ("$25/hr weekdays", "25.00 USD per hour (weekdays)"),
        ("$90 a night in winter", "90.00 USD per night (in winter)"),
        ("$9/month for students", "9.00 USD per month (for students)"),
        ("$4/mo on an annual plan", "4.00 USD per month (on an annual plan)"),
        ("$8 a slice", "8.00 USD per slice"),
        ("$80 pppn", "80.00 USD per person per night"),
        ("$80 Mon-Fri", "80.00 USD (Mon-Fri)"),
        ("$80 members / $100 non-members", "80.00 USD (members)"),
        ("$20 per student", "20.00 USD per student"),
        ("$4 per m2 incl. VAT", "4.00 USD per m2 (tax included)"),
        ("$7 per sheet excl. VAT", "7.00 USD per sheet (tax excluded)"),
        ("$55 for a 6 week course", "55.00 USD (for a 6 week course)"),
    ],
)
def test_words_after_a_period_or_beside_a_unit_are_kept(shown, read):
    body = f"<h3>Workshop</h3><p>{shown}</p><h3>Kiln firing</h3><p>$12</p>"
    assert prices({"/prices": page("Prices", body)})[0][:2] == ("Workshop", read)


def test_a_period_below_its_price_is_kept_when_another_price_follows():
    plan = "<div><h3>{}</h3><div>${}</div><div>/month</div><div>${} billed annually</div></div>"
    body = "<div>" + plan.format("Solo", 5, 48) + plan.format("Team", 20, 190) + "</div>"
    found = prices({"/pricing": page("Pricing", body)})
    assert [price for _, price, *_ in found] == ["5.00 USD per month", "20.00 USD per month"]
