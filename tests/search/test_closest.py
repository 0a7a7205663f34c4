"""The passages that every reply hands over, and the caller's phrasings."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.language.text import match_key
from agentlayer.service.answers import asking
from support.html import PROSE, links, page
from support.installation import Installation
from support.origin import Origin

PITCHES = "".join(f"<tr><td>Meadow {n}</td><td>{n} m</td><td>{n}A</td></tr>" for n in range(1, 99))
TIMEOUT = "<p>The default request timeout is {} seconds.</p><p>{}</p>"
CAMPSITE = {
    "/visit": page(
        "Visiting",
        "<h2>Concessions</h2><p>Veterans and their carers pay half on Mondays.</p>"
        "<h2>Animals</h2><p>Dogs are welcome in the lower field.</p>",
    ),
    "/pitches": page(
        "Pitches", f"<table><tr><th>Pitch</th><th>Width</th><th>Socket</th></tr>{PITCHES}</table>"
    ),
    "/docs/v1/timeouts": page("Timeouts", TIMEOUT.format(30, "A failed request is tried again.")),
    "/docs/v2/timeouts": page("Timeouts", TIMEOUT.format(10, "Each attempt is timed apart.")),
}


@pytest.fixture(scope="module")
def campsite(tmp_path_factory):
    origin = Origin({"/": page("Fell Camping", PROSE + links(*CAMPSITE))} | CAMPSITE)
    installation = Installation(tmp_path_factory.mktemp("campsite"))
    installation.analyse(origin.url)
    origin.close()
    yield installation
    installation.close()


def ask(layer, question, phrasings=()):
    arguments = {"question": question, "phrasings": phrasings}
    return layer.client.post("/ai/site/actions/answer_question", json=arguments).json()


def shown(reply):
    passages = [f"{p['title']}: {p['text']}" for p in reply.get("closest", [])]
    return "\n".join([reply.get("answer", ""), *passages])


def test_a_passage_that_may_answer_is_not_called_silence(campsite):
    reply = ask(campsite, "Can my terrier sleep in the field with me?")
    assert reply["reason"] == "unsure"
    assert "Visiting > Animals: Dogs are welcome in the lower field." in shown(reply)


def test_a_site_that_lacks_what_is_asked_is_silent(campsite):
    reply = ask(campsite, "What does a sauna session cost?", ["sauna price", "spa field fee"])
    assert reply["reason"] == "not_stated"


@pytest.mark.parametrize("phrasings", [["veterans"], '["veterans", "carers"]', "veterans"])
def test_phrasings_find_what_shares_no_word_with_the_question(campsite, phrasings):
    assert "`phrasings`" in ask(campsite, "ex-army rebate")["note"]
    assert "pay half" in shown(ask(campsite, "ex-army rebate", phrasings))


def test_a_search_takes_phrasings(campsite):
    found = campsite.get("search", q="ex-army rebate", phrasing=["veterans", "carers"])
    assert found["results"][0]["url"].endswith("/visit")


def test_more_than_five_phrasings_are_refused(campsite):
    assert "phrasings" in ask(campsite, "dogs", list("abcdef"))["detail"]


def test_phrasings_never_change_what_was_asked(shop):
    reply = ask(shop, "How much is the rack TR-900?", ["TR-200 price", "touring rack TR-200 cost"])
    assert not reply["answered"]


def test_a_phrasing_that_drops_what_is_asked_makes_no_answer(shop):
    assert not ask(shop, "Is the tubing recyclable or magnetic?", ["tubing"])["answered"]


def test_a_question_in_another_language_is_not_told_that_the_site_is_silent(campsite):
    question = "Darf ich meinen Vierbeiner mitbringen, und wo sind die Duschen?"
    assert ask(campsite, question)["reason"] == "unsure"
    assert "Dogs are welcome" in shown(ask(campsite, question, ["dogs allowed"]))


@pytest.mark.parametrize("pitch", [7, 97])
def test_a_row_comes_with_its_column_names(campsite, pitch):
    reply = ask(campsite, f"Which socket does Meadow {pitch} have?")
    first = reply.get("answer") or reply["closest"][0]["text"]
    assert first.startswith("Pitch | Width | Socket\n") and f"{pitch}A" in first


@pytest.mark.parametrize(("version", "right"), [("v2", "10"), ("version 1", "30")])
def test_the_version_that_was_asked_about(campsite, version, right):
    reply = ask(campsite, f"What is the default request timeout in {version}?")
    assert f"{right} seconds" in (reply.get("answer") or reply["closest"][0]["text"])


def test_no_other_version_answers_for_one_that_is_not_there(campsite):
    reply = ask(campsite, "What is the default request timeout in v3?")
    assert not reply["answered"] and "v2 > Timeouts" in shown(reply)


@given(st.lists(st.sampled_from(json.dumps(CAMPSITE).split()), min_size=1, max_size=5))
def test_a_reply_is_short_and_repeats_nothing(campsite, words):
    site = campsite.runtime.snapshot(campsite.runtime.store.sites.find("site"))
    reply = asking.ask(site, campsite.runtime.settings, words[0][:200], words[1:3])
    assert len(reply.answer) + sum(len(p.title + p.text) for p in reply.closest) <= 2000
    texts = [match_key(text) for text in (reply.answer, *(p.text for p in reply.closest)) if text]
    assert all(sum(text in other for other in texts) == 1 for text in texts)
    assert [p.score for p in reply.closest] == sorted(
        (p.score for p in reply.closest), reverse=True
    )


def test_an_explanation_gives_the_confidence_and_any_objection(shop):
    site = shop.runtime.snapshot(shop.runtime.store.sites.find("site"))
    told = "\n".join(asking.explain(site, "How much is the rack TR-900?"))
    assert "Confidence that it answers: 0." in told and "cannot be the answer: it lacks" in told
    assert "product/brass-bell" in asking.explain(site, "How much is the brass bell?")[-1]
