import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlayer.core.page import Section
from agentlayer.search.index import files
from agentlayer.search.index.chunks import MAX_LENGTH, Chunk, page_chunks
from agentlayer.search.index.terms import phrase, terms
from support.html import product
from support.index import index_of
from support.shop import stock


def test_an_index_is_built_only_for_new_content(layer, serve):
    def files():
        return {path.name: path.stat().st_ino for path in layer.home.glob("cache/*/*.index")}

    site = serve({"/p/bell": product("Bell", "9.00")})
    layer.analyse(site.url)
    first = files()
    layer.analyse(site.url)
    assert len(first) == 1 and files() == first
    for price in ("10.00", "11.00"):
        site.routes["/p/bell"] = product("Bell", price)
        layer.analyse(site.url)
        assert price in layer.get("search", q="bell")["results"][0]["text"]
    assert len(files()) == 2 and files().keys().isdisjoint(first)


def test_a_word_that_is_everywhere_is_still_found(tmp_path):
    chunks = [Chunk("", "", text) for text in ("oak", "oak elm", "oak ash", "oak", "yew")]
    index = index_of(tmp_path, chunks)
    assert index.matches(["oak", "elm"], 1) == [2]
    assert sorted(index.matches(["oak", "elm"], 9)) == [1, 2, 3, 4]


@given(st.text(st.characters(categories=["L", "P", "Z"]), max_size=40))
def test_remembering_words_changes_no_term(text):
    if not any(map(str.isdigit, "".join(terms(text, "en")))):
        assert phrase(text, "en") == " ".join(terms(text, "en"))


@given(
    st.lists(st.lists(st.integers(1, 900), min_size=1, max_size=4), max_size=5),
    st.sampled_from(["Oak. ", "oak ", "oak"]),
)
def test_chunks_are_bounded_and_lose_nothing(shape, word):
    texts = ["\n".join(word * length for length in lines) for lines in shape]
    chunks = list(page_chunks("Title", (Section(url="u", text=t, markdown=t) for t in texts)))
    assert all(len(chunk.text) <= MAX_LENGTH for chunk in chunks)
    assert "".join("".join(c.text for c in chunks).split()) == "".join("".join(texts).split())


WORDS = ["oak", "elm", "ash", "yew", "oaks", "橡木"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)
CHUNKS = st.builds(Chunk, TEXTS, st.just("u"), TEXTS, st.sampled_from(["section", "product"]))


@settings(max_examples=30)
@given(st.lists(st.lists(CHUNKS, max_size=3), min_size=3, max_size=7, unique_by=repr), st.data())
def test_an_updated_index_equals_one_built_afresh(tmp_path_factory, parts, data):
    def results(index):
        forms = [phrase(text, "en") for text in (*WORDS, "oak elm")]
        queries = [forms, *([form] for form in forms)]
        return (
            [index.chunk(number) for number in range(1, index.size + 1)],
            [index.matches(q, n, k) for q in queries for n in (2, 99) for k in ((), ["product"])],
            [index.count(form) for form in forms],
            index.terms_from(""),
        )

    folder = tmp_path_factory.mktemp("updated")
    for _ in range(4):
        site = data.draw(st.lists(st.sampled_from(parts), unique_by=repr))
        fresh = index_of(tmp_path_factory.mktemp("fresh"), *site)
        assert results(index_of(folder, *site)) == results(fresh)


def test_a_change_indexes_only_its_own_page(layer, serve, monkeypatch):
    site, indexed = serve(stock(3)), []
    layer.analyse(site.url)
    site.routes["/p/spoke-2"] = product("Spoke 2", "7.00", "SP-2")
    monkeypatch.setattr(files, "phrase", lambda *given: indexed.append(given[0]) or phrase(*given))
    layer.analyse(site.url)
    assert {name for text in indexed for name in re.findall(r"Spoke \d", text)} == {"Spoke 2"}


DAMAGE = {
    "emptied": lambda data: b"",
    "overwritten": lambda data: b"x" * len(data),
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed after its first page": lambda data: data[:4096].ljust(len(data), b"\0"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_index_is_built_again(tmp_path, damage):
    def spoil():
        for path in tmp_path.glob("*.index"):
            path.write_bytes(damage(path.read_bytes()))

    oak, elm = [Chunk("", "", "oak")], [Chunk("", "", "elm")]
    in_use = index_of(tmp_path, oak)
    spoil()
    assert in_use.matches(["oak"], 5) == [1]
    spoil()
    assert index_of(tmp_path, oak).matches(["oak"], 5) == [1]
    spoil()
    assert index_of(tmp_path, oak, elm).matches(["elm"], 5) == [2]
