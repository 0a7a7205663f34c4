from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.language.money import find_money


def amounts(text, country=""):
    return [(found.money.amount, found.money.currency) for found in find_money(text, country)]


@pytest.mark.parametrize("text", ["€1,200", "1.200,00 €", "EUR 1200", "1 200 €"])
def test_twelve_hundred_euros(text):
    assert amounts(text) == [(1200, "EUR")]


def test_a_model_number_is_no_price():
    assert amounts("Garden 2.99 and the FW10") == []


def test_the_dollar_depends_on_the_country():
    assert amounts("$5", "NZ") == [(5, "NZD")]
    assert amounts("$5") == [(5, "USD")]


@given(st.integers(1, 10**8), st.sampled_from(["en_IE", "de_DE", "es_ES", "nl_NL", "it_IT"]))
def test_what_a_locale_writes_is_read_back(cents, locale):
    amount = Decimal(cents) / 100
    written = " ".join(format_currency(amount, "EUR", locale=locale).split())
    assert amounts(written) == [(amount, "EUR")]


@pytest.mark.parametrize(
    ("text", "place", "amount", "currency"),
    [
        ("₹1,23,456.50", "", "123456.50", "INR"),
        ("۱۲۰٬۰۰۰ تومان", "", "120000", "IRT"),
        ("CHF 1’200.–", "", "1200", "CHF"),
        ("29€99", "", "29.99", "EUR"),
        ("Menu 2 €15", "", "15", "EUR"),
        ("$10 100 users", "", "10", "USD"),
        ("$14.99 CAD", "", "14.99", "CAD"),
        ("$980.000", "COP", "980000", "COP"),
        ("$0.002", "", "0.002", "USD"),
        ("KWD 1.250", "", "1.25", "KWD"),
        ("1 299 kr", "SE", "1299", "SEK"),
    ],
)
def test_other_ways_to_write_money(text, place, amount, currency):
    assert amounts(text, place) == [(Decimal(amount), currency)]


@pytest.mark.parametrize("text", ["$2 million", "$40k", "AMD 5600", "Euro 6", "R 500", "12 Ft"])
def test_what_only_looks_like_a_price(text):
    assert amounts(text) == []


@given(st.text("0123456789.,' -$€٣٫k", max_size=40))
def test_any_text_can_be_read(text):
    assert all(0 <= found.start < found.end <= len(text) for found in find_money(text))
