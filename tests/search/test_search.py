from hypothesis import given
from hypothesis import strategies as st

from support.html import page


def test_a_card_comes_first(demo):
    first = demo.get("search", q="hand pump")["results"][0]
    assert (first["kind"], first["title"]) == ("product", "Heritage Hand Pump")


def test_a_miss_is_reported_as_a_miss(demo):
    assert demo.get("search", q="xylophone") == {"results": [], "reason": "no_vocabulary_overlap"}


@given(st.text(min_size=1, max_size=30) | st.sampled_from(['"pump', "a NEAR(b", "title: *", "-^"]))
def test_any_text_is_a_safe_query(demo, query):
    assert demo.client.get("/ai/site/search", params={"q": f"x {query}"}).status_code == 200


def test_unspaced_scripts(layer, serve):
    layer.analyse(serve({"/ja": page("配送", "<p>自転車の送料は無料です。</p>", lang="ja")}).url)
    assert layer.get("search", q="自転車の送料")["results"][0]["url"].endswith("/ja")


def test_an_answer_has_its_quote(demo):
    reply = demo.ask("How long is the warranty?")
    assert "5 years" in reply["answer"]
    assert reply["citations"][0]["url"].endswith("/policies/warranty")


def test_silence_is_reported_with_coverage(demo):
    reply = demo.ask("Is the hand pump available in purple?")
    assert (reply["answered"], reply["reason"]) == (False, "not_stated")
    assert reply["closest"] and reply["coverage"]["pagesRead"] == 22
