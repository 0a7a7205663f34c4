"""A figure that is not the whole truth enters no feed, and one not understood costs no points."""

import pytest

from agentlayer.core.clock import now
from agentlayer.core.entities import Entity, Evidence, Fact, Knowledge
from agentlayer.core.values import Money
from agentlayer.publish.product_feed import left_out
from agentlayer.service.readiness.scores import readiness_of
from support.html import PROSE, json_ld, page, product


@pytest.mark.parametrize(
    ("currency", "tax", "faults"),
    [
        ("GBP", "excluded", ["its price leaves out tax"]),
        ("GBP", "included", None),
        ("USD", "excluded", None),
    ],
)
def test_the_feed_has_no_price_to_which_vat_is_added(currency, tax, faults):
    values = {
        "price": Money(amount=900, currency=currency, tax=tax),
        "availability": "InStock",
        "image": "https://larch.example/tourer.jpg",
        "description": "A steel bicycle.",
    }
    source = {"evidence": (Evidence(method="markup"),), "last_seen": now()}
    facts = tuple(Fact(field=field, value=value, **source) for field, value in values.items())
    tourer = Entity(key="product/tourer", type="product", name="Tourer", url="", facts=facts)
    assert left_out(Knowledge(entities=(tourer,))).get(tourer.key) == faults


def answerable(layer, origin, question):
    readiness = readiness_of(layer.runtime, layer.analyse(origin.url))
    return {q.question: q.answerable for q in readiness.answerability.questions}[question]


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [("Most riders end up paying €40, or €65 with new cables.", None), ("Ask us.", False)],
)
def test_a_price_that_was_not_understood_is_not_called_missing(layer, serve, sentence, verdict):
    markup = json_ld({"@type": "Service", "name": "Gear tuning"})
    tuning = page("Gear tuning", f"{PROSE}<p>{sentence}</p>", markup)
    origin = serve({"/services/gear-tuning": tuning})
    assert answerable(layer, origin, "What do the services cost?") is verdict


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [("You must make up your mind within 30 days.", None), ("We accept returns.", False)],
)
def test_a_limit_that_was_not_understood_is_not_called_missing(layer, serve, sentence, verdict):
    pages = {
        "/returns": page(
            "Returns policy", f"<p>Unused goods may be returned.</p><p>{sentence}</p>"
        ),
        "/shipping": page("Delivery policy", "<p>Delivery costs €5.</p>"),
        "/products/tourer": product("Tourer", "900.00"),
    }
    assert answerable(layer, serve(pages), "How long do I have to return it?") is verdict
