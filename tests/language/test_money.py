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
