from datetime import UTC, datetime

from agentlayer.core.claims import Claim, EntityType, Method, Subject
from agentlayer.core.values import Money
from agentlayer.knowledge.build import build_knowledge

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def price(name, url, amount, method=Method.MARKUP, sku=""):
    subject = Subject(type=EntityType.PRODUCT, name=name, url=url, sole=True, sku=sku)
    value = Money(amount=amount, currency="EUR")
    return Claim(subject=subject, field="price", value=value, method=method, url=url, quote=amount)


def build(*claims, keys=None):
    return build_knowledge(claims, {claim.url: NOW for claim in claims}, keys or {})


def test_one_product_at_two_urls_is_one_entity():
    knowledge = build(price("Bell", "/a", "9", sku="B1"), price("Bell", "/b", "9.00", sku="B1"))
    (bell,) = knowledge.entities
    assert [evidence.url for evidence in bell.fact("price").evidence] == ["/a", "/b"]


def test_two_products_of_one_name_get_two_keys():
    knowledge = build(price("Bell", "/a", "9"), price("Bell", "/b", "12"))
    assert list(knowledge.by_key) == ["product/bell", "product/bell-2"]


def test_a_key_survives_a_rename_and_then_a_move():
    keys = build(price("Bell", "/a", "9", sku="B1")).keys
    renamed = build(price("Brass Bell", "/a", "9", sku="B1"), keys=keys)
    moved = build(price("Brass Bell", "/b", "9", sku="B1"), keys=renamed.keys)
    assert list(renamed.by_key) == list(moved.by_key) == ["product/bell"]


def test_a_key_is_never_given_to_another_entity():
    keys = build(price("Bell", "/a", "9")).keys
    assert list(build(price("Bell", "/b", "9"), keys=keys).by_key) == ["product/bell-2"]


def test_markup_beats_prose_and_the_disagreement_is_kept():
    knowledge = build(price("Bell", "/a", "12", Method.PROSE), price("Bell", "/a", "9"))
    fact = knowledge.entities[0].fact("price")
    assert (fact.value.amount, [rival.value.amount for rival in fact.rivals]) == (9, [12])
