"""Jumbles of the words and figures that the readers of contacts and terms look for."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.page import Page, PageType
from agentlayer.extract.page.view import PageView
from agentlayer.extract.pipeline.interpret import claims_of
from agentlayer.extract.pipeline.site_context import context_of
from agentlayer.extract.reading.parse import parse
from support.html import PROSE, extracted, json_ld, page

HOME = "https://larch.co.uk/"
PIECES = [
    *[
        "Tel:",
        "Fax",
        "01632",
        "960123",
        "+44",
        "(0)",
        "a@larch.co.uk",
        "[at]",
        "dot",
        "12",
        "Mill",
        "Street",
        "Hauptstraße",
        "rue",
    ],
    *[
        "53111",
        "Bonn",
        "GL5",
        "2QT",
        "Address:",
        "Mon-Fri",
        "9-5",
        "closed",
        "founded",
        "1991",
        "VAT",
        "return",
        "shipping",
        "free",
    ],
    *[
        "within",
        "30",
        "two",
        "(14)",
        "days",
        "1,5",
        "%",
        "£5",
        "over",
        "2-3",
        "۱۴",
        "²",
        "İ",
        "ß",
        "we",
        "do",
        "not",
        "sell",
        "FAQ",
        "Why?",
        ".",
        ",",
        "|",
        "(",
        ")",
    ],
    *["<p>", "<br>", "<h2>", "</h2>", "<b>", "</b>", "<table><tr><td>", "<td>", "<tr>"],
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join),
    st.sampled_from(["en", "de", "fr", "fa"]),
    st.sampled_from([PageType.CONTACT, PageType.POLICY, PageType.FAQ, PageType.HOME]),
)
def test_every_quote_is_on_the_page(body, lang, page_type):
    document = parse(Page(HOME + "returns", page("Returns", body, lang=lang).encode()))
    document.type = page_type
    text = " ".join(" ".join(block.text for block in document.blocks).split())
    for claim in claims_of(PageView(document, context_of(HOME, [document]))):
        assert claim.quote
        assert " ".join(claim.quote.split()) in text


@pytest.mark.parametrize("unseen", ["\x1b", "\x9b", "\u202e", "\u2066", "\U000e0049", "\ud83d"])
def test_unprintable_characters_cost_only_themselves(unseen):
    raw, reference = unseen.encode(errors="ignore").decode(), f"&#{ord(unseen)};"
    offer = {"@type": "Offer", "price": "5.00", "priceCurrency": "EUR"}
    data = {"@type": "Product", "name": f"M{unseen}ug", "description": f"Tin{unseen} 🚲"}
    head = json_ld(data | {"offers": offer}) + f'<meta name="description" content="A{raw} mug">'
    found = extracted(page(f"M{raw}ug", f"<p>Ena{reference}mel</p>{PROSE}", head))
    assert unseen not in json.dumps(found, ensure_ascii=False)
    assert (found["title"], found["products"][0]["description"]) == ("Mug", "Tin 🚲")


def test_joiners_are_kept():
    text = "می\u200cخواهم 👩\u200d🔧"
    found = extracted(page(text, f"<p>{text}</p>"))
    assert found["title"] == text and found["markdown"].count(text) == 2
