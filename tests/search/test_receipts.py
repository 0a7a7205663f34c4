import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.access import LOCAL
from agentlayer.core.corrections import NewCorrection
from agentlayer.search.answers.receipts import MAX_LENGTH, Receipt, fingerprint, read_receipt
from agentlayer.service.corrections.corrections import correct
from support.html import page, product
from support.origin import Reply

QUESTIONS = {
    "bell": "How much is the Bell?",
    "lamp": "How much is the Lamp?",
    "rental": "Do you rent out tandems?",
    "tubing": "Which tubing are frames brazed from?",
}


@pytest.fixture
def site(layer, serve):
    about = page("About", "<p>Our frames are brazed from Reynolds tubing.</p>")
    origin = serve(
        {"/p/bell": product("Bell", "9.00"), "/p/lamp": product("Lamp", "30.00"), "/about": about}
    )
    layer.analyse(origin.url)
    return origin


def receipts(layer):
    return {name: layer.ask(question)["receipt"] for name, question in QUESTIONS.items()}


def stale(layer, issued):
    arguments = {"receipts": list(issued.values())}
    results = layer.client.post("/ai/site/actions/check_receipts", json=arguments).json()["results"]
    return {n: r["answer"] for n, r in zip(issued, results, strict=True) if not r["holds"]}


def test_only_what_changed_stops_holding(layer, site):
    issued = receipts(layer)
    site.routes["/p/bell"] = product("Bell", "12.00")
    site.routes["/about"] = page(
        "About us",
        "<p>We rent out tandems.</p><p>Our  frames are brazed from REYNOLDS tubing.</p>",
    )
    layer.analyse(site.url)
    changed = stale(layer, issued)
    assert set(changed) == {"bell", "rental"}
    assert "12.00" in changed["bell"]["answer"] and changed["rental"]["answered"]
    assert layer.get(f"receipts/{changed['bell']['receipt']}").keys() == {"holds", "checkedAt"}


def test_an_unsure_reply_holds_while_its_best_passage_stands(layer, site):
    arguments = {"question": "Is the tubing light, and who makes it?", "phrasings": ["tubing"]}
    reply = layer.client.post("/ai/site/actions/answer_question", json=arguments).json()
    assert reply["reason"] == "unsure" and read_receipt(reply["receipt"]).phrasings
    site.routes["/p/bell"] = product("Bell", "12.00")
    layer.analyse(site.url)
    assert not stale(layer, {"rider": reply["receipt"]})
    site.routes["/about"] = page("About", "<p>Our frames are glued from bamboo tubing.</p>")
    layer.analyse(site.url)
    assert "bamboo" in str(stale(layer, {"rider": reply["receipt"]}))


def test_a_refusal_of_the_first_version_holds_while_there_is_no_answer(shop):
    site_id = shop.runtime.store.sites.find("site").id
    old = Receipt("Is the saddle vegan?", fingerprint(site_id, ()), bytes(8), is_first_version=True)
    assert str(old).startswith("r1_") and shop.get(f"receipts/{old}")["holds"]


def test_a_correction_is_cited_as_the_owners(layer, site):
    issued = receipts(layer)
    correct(
        layer.runtime,
        LOCAL,
        "site",
        NewCorrection(entity="product/bell", field="price", value="8 EUR"),
    )
    ((name, answer),) = stale(layer, issued).items()
    assert (name, answer["citations"]) == ("bell", [{"source": "owner"}])
    assert answer["answer"] == "Bell costs 8.00 EUR."


def test_a_hidden_fact_is_not_quoted_from_the_page_instead(layer, site):
    correct(layer.runtime, LOCAL, "site", NewCorrection(entity="product/bell", hide=True))
    assert not layer.ask(QUESTIONS["bell"])["answered"]


def test_a_receipt_holds_for_its_own_site_only(layer, site):
    layer.analyse(site.url, slug="other")
    assert not layer.get(f"receipts/{receipts(layer)['bell']}", slug="other")["holds"]


def test_one_that_cannot_be_read_never_holds(shop):
    good = shop.ask("How much is the brass bell?")["receipt"]
    for bad in ("nonsense", good[:-3], good + "AAAA", "r3" + good[2:], "r1_é", "r1_" + "A" * 7000):
        check = shop.get(f"receipts/{bad}")
        assert (check["holds"], check["reason"]) == (False, "unreadable")


@given(
    st.text(min_size=1, max_size=1000).filter(str.strip),
    st.binary(min_size=16, max_size=16),
    st.lists(st.text(min_size=1, max_size=200), max_size=5),
)
def test_any_question_fits_in_a_url_safe_receipt(question, digests, phrasings):
    receipt = Receipt(question, digests[:8], digests[8:], tuple(phrasings))
    assert re.fullmatch(rf"[A-Za-z0-9_-]{{1,{MAX_LENGTH}}}", str(receipt))
    assert read_receipt(str(receipt)) == receipt


def test_a_citation_says_when_its_page_was_last_confirmed(layer, site):
    (before,) = layer.ask(QUESTIONS["tubing"])["citations"]
    site.routes["/about"] = Reply(status=403)
    layer.analyse(site.url)
    assert before["lastSeen"] and layer.ask(QUESTIONS["tubing"])["citations"] == [before]


def test_a_batch_of_long_receipts_is_refused_before_any_is_checked(demo):
    def check(length):
        questions = (f"{n} {'pump ' * 200}"[:length] for n in range(50))
        receipts = [str(Receipt(question, bytes(8), bytes(8))) for question in questions]
        return demo.client.post("/ai/site/actions/check_receipts", json={"receipts": receipts})

    assert len(check(20).json()["results"]) == 50
    refusal = check(400)
    assert refusal.status_code == 422 and "Send fewer" in refusal.json()["detail"]
