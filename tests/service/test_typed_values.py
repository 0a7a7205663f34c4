"""Values as owners type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.document import SiteContext
from agentlayer.core.errors import InvalidInput
from agentlayer.core.values import Limit, Money
from agentlayer.service.corrections.typed_hours import typed_week
from agentlayer.service.corrections.typed_values import ValueReader

EUROS = Money(amount=0, currency="EUR")
MONTHLY = Money(amount=9, currency="EUR", per="month")
WINDOW = Limit(kind="window", value=30, unit="days")
FEE = Limit(kind="fee", value=5, unit="GBP")


def reader(language="en", country="GB", exact=False):
    site = SiteContext(url="https://larch.example/", country=country, language=language)
    return ValueReader(site, EUROS, exact)


def euros(amount, **terms):
    return Money(amount=amount, currency="EUR", **terms)


@pytest.mark.parametrize(
    ("field", "sent", "current", "value"),
    [
        ("price", " 12,50 ", MONTHLY, euros(12.5, per="month")),
        ("price", 12.5, MONTHLY, euros(12.5, per="month")),
        ("price", "1.200,00 €", None, euros(1200)),
        ("price", "€1,150", None, euros(1150)),
        ("price", "1 150 eur", None, euros(1150)),
        ("price", "From €900", None, euros(900, is_from=True)),
        ("price", "ab 900 €", None, euros(900, is_from=True)),
        ("price", "€45–€75", None, euros(45, max_amount=75)),
        ("price", "45 to 75 EUR", None, euros(45, max_amount=75)),
        ("price", "€ 20/Aufenthalt", None, euros(20, unit="Aufenthalt")),
        ("price", "Free", MONTHLY, euros(0)),
        ("price", "49 per game", MONTHLY, euros(49, unit="game")),
        ("price", "£20 + VAT", None, Money(amount=20, currency="GBP", tax="excluded")),
        ("price", "90 (high season)", None, euros(90, condition="high season")),
        ("price", "90 usd per Year", MONTHLY, Money(amount=90, currency="USD", per="year")),
        ("price", "12", Money(amount=9, sign="$"), Money(amount=12, sign="$")),
        ("price", '{"amount": "3", "currency": "GBP"}', MONTHLY, Money(amount=3, currency="GBP")),
        ("limits", "1 week", WINDOW, WINDOW.replace(value=1, unit="weeks")),
        ("limits", "14", WINDOW, WINDOW.replace(value=14)),
        ("limits", "14 Tage", WINDOW, WINDOW.replace(value=14)),
        (
            "limits",
            "2–4 business days",
            WINDOW,
            WINDOW.replace(min=2, value=4, unit="business_days"),
        ),
        ("limits", "£4.95", FEE, FEE.replace(value=4.95)),
        ("limits", "4.95 gbp", FEE, FEE.replace(value=4.95)),
        ("limits", "10%", FEE, FEE.replace(value=10, unit="percent")),
        ("hours", "9-12, 13.30 – 17:00", None, ("09:00-12:00", "13:30-17:00")),
        ("hours", "9am - 1pm", None, ("09:00-13:00",)),
        ("hours", ["00:00-24:00"], None, ("00:00-24:00",)),
        ("hours", ["08:00-12:00", "22:00-02:00"], None, ("08:00-12:00", "22:00-02:00")),
        ("hours", ["01:00-05:00"], None, ("01:00-05:00",)),
        ("hours", "9-13", None, ("09:00-13:00",)),
        ("hours", "9-18 Uhr", None, ("09:00-18:00",)),
        ("hours", "24 hours", None, ("00:00-24:00",)),
        ("hours", "Closed", None, ()),
        ("hours", "geschlossen", None, ()),
        ("phones", "020 7946 0123", None, "+442079460123"),
        ("emails", "\ufeff Shop@Larch.example ", None, "shop@larch.example"),
        ("availability", "Sold out", None, "OutOfStock"),
        ("availability", "ausverkauft", None, "OutOfStock"),
    ],
)
def test_values_as_people_type_them(field, sent, current, value):
    assert reader().value(field, sent, current) == value


@pytest.mark.parametrize("sent", ["12 dolars", "about tree", "-5", "75-45", "1.150", "5 or 6", ""])
def test_a_price_that_is_not_clear_is_refused(sent):
    with pytest.raises(InvalidInput):
        reader().value("price", sent)


def test_separators_are_those_of_the_sites_language():
    german = reader("de", "DE")
    assert german.value("price", "1.150 €") == german.value("price", "€1,150") == euros(1150)
    with pytest.raises(InvalidInput, match="two ways"):
        german.value("price", "1,150")


@pytest.mark.parametrize(
    "sent",
    ['["a@x.example", "b@x.example"]', "a@x.example, b@x.example", "a@x.example\nb@x.example;"],
)
def test_a_list_however_it_is_typed(sent):
    assert [m.value for m in reader().members("emails", sent)] == ["a@x.example", "b@x.example"]


def test_a_sentence_with_commas_is_one_value():
    assert len(reader().members("keyPoints", "Keep the box, please; we collect it.")) == 1


def test_a_week():
    weekdays = dict.fromkeys(["Mo", "Tu", "We", "Th", "Fr"], ("09:00-17:00",))
    assert typed_week("Mon-Fri 9-5, Sat closed", reader().site) == weekdays | {"Sa": ()}
    assert typed_week("Mo-Fr 9-17 Uhr; So geschlossen", reader("de").site) == weekdays | {"Su": ()}
    with pytest.raises(InvalidInput):
        typed_week("Mon-Fri 9-5, Sat sometimes", reader().site)


@given(
    st.builds(
        Money,
        amount=st.decimals(1, 99_999, places=2),
        currency=st.sampled_from(["EUR", "USD", "GBP", "SEK", "JPY"]),
        per=st.sampled_from(["", "hour", "night", "month", "year"]),
        unit=st.sampled_from(["", "user", "person", "game"]),
        is_from=st.booleans(),
        tax=st.sampled_from([None, "included", "excluded"]),
        condition=st.sampled_from(["", "billed annually", "2 adults, high season"]),
    )
)
def test_a_price_reads_back_as_it_is_shown(price):
    assert reader(exact=True).value("price", str(price), MONTHLY) == price
