from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.page import Section
from agentlayer.search.index.chunks import MAX_LENGTH, Chunk, page_chunks
from agentlayer.search.index.fts import cached_index
from agentlayer.search.index.terms import phrase, terms
from support.html import product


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
    index = cached_index(tmp_path, "trees", chunks, "en")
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
