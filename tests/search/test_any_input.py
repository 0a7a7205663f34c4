"""Properties that hold for whatever is typed."""

import zlib
from base64 import urlsafe_b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.answers import MAX_QUERY_LENGTH
from agentlayer.language.text import squash
from agentlayer.search.answers.draft import MAX_ANSWER_LENGTH
from agentlayer.search.answers.receipts import read_receipt
from agentlayer.search.ranking.products import Filters, find_products
from agentlayer.service.answers import asking

PIECES = [
    *["how much is", "how long", "when", "do you sell", "phone", "open", "¿", "?", ",", "wie viel"],
    *["TR-200", "rack", "brass bell", "delivery", "Norway", "frame", "Saturday", "1.5", "送料"],
    *['"', "NEAR(", "title:", "*", "-^", "\0", "[a-", "İ", "ß", "ﷺ", "²", "\u0301", "\u200c"],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), min_size=1, max_size=6).map(
    " ".join
)


@pytest.fixture(scope="module")
def site(shop):
    return shop.runtime.snapshot(shop.runtime.store.sites.find("site"))


@given(TEXTS.filter(str.strip))
def test_any_question_gets_a_short_cited_reply_whose_receipt_holds(shop, site, text):
    reply = asking.ask(site, shop.runtime.settings, text)
    assert len(reply.answer) <= MAX_ANSWER_LENGTH
    assert reply.answered == bool(reply.citations) != bool(reply.reason)
    assert asking.check_receipts(site, shop.runtime.settings, [reply.receipt])[0].holds


@given(TEXTS)
def test_any_text_is_a_safe_query(shop, site, text):
    found = asking.search_site(site, shop.runtime.settings, text, 5)
    assert bool(found.results) != bool(found.reason)
    products = find_products(text, Filters(category=text[::2]), site.index, site.knowledge)
    assert all(match.product.type == "product" for match in products)


@pytest.mark.parametrize(
    "retyped",
    [
        str.upper,
        str.lower,
        str.title,
        lambda text: f"\ufeff {text}\r\n",
        lambda text: text.replace(" ", "\u00a0 "),
        lambda text: text.rstrip("?"),
    ],
)
@pytest.mark.parametrize(
    "question",
    ["How much is the brass bell?", "Is the TR-300 in stock?", "Do you deliver to Norway?"],
)
def test_typing_does_not_change_an_answer(shop, question, retyped):
    assert squash(shop.ask(retyped(question))["answer"]) == squash(shop.ask(question)["answer"])


@given(st.binary(max_size=40) | st.just(b"x" * (17 + MAX_QUERY_LENGTH)) | st.just(bytes(10**6)))
def test_a_forged_receipt_asks_no_more_than_a_question_could(content):
    receipt = read_receipt(f"r1_{urlsafe_b64encode(zlib.compress(content)).decode().rstrip('=')}")
    assert not receipt or 0 < len(receipt.question.strip()) <= MAX_QUERY_LENGTH
