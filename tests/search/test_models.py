import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import pytest

from support.html import page
from support.installation import Installation
from support.model import PROVIDERS, ModelServer

QUESTION = "What tubing is a frame brazed from?"
QUOTE = "Each frame is brazed from Reynolds tubing."


@pytest.fixture
def using(tmp_path):
    """Opens a data folder with other settings."""
    opened = []

    def start(home=tmp_path / "home", **settings):
        opened.append(Installation(home, **settings))
        return opened[-1]

    yield start
    for installation in opened:
        installation.close()


def written(answer, quote=QUOTE):
    return {"answered": True, "answer": answer, "citations": [{"id": 1, "quote": quote}]}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_model_writes_from_the_evidence(shop, using, provider):
    with ModelServer(written("Reynolds.")) as model:
        layer = using(shop.home, **model.settings(provider))
        reply = layer.ask(QUESTION)
        assert layer.get(f"receipts/{reply['receipt']}")["holds"]
    assert reply["answer"] == "Reynolds." and "extractive" not in reply
    assert reply["citations"][0]["url"].endswith("/about")
    (call,) = model.calls
    assert QUOTE in json.loads(call.text)["evidence"][0]["text"]


@pytest.mark.parametrize(
    "reply",
    [
        500,
        "I cannot say.",
        written("Columbus.", "Each frame is brazed from Columbus tubing."),
        written("Reynolds 853."),
        written("Reynolds. " * 70),
        {"answered": True, "answer": "Reynolds."},
        {"answered": True, "answer": "Reynolds.", "citations": [7]},
    ],
)
def test_when_the_model_fails_the_extractive_answer_stands(shop, using, reply):
    with ModelServer(reply) as model:
        assert using(shop.home, **model.settings()).ask(QUESTION) == shop.ask(QUESTION)
    assert model.calls


def test_a_model_may_reject_a_passage_but_not_a_fact(shop, using):
    with ModelServer({"answered": False}) as model:
        layer = using(shop.home, **model.settings())
        assert not layer.ask(QUESTION)["answered"]
        assert "14.50" in layer.ask("How much is the brass bell?")["answer"]


class FoodOrNot(BaseHTTPRequestHandler):
    """An embeddings API that knows only whether a text is about food."""

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(sent)
        rows = [[1, 0] if "dessert" in text or "tart" in text else [0, 1] for text in sent["input"]]
        data = [
            {"index": number, "embedding": row} | self.server.fault
            for number, row in enumerate(rows)
        ]
        body = json.dumps({"data": data[::-1]}).encode()
        self.send_response(self.server.status if self.path == "/v1/embeddings" else 404)
        self.send_header("Retry-After", "600")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Requests are in `calls`."""


@pytest.fixture
def embeddings():
    with ThreadingHTTPServer(("127.0.0.1", 0), FoodOrNot) as server:
        server.calls, server.status, server.fault = [], 200, {}
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


CAFE = {
    "/cafe": page("Café", "<p>Riders can try our lemon tart and apple pie.</p>"),
    "/hire": page("Hire", "<p>Riders can try our tandems.</p>"),
}


@pytest.mark.parametrize("provider", ["openai", "voyage"])
def test_hosted_embeddings_rank_and_are_cached_by_content(using, serve, embeddings, provider):
    layer, site = using(embeddings=f"{provider}:small", embeddings_url=embeddings.url), serve(CAFE)
    layer.analyse(site.url)
    assert layer.get("search", q="dessert")["results"][0]["url"].endswith("/cafe")
    assert embeddings.calls[-1].get("input_type") == {"voyage": "query"}.get(provider)

    embeddings.calls.clear()
    site.routes["/hire"] = page("Hire", "<p>Riders can try our trikes.</p>")
    layer.analyse(site.url)
    layer.get("search", q="trikes")
    assert [len(call["input"]) for call in embeddings.calls] == [1, 1]


def test_when_embeddings_fail_words_serve_alone(using, serve, embeddings):
    embeddings.status = 401
    layer = using(embeddings="openai:small", embeddings_url=embeddings.url)
    layer.analyse(serve(CAFE).url)
    assert layer.get("search", q="tandem")["results"][0]["url"].endswith("/hire")


@pytest.mark.parametrize("fault", [{"embedding": [1, 2, 3]}, {"index": None}])
def test_vectors_that_cannot_be_used_fall_back_to_words(using, serve, embeddings, fault):
    layer = using(embeddings="openai:small", embeddings_url=embeddings.url)
    layer.analyse(serve(CAFE).url)
    embeddings.fault = fault
    assert layer.get("search", q="tandem")["results"][0]["url"].endswith("/hire")
    assert "tandems" in str(layer.ask("Can I try a tandem?"))


def test_a_busy_provider_is_neither_waited_for_nor_asked_again_at_once(shop, using, embeddings):
    embeddings.status = 429
    layer = using(shop.home, embeddings="openai:small", embeddings_url=embeddings.url)
    assert [layer.ask(QUESTION) for _ in range(2)] == [shop.ask(QUESTION)] * 2
    assert len(embeddings.calls) == 1


def test_a_language_model_that_failed_is_left_alone_for_a_while(shop, using):
    with ModelServer(429) as model:
        layer = using(shop.home, **model.settings())
        assert [layer.ask(QUESTION) for _ in range(2)] == [shop.ask(QUESTION)] * 2
    assert len(model.calls) == 1


def test_a_wrong_setting_is_named(shop, using):
    reply = using(shop.home, embeddings="e5").client.get("/ai/site/search?q=bell")
    assert "AGENTLAYER_EMBEDDINGS" in reply.json()["detail"]


@pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs the semantic extra")
def test_a_local_model_finds_other_words(using, serve):
    layer = using(embeddings="local")
    layer.analyse(serve(CAFE).url)
    assert layer.get("search", q="something sweet to eat")["results"][0]["url"].endswith("/cafe")
    assert not layer.ask("Do you hire out kayaks?")["answered"]
