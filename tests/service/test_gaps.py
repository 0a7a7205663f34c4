import pytest

from agentlayer.service.pipeline.run import rebuild
from support.html import json_ld, page
from support.installation import Installation
from support.model import PROVIDERS, ModelServer

TOLD = "Whoever takes it home parts with €840 at the counter."


def frame(*sentences, name="Tourer"):
    """A product page whose price stands in prose, where no extractor trusts it."""
    filler = "<p>Brazed by hand from steel tubes, it carries four panniers over any pass.</p>"
    body = filler + "<h2>Story</h2>" + "".join(f"<p>{s} {'We ride. ' * 30}</p>" for s in sentences)
    return page(name, body, json_ld({"@type": "Product", "name": name, "brand": "Larch"}))


def found(field, value, quote):
    return {"field": field, "value": value, "quote": quote}


def on_offers(*findings):
    return lambda call: {"findings": findings if "price:" in call.instructions else []}


@pytest.fixture
def model():
    with ModelServer(on_offers(found("price", "€840", "parts with €840"))) as server:
        yield server


@pytest.fixture
def install(tmp_path, model, database):
    opened = []

    def start(provider="openai", **settings):
        settings |= model.settings(provider) | database
        opened.append(Installation(tmp_path / "home", **settings))
        return opened[-1]

    yield start
    for installation in opened:
        installation.close()


def tourer(snapshot):
    return snapshot.knowledge.by_key["product/tourer"]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_empty_field_is_filled_with_its_whole_sentence(provider, install, serve):
    price = tourer(install(provider).analyse(serve({"/tourer": frame(TOLD)}).url)).fact("price")
    assert str(price.value) == "840.00 EUR"
    assert (price.evidence[0].method, price.evidence[0].quote) == ("model", TOLD)


def test_what_the_page_does_not_bear_out_is_refused(install, serve, model):
    model.reply = on_offers(
        found("price", "€500", "It costs €500."),
        found("price", "€500", TOLD),
        found("price", "€84", "parts with €84"),
        found("price", "€990", "once €990"),
        found("brand", "Reynolds", "Tubes by Reynolds."),
        found("gtin", "840", TOLD),
        "no finding",
    )
    site = serve(
        {"/tourer": frame(TOLD, "Riders spoke of it once <s>€990</s>.", "Tubes by Reynolds.")}
    )
    facts = tourer(install().analyse(site.url)).facts
    assert model.calls and not [f for f in facts if any(e.method == "model" for e in f.evidence)]


@pytest.mark.both_databases
def test_facts_outlast_recrawls_rebuilds_and_failures(install, serve, model):
    layer, site = install(), serve({"/tourer": frame(TOLD)})
    first = layer.analyse(site.url)
    calls, model.reply = len(model.calls), 500
    assert tourer(rebuild(layer.runtime, layer.analyse(site.url).site)).text("price")
    assert len(model.calls) == calls

    site.routes["/tourer"] = frame(TOLD, "It rained today.")
    assert tourer(layer.analyse(site.url)).text("price") == tourer(first).text("price")
    model.reply = {"findings": []}
    assert tourer(layer.analyse(site.url)).text("price") == tourer(first).text("price")
    feed = layer.get("changes")
    assert [change["field"] for change in feed["changes"]] == ["text"]

    site.routes["/tourer"] = frame(TOLD.replace("840", "870"), "It rained today.")
    model.reply = on_offers(found("price", "€870", "parts with €870"))
    layer.analyse(site.url)
    [change] = layer.get("changes", after=feed["cursor"])["changes"]
    assert (change["before"]["amount"], change["after"]["amount"]) == ("840.00", "870.00")


def test_calls_are_capped_and_the_next_run_goes_on(install, serve, model):
    layer = install(llm_max_calls=2)
    site = serve({f"/{n}": frame(f"Frame {n} is ours.", name=f"Frame {n}") for n in "abc"})
    totals = []
    for _ in range(3):
        layer.analyse(site.url)
        totals.append(len(model.calls))
    assert totals == [2, 4, 4]
    assert layer.get("changes")["changes"] == []


def test_a_failing_model_is_soon_left_alone(install, serve, model):
    model.reply = 401
    site = serve({f"/{n}": frame(f"Frame {n} is ours.", name=f"Frame {n}") for n in "abcde"})
    assert len(install().analyse(site.url).pages.read) == 6
    assert len(model.calls) == 3


def test_a_site_can_do_without_the_model(install, serve, model):
    snapshot = install().analyse(serve({"/tourer": frame(TOLD)}).url, use_llm=False)
    assert not model.calls and not tourer(snapshot).fact("price")


def test_company_facts_and_limits(install, serve, model):
    began, window = "It all began back in 1987.", "Our door stays open to you, 21 days being fair."
    findings = [found("facts.Founded", "1987", began), found("limits.window", "21 days", window)]
    model.reply = {"findings": findings}
    layer = install()
    routes = {"/about": page("About us", began), "/returns": page("Returns", window)}
    layer.analyse(
        serve({"/": page("Larch", "<a href=/about>a</a><a href=/returns>b</a>")} | routes).url
    )
    assert layer.get("company.json")["facts"] == {"Founded": "1987"}
    limits = layer.get("policies.json")["policies"][0]["limits"]
    assert ("window", 21, "days") in [(x["kind"], x["value"], x["unit"]) for x in limits]
