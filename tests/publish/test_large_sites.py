import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlayer.core.claims import EntityType
from agentlayer.core.shape import compact_json
from agentlayer.publish.context import context
from agentlayer.publish.files import JSON_FILES
from agentlayer.publish.llms_txt import llms_txt
from agentlayer.publish.publication import BYTES_PER_TOKEN
from agentlayer.service.publishing.files import publication_of


@pytest.fixture(scope="module")
def large(demo):
    """The demo site, three hundred times over."""
    snapshot = demo.runtime.snapshot(demo.runtime.store.sites.find("site"))
    site = publication_of(demo.runtime, snapshot, "https://layer.example")
    entities = [
        entity.replace(key=f"{entity.key}-{copy}")
        for copy in range(300)
        for entity in site.knowledge.entities
        if entity.type is not EntityType.ORGANISATION or not copy
    ]
    pages = [p.replace(url=f"{p.url}?{copy}") for copy in range(300) for p in site.pages.read]
    return replace(
        site,
        knowledge=type(site.knowledge)(entities=entities),
        pages=site.pages.replace(read=tuple(pages)),
    )


@settings(max_examples=15)
@given(st.integers(1000, 20_000))
def test_context_fits_its_budget_and_counts_what_it_left_out(large, budget):
    index = context(replace(large, token_budget=budget))
    omitted = {entry["kind"]: entry["count"] for entry in index["omitted"]}
    products = len(large.knowledge.of_type(EntityType.PRODUCT))
    assert len(compact_json(index).encode()) <= budget * BYTES_PER_TOKEN
    assert len(index.get("products", [])) + omitted["products"] == products
    assert len(index["company"]["locations"]) + omitted.get("locations", 0) == 300


def test_no_list_starves_another(large):
    assert {"products", "services", "policies", "faqs", "pages"} <= context(large).keys()


def test_llms_txt_stays_short_and_keeps_every_section(large):
    text = llms_txt(large)
    assert len(text) < 50_000
    assert re.findall("^## (.*)", text, re.MULTILINE)[-1] == "Optional"


def test_a_long_list_comes_in_pages(large):
    near_end = len(large.knowledge.of_type(EntityType.PRODUCT)) - 100
    first, last = (JSON_FILES["products.json"](large, offset) for offset in (0, near_end))
    assert first["next"] == "https://layer.example/ai/site/products.json?offset=200"
    assert (len(last["products"]), "next" in last) == (100, False)
