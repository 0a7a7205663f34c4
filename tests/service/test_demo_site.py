import html
import re

from agentlayer.language.text import match_key


def test_the_traps_in_the_catalogue(demo):
    products = demo.get("products.json")["products"]
    prices = {p["name"]: p.get("price", {}).get("amount") for p in products}
    assert {
        "FW10 Borehole Pump": "1200.00",
        "B-450 Booster Set": "389.00",
        "Drain 7 Cellar Pump": "159.00",
        "Heritage Hand Pump": "245.00",
        "Estate": None,
        "Garden 2.99 Rain Barrel Pump": "84.50",
    }.items() <= prices.items()


def test_the_company(demo):
    company = demo.get("company.json")
    assert (company["name"], company["phones"]) == ("Fernwell Pumps", ["+353209115550"])
    assert [place["street"] for place in company["locations"]] == ["14 Mill Street"]


def test_every_fact_has_a_quote_that_is_on_its_page(demo, demo_site):
    facts = [fact for entity in demo.get("entities")["entities"] for fact in entity["facts"]]
    assert len(facts) > 50
    for evidence in (evidence for fact in facts for evidence in fact["evidence"]):
        _, source = demo_site.files[evidence["url"].removeprefix(demo_site.url)]
        forms = (html.unescape(form) for form in (source, re.sub("<[^>]*>", " ", source)))
        assert any(match_key(evidence["quote"]) in match_key(form) for form in forms), evidence


def test_the_graph_has_typed_edges(demo):
    edges = {(e["source"], e["type"], e["target"]) for e in demo.get("graph")["edges"]}
    assert ("organisation/fernwell-pumps", "hasPolicy", "policy/returns") in edges
    assert ("product/fw10-borehole-pump", "inCategory", "category/well-pumps") in edges


def test_the_template_is_published_once_with_the_home_page(demo):
    pages = demo.get("pages")["pages"]
    texts = [demo.client.get(page["markdownUrl"]).text for page in pages]
    assert [p["type"] for p, text in zip(pages, texts, strict=True) if "Mill St." in text] == [
        "home"
    ]
