"""Jumbles of the words and figures that the readers of contacts and terms look for."""

from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.page import Page, PageType
from agentlayer.extract.page.view import PageView
from agentlayer.extract.pipeline.interpret import claims_of
from agentlayer.extract.pipeline.site_context import context_of
from agentlayer.extract.reading.parse import parse
from support.html import page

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
