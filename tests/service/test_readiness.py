import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.access import LOCAL
from agentlayer.core.clock import now
from agentlayer.core.corrections import NewCorrection
from agentlayer.core.entities import Entity, Evidence, Fact
from agentlayer.core.values import Money, Variant
from agentlayer.publish.readiness.json_ld import offer_snippet
from agentlayer.publish.readiness.scoring import PILLARS, total_of
from agentlayer.service.common.sites import open_site
from agentlayer.service.corrections.corrections import correct
from agentlayer.service.readiness.scores import readiness_of
from support.command import command
from support.demo_copy import copy_of_demo
from support.html import PROSE, json_ld, links, page, product
from support.keys import bearer, make_key
from support.origin import Reply


def scored(layer, origin):
    return readiness_of(layer.runtime, layer.analyse(origin.url))


def checks(readiness):
    return {check.id: check for pillar in readiness.pillars for check in pillar.checks}


def fixes(readiness):
    return {fix.check: fix for fix in readiness.fixes}


@pytest.fixture
def demo_copy(serve):
    return copy_of_demo(serve)


def paste(origin, fix):
    for snippet in fix.snippets:
        path = snippet.url.removeprefix(origin.url)
        if reply := origin.routes.get(path):
            reply.body = reply.body.replace("</head>", f"{snippet.text}</head>")
        else:
            origin.routes[path] = Reply(snippet.text, type="text/plain")


def test_the_top_fix_and_each_pasted_markup_add_the_promised_points(layer, demo_copy):
    before = scored(layer, demo_copy)
    points = [fix.points for fix in before.fixes]
    assert points == sorted(points, reverse=True)
    for name in (before.fixes[0].check, "offer_markup", "faq_markup", "business_markup"):
        fix = fixes(before)[name]
        paste(demo_copy, fix)
        after = scored(layer, demo_copy)
        assert fix.points > 0
        assert after.score == pytest.approx(before.score + fix.points), name
        assert name not in fixes(after)
        before = after
    assert [past.score for past in before.history] == sorted({p.score for p in before.history})
    assert len(before.history) == 5


def test_exported_files_add_the_points_of_their_fixes(layer, serve, tmp_path):
    origin = serve({"/about": page("About")})
    before = scored(layer, origin)
    for name in json.loads(command(layer, "export", "site", tmp_path, "--json").stdout)["files"]:
        origin.routes[f"/{name}"] = Reply((tmp_path / name).read_text(), type="text/plain")
    promised = sum(fixes(before)[name].points for name in ("llms_txt", "markdown"))
    assert scored(layer, origin).score == pytest.approx(before.score + promised, abs=0.11)


def test_an_offer_that_markup_names_by_its_id_counts(layer, serve):
    offer = {"@type": "Offer", "@id": "#offer", "price": "9.00", "priceCurrency": "EUR"}
    bell = {"@type": "Product", "name": "Bell", "offers": {"@id": "#offer"}}
    body = page("Bell", "<p>€9.00</p>", json_ld({"@graph": [bell, offer]}))
    assert checks(scored(layer, serve({"/products/bell": body})))["offer_markup"].score == 1


def test_an_unchanged_site_keeps_its_score(layer, demo_copy):
    demo_copy.routes["/about"].body += links("/gone")
    first, second = scored(layer, demo_copy), scored(layer, demo_copy)
    assert (first.score, first.pillars) == (second.score, second.pillars)
    assert checks(first)["contradictions"].status == "partial"
    assert checks(first)["broken_links"].evidence.examples[0].url == f"{demo_copy.url}/about"


def test_a_site_that_sells_nothing_is_not_asked_about_carts_or_delivery(layer, serve):
    readiness = scored(layer, serve({}))
    assert checks(readiness)["cart"].status == "not_applicable"
    assert checks(readiness)["policy_numbers"].status == "not_applicable"
    assert not any("deliver" in q.question for q in readiness.answerability.questions)


def test_prose_in_an_unknown_language_is_not_held_against_a_site(layer, serve):
    readiness = scored(layer, serve({"/": page("Baiskeli", "<p>Tunauza baiskeli.</p>", lang="sw")}))
    assert checks(readiness)["policy_numbers"].status == "could_not_check"
    assert None in [question.answerable for question in readiness.answerability.questions]


def test_faults_are_found_and_located(layer, serve):
    rules = "User-agent: GPTBot\nDisallow: /\n\nUser-agent: ChatGPT-User\nDisallow: /\n"
    origin = serve(
        {
            "/robots.txt": Reply(rules, type="text/plain"),
            "/llms.txt": Reply("# Larch\n\n- [A](/bare)\n- [B](/gone)\n", type="text/plain"),
            "/bare": "<html><body><p>We weld every frame ourselves, in Leeds.</p></body></html>",
            "/cut": page("Cut", head='<script type="application/ld+json">{"@type": </script>'),
            "/products/tourer": product("Tourer", "1.200,00"),
        }
    )
    found = checks(scored(layer, origin))

    def at(name):
        return {example.url.removeprefix(origin.url) for example in found[name].evidence.examples}

    assert at("titles") == at("headings") == at("language") == {"/bare"}
    assert at("valid_markup") == {"/cut", "/products/tourer"}
    assert at("llms_txt") == {"/gone"}
    assert [e.note.split()[0] for e in found["robots"].evidence.examples] == ["ChatGPT-User"]
    assert found["sitemap"].status == found["markdown"].status == "failed"


@pytest.mark.parametrize(
    ("fields", "status"),
    [('<input name="q">', "failed"), ('<input name="your-name">', "passed")],
)
def test_a_newsletter_form_is_no_way_to_get_in_touch(layer, serve, fields, status):
    form = f'<form>{fields}<input type="email" name="email"><button>Send</button></form>'
    readiness = scored(layer, serve({"/": page("Larch", PROSE + form)}))
    assert checks(readiness)["enquiry"].status == status


def test_crawled_text_cannot_end_a_pasted_script(layer, serve):
    faq = "<details><summary>Is it safe?</summary><p>Yes &lt;/script&gt; it is.</p></details>"
    origin = serve({"/faq": page("FAQ", PROSE + faq, json_ld({"@type": "WebPage"}))})
    text = fixes(scored(layer, origin))["faq_markup"].snippets[0].text
    assert text.count("</script>") == 1
    answer = json.loads(text.partition(">")[2].removesuffix("</script>"))["mainEntity"][0]
    assert answer["acceptedAnswer"]["text"] == "Yes </script> it is."


def test_a_firm_with_hours_and_no_address_is_no_local_business(layer, serve):
    hours = "<h2>Opening hours</h2><p>Monday to Friday, 9am to 5pm</p>"
    readiness = scored(layer, serve({"/": page("Larch", PROSE + hours)}))
    text = fixes(readiness)["business_markup"].snippets[0].text
    assert '"Organization"' in text
    assert "openingHours" not in text


@pytest.mark.parametrize(
    ("sentence", "answerable"),
    [("Every plan has a 14-day free trial.", False), ("Cancel with 30 days' notice.", True)],
)
def test_a_trial_does_not_say_how_to_cancel(layer, serve, sentence, answerable):
    plans = "<div><h3>Home</h3><p>$5/month</p></div><div><h3>Farm</h3><p>$9/month</p></div>"
    pricing = page("Pricing", f"<div>{plans}</div><p>{sentence}</p>")
    home = page("Larch", f'{PROSE}<a href="/pricing">Pricing</a>')
    asked = scored(layer, serve({"/": home, "/pricing": pricing})).answerability.questions
    assert {q.question: q.answerable for q in asked}["How do I cancel a plan?"] is answerable


IDS = [check.id for pillar in PILLARS for check in pillar.checks]


@given(st.fixed_dictionaries({name: st.none() | st.floats(0, 1) for name in IDS}))
def test_an_unscored_check_costs_nothing(scores):
    assert 0 <= total_of(scores) <= 100
    passing = {name: None if score is None else 1 for name, score in scores.items()}
    assert total_of(passing | {"titles": 1}) == 100


def test_the_command_is_a_gate(demo):
    passed = command(demo, "score", "site", "--min", "10,5", "--json")
    assert passed.returncode == 0
    assert {"score", "grade", "pillars", "fixes", "method"} <= set(json.loads(passed.stdout))
    failed = command(demo, "score", "site", "--min", "100", "--full")
    assert failed.returncode == 1
    assert "application/ld+json" in failed.stdout
    assert "is below 100" in failed.stderr
    assert command(demo, "score", "site", "--min", "high").returncode == 2


def test_a_correction_earns_no_points(layer, demo_copy):
    before = scored(layer, demo_copy)
    correct(layer.runtime, LOCAL, "site", NewCorrection(entity="policy/returns", hide=True))
    after = readiness_of(layer.runtime, open_site(layer.runtime, LOCAL, "site"))
    assert after.revision > before.revision
    assert after.pillars == before.pillars


@pytest.mark.both_databases
def test_the_route_needs_a_key_and_the_list_shows_the_score(layer, serve):
    score = scored(layer, serve({})).score
    assert layer.client.get("/api/v1/sites/site/score").status_code == 401
    reply = layer.client.get("/api/v1/sites/site/score", headers=bearer(make_key(layer, "read")))
    assert reply.json()["score"] == reply.json()["history"][0]["score"] == score
    assert f" {score:g} " in command(layer, "list").stdout


def test_robots_txt_is_matched_by_product_token(layer, serve):
    rules = "User-agent: Claude\nDisallow: /\n\nUser-agent: googlebot/2.1\nDisallow: /\n"
    found = checks(scored(layer, serve({"/robots.txt": Reply(rules, type="text/plain")})))
    assert [e.note.split()[0] for e in found["robots"].evidence.examples] == ["Googlebot"]


def markup(snippet):
    return json.loads(snippet.text.partition(">")[2].removesuffix("</script>"))


def test_a_score_from_a_few_pages_says_so_and_calls_nothing_missing(layer, serve):
    origin = serve({f"/guide-{n}": page(f"Guide {n}", f"<p>Step {n}.</p>") for n in range(12)})
    readiness = readiness_of(layer.runtime, layer.analyse(origin.url, max_pages=3))
    assert readiness.provisional and readiness.history[0].provisional
    assert "only 3 of 13" in readiness.caveat
    for name in ("contacts", "broken_links", "enquiry"):
        assert checks(readiness)[name].status == "could_not_check"
    assert False not in [question.answerable for question in readiness.answerability.questions]
    assert "provisional" in command(layer, "score", "site").stdout


def test_what_failed_to_load_is_not_called_missing(layer, serve):
    origin = serve({"/about": page("About"), "/contact": Reply("Down", 500)})
    origin.routes |= {"/llms.txt": Reply("Down", 500), "/sitemap.xml": Reply("Down", 500)}
    readiness = scored(layer, origin)
    for name in ("contacts", "llms_txt", "sitemap"):
        assert checks(readiness)[name].status == "could_not_check"
    asked = {q.question: q.answerable for q in readiness.answerability.questions}
    assert asked["How do I reach a person?"] is None
    assert asked["What happens to my personal data?"] is False


def test_a_lower_budget_hides_no_broken_link(layer, serve):
    deep = page("Gears", PROSE + links("/gone"))
    origin = serve({"/about": page("About"), "/guides/gears": deep})
    before = scored(layer, origin)
    assert checks(before)["broken_links"].status == "partial"
    for budget in (3, 1):
        after = readiness_of(layer.runtime, layer.analyse(origin.url, max_pages=budget))
        assert (after.score, after.pillars) == (before.score, before.pillars)
    origin.routes["/guides/gears"] = page("Gears")
    mended = readiness_of(layer.runtime, layer.analyse(origin.url, max_pages=9))
    assert checks(mended)["broken_links"].status == "passed"


def test_a_fee_table_is_no_subscription_and_its_columns_no_contradiction(layer, serve):
    fees = {"Stop payment": "$25.00", "Card replacement": "$5.00", "Paper bill": "$2.00 per month"}
    rows = "".join(f"<tr><td>{name}</td><td>{fee}</td></tr>" for name, fee in fees.items())
    rates = "<tr><td>APR for purchases</td><td>9.9% APR</td><td>10.9% APR</td><td>12% APR</td></tr>"
    routes = {"/fees": page("Fees", f"<table>{rows}</table>")}
    routes["/payment"] = page("Payment terms", f"{PROSE}<table>{rates}</table>")
    readiness = scored(layer, serve(routes))
    assert "subscription" not in readiness.answerability.kinds
    assert "contradictions" not in fixes(readiness)


def test_a_list_cut_at_ten_says_so_and_opens_in_full(layer, serve):
    bells = {f"/products/bell-{n}": product(f"Bell {n}", f"{n}.50") for n in range(1, 13)}
    scored(layer, serve({path: text.replace(' lang="en"', "") for path, text in bells.items()}))
    path, key = "/api/v1/sites/site/score", bearer(make_key(layer, "read"))

    def evidence(**query):
        listed = layer.client.get(path, params=query, headers=key).json()["fixes"]
        return next(fix["evidence"] for fix in listed if fix["check"] == "language")

    assert (len(evidence()["examples"]), evidence()["moreExamples"]) == (10, 2)
    assert len(evidence(full=True)["examples"]) == 12
    assert "moreExamples" not in evidence(full=True)


def test_suggested_markup_leaves_out_what_the_owner_corrected(layer, demo_copy):
    def heritage(readiness):
        snippets = fixes(readiness)["offer_markup"].snippets
        return next(s for s in snippets if s.url.endswith("/heritage"))

    assert "price" in heritage(scored(layer, demo_copy)).text
    correction = NewCorrection(entity="Heritage Hand Pump", field="price", value="1 EUR")
    correct(layer.runtime, LOCAL, "site", correction)
    after = heritage(readiness_of(layer.runtime, open_site(layer.runtime, LOCAL, "site")))
    assert "price" not in after.text
    assert "one exact price" in after.note


def offer_with(*facts):
    evidence = (Evidence(method="labelled"),)
    made = (Fact(field=f, value=v, evidence=evidence, last_seen=now()) for f, v in facts)
    return Entity(key="product/tea", type="product", name="Tea", url="https://t.test/", facts=made)


def test_suggested_markup_keeps_a_price_to_its_terms():
    price = Money(amount=4, currency="EUR", unit="100 g", tax="excluded", condition="Germany")
    snippet = offer_snippet(offer_with(("price", price), ("image", "https://t.test/tea.jpg")))
    data = markup(snippet)
    terms = data["offers"]["priceSpecification"]
    assert (data["image"], snippet.note) == ("https://t.test/tea.jpg", "")
    assert "price" not in data["offers"]
    assert data["offers"]["eligibleRegion"] == "DE"
    assert (terms["price"], terms["valueAddedTaxIncluded"]) == ("4.00", False)
    assert (
        terms["referenceQuantity"] | {"value": 100, "unitCode": "GRM"} == terms["referenceQuantity"]
    )


def test_each_priced_variant_gets_an_offer_of_its_own():
    sizes = [Variant(name=f"{n} bags", price=Money(amount=n, currency="EUR")) for n in (5, 9)]
    lowest = Money(amount=5, currency="EUR", is_from=True)
    snippet = offer_snippet(offer_with(("price", lowest), *(("variants", size) for size in sizes)))
    assert [each["offers"]["price"] for each in markup(snippet)["hasVariant"]] == ["5.00", "9.00"]
    assert snippet.note == "For a merchant listing, Google also needs an image."
