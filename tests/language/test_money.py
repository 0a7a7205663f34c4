from decimal import Decimal

import pytest
from babel.numbers import format_currency, get_currency_precision, get_territory_currencies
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
    assert amounts("$5", "DE") == amounts("US$5") == [(5, "USD")]
    assert [found.money.to_json() for found in find_money("$5")] == [
        {"amount": "5.00", "sign": "$"}
    ]


LOCALES = (
    "en_US en_IN en_ZA fr_CA fr_FR de_CH de_DE es_CO es_CL pt_BR nl_NL sv_SE da_DK pl_PL cs_CZ "
    "hu_HU ru_RU tr_TR he_IL ar_EG ar_KW fa_IR bn_BD vi_VN id_ID ja_JP ko_KR"
)


@given(st.integers(1, 10**9), st.sampled_from(LOCALES.split()), st.booleans())
def test_what_a_locale_writes_is_read_back(smallest_units, locale, in_own_digits):
    country = locale[-2:]
    currency = get_territory_currencies(country)[0]
    amount = Decimal(smallest_units).scaleb(-get_currency_precision(currency))
    digits = "default" if in_own_digits else "latn"
    written = format_currency(amount, currency, locale=locale, numbering_system=digits)
    assert amounts(f"Bell {written} each", country) == [(amount, currency)]


@pytest.mark.parametrize(
    ("text", "place", "amount", "currency"),
    [
        ("₹1,23,456.50", "", "123456.50", "INR"),
        ("۱۲۰٬۰۰۰ تومان", "", "120000", "IRT"),
        ("CHF 1’200.–", "", "1200", "CHF"),
        ("29€99", "", "29.99", "EUR"),
        ("Menu 2 €15", "", "15", "EUR"),
        ("$10 100 users", "US", "10", "USD"),
        ("$14.99 CAD", "", "14.99", "CAD"),
        ("$980.000", "COP", "980000", "COP"),
        ("$0.002", "US", "0.002", "USD"),
        ("KWD 1.250", "", "1.25", "KWD"),
        ("KWD 1,000.250", "", "1000.25", "KWD"),
        ("12'50€", "", "12.50", "EUR"),
        ("12 € 50", "", "12.50", "EUR"),
        ("€ 5 100 g", "", "5", "EUR"),
        ("3万5000円", "", "35000", "JPY"),
        ("$1 000", "US", "1000", "USD"),
        ("$3.499", "US", "3.499", "USD"),
        ("1 299 kr", "SE", "1299", "SEK"),
    ],
)
def test_other_ways_to_write_money(text, place, amount, currency):
    assert amounts(text, place) == [(Decimal(amount), currency)]


@pytest.mark.parametrize(
    "text", ["$2 million", "$40k", "₹4.5 Lakh", "AMD 5600", "Euro 6", "R 500", "12 Ft"]
)
def test_what_only_looks_like_a_price(text):
    assert amounts(text) == []


@pytest.mark.parametrize("text", ["12, 50 €", "$12,34,5", "Rp 1,5 juta", "R$ 2 mil"])
def test_part_of_a_number_is_no_price(text):
    assert amounts(text) == []


@given(st.text("0123456789.,' -$€٣٫k", max_size=40))
def test_any_text_can_be_read(text):
    assert all(0 <= found.start < found.end <= len(text) for found in find_money(text))
