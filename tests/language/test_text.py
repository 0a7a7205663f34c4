import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.language.text import fold, sentences, shorten, squash


@given(st.text())
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


def test_folding_drops_case_accents_and_local_digits():
    assert fold("Envío ۱۴") == "envio 14"


@given(st.text(), st.integers(2, 40))
def test_shortened_text_fits(text, length):
    assert len(shorten(text, length)) <= length


def test_sentences_do_not_end_at_abbreviations_or_decimals():
    assert sentences("It costs 8.50, e.g. in Cork. Ask us!") == [
        "It costs 8.50, e.g. in Cork.",
        "Ask us!",
    ]


def test_squashing_joins_accents_to_their_letters():
    assert squash(" geo\u0308ffnet\n") == "geöffnet"


@pytest.mark.parametrize(
    "first",
    [
        "Prices are incl. VAT and excl. Customs duty.",
        "Es kostet 5 € zzgl. Versand.",
        "Der Eintritt (für Einw. Berlins) ist frei.",
        "A wash takes 30 min.",
        "We open at 9 EST.",
    ],
)
def test_a_sentence_runs_past_a_short_form_but_not_past_a_unit(first):
    assert sentences(f"{first} Ask us.") == [first, "Ask us."]
