import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.errors import InvalidInput, NotFound
from agentlayer.library.requests import Hits, Read, Search
from support.books import titles


def wheels(library):
    return next(source.id for source in library.list().sources if source.title == "wheels.pdf")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SPOKES", {"wheels.pdf", "Touring"}),
        ('"spokes"', {"wheels.pdf"}),
        ("spoke camp", {"Touring"}),
        ("spoke -camps", {"wheels.pdf"}),
        ("spoke EXT:.epub", {"Touring"}),
        ("the dir:shop -ext:html", {"Brazing"}),
        ("“etch primer”", {"Paint"}),
        ('"primer etch"', set()),
        ('"steel primer"p3', {"Paint"}),
        ('"steel primer"p2', set()),
        ('"spoke tension"', {"wheels.pdf"}),
        ("cafe", {"notes"}),
        ("roller site:example.com", set()),
    ],
)
def test_queries(stocked, query, expected):
    assert titles(stocked, query) == expected


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ('"open', "never closed"),
        ("-only", "needs a word"),
        ("spoke ext:", "needs a value"),
        ('"two words"x3', "nearby words"),
        ("a" * 2001, "at most 2,000"),
        ("rim ext:jpg", "one of pdf"),
    ],
)
def test_a_malformed_query_says_what_is_wrong(stocked, query, cause):
    with pytest.raises(InvalidInput, match=cause):
        stocked.search(Search(query=query))


@given(
    st.lists(
        st.sampled_from(
            [*'"-:*(^ =.)_', "--", "p3", "NEAR", "spoke", "dir:", "ext:", "site:", "輪"]
        )
        | st.text(max_size=2)
    )
)
def test_any_query_is_answered_or_refused(stocked, pieces):
    try:
        reply = stocked.search(Search(query="".join(pieces)))
    except InvalidInput as refusal:
        assert str(refusal)
    else:
        assert reply.results or reply.reason


def test_from_a_search_to_a_cited_passage(stocked):
    (book,) = stocked.search(Search(query="camps")).results
    (hit,) = stocked.hits(Hits(source=book.id, query="camps")).hits
    (passage,) = stocked.read(Read(source=book.source, locators=hit.locator)).passages
    assert (passage.title, passage.author, passage.locator) == ("Touring", "Ida Moss", "chapter 2")
    assert passage.text == "Wild camps."


def test_pdf_pages_keep_their_numbers_past_a_blank_one(stocked):
    source = wheels(stocked)
    passages = stocked.read(Read(source=source, locators="P. 2–3, s1")).passages
    assert [passage.locator for passage in passages] == ["page 3", "page 1"]
    with pytest.raises(NotFound, match="last page is 4"):
        stocked.read(Read(source=source, locators="9"))
    with pytest.raises(InvalidInput, match="has pages"):
        stocked.read(Read(source=source, locators="chapter 1"))


@given(st.lists(st.sampled_from([*"ps.,;-– ()14", "ch", "page", "99999999"]) | st.text(max_size=1)))
def test_any_locator_is_read_or_refused(stocked, pieces):
    try:
        reply = stocked.read(Read(source=wheels(stocked), locators="".join(pieces)))
    except (InvalidInput, NotFound) as refusal:
        assert str(refusal)
    else:
        assert reply.passages


@pytest.mark.parametrize("locators", ["p1-s3", "1-line3", "1.5", "3 to 4"])
def test_a_doubtful_locator_is_not_guessed_at(stocked, locators):
    with pytest.raises(InvalidInput, match="no locator"):
        stocked.read(Read(source=wheels(stocked), locators=locators))
