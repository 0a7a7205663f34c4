import os
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agentlayer.core.errors import InvalidInput, NotFound
from agentlayer.library.formats import FORMATS
from agentlayer.library.requests import Hits, Read, Search
from support.books import epub
from support.pdf import pdf


def titles(library, query):
    return {result.title for result in library.search(Search(query=query)).results}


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
def test_queries(library, books, query, expected):
    library.add(str(books))
    assert titles(library, query) == expected


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ('"open', "never closed"),
        ("-only", "needs a word"),
        ("spoke ext:", "needs a value"),
        ('"two words"x3', "nearby words"),
        ("a" * 501, "at most 500"),
        ("rim OR hub", "no meaning"),
        ("rim ext:doc", "one of pdf"),
    ],
)
def test_a_malformed_query_says_what_is_wrong(library, query, cause):
    with pytest.raises(InvalidInput, match=cause):
        library.search(Search(query=query))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*'"-:*(^ ', "p3", "NEAR", "spoke", "dir:", "ext:", "輪"])))
def test_any_query_is_answered_or_refused(library, books, pieces):
    library.add(str(books))
    try:
        reply = library.search(Search(query="".join(pieces)))
    except InvalidInput as refusal:
        assert str(refusal)
    else:
        assert reply.results or reply.reason


def test_from_a_search_to_a_cited_passage(library, books):
    library.add(str(books))
    (book,) = library.search(Search(query="camps")).results
    (hit,) = library.hits(Hits(source=str(book.id), query="camps")).hits
    (passage,) = library.read(Read(source=book.source, locators=hit.locator)).passages
    assert (passage.title, passage.author, passage.locator) == ("Touring", "Ida Moss", "chapter 2")
    assert passage.text == "Wild camps."


def test_pdf_pages_keep_their_numbers_past_a_blank_one(library, books):
    library.add(str(books))
    source = str(books / "wheels.pdf")
    passages = library.read(Read(source=source, locators="P. 2–3, s1")).passages
    assert [passage.locator for passage in passages] == ["page 3", "page 1"]
    with pytest.raises(NotFound, match="last page is 4"):
        library.read(Read(source=source, locators="9"))
    with pytest.raises(InvalidInput, match="has pages"):
        library.read(Read(source=source, locators="chapter 1"))


def test_a_long_book_is_read_in_capped_pieces_or_around_matches(library, tmp_path):
    text = " ".join(f"Mile {n} was flat." for n in range(3000))
    (tmp_path / "log.txt").write_text(text)
    library.add(source := str(tmp_path / "log.txt"))
    replies = [library.read(Read(source=source))]
    while more := replies[-1].more:
        replies.append(library.read(Read(source=source, offset=more.next_offset)))
    assert max(sum(len(p.text) for p in reply.passages) for reply in replies) <= 12_000
    assert " ".join(p.text for reply in replies for p in reply.passages).split() == text.split()
    (around,) = library.read(Read(source=source, grep='"mile 1234"')).passages
    assert "Mile 1234 was" in around.text and len(around.text) < 700


def test_copies_are_folded(library, books):
    shutil.copy(books / "touring.epub", books / "shop/again.epub")
    library.add(str(books))
    (result,) = library.search(Search(query="camps")).results
    assert len(result.copies) == 1


def test_adding_again_reads_what_changed_and_drops_what_is_gone(library, books):
    library.add(str(books))
    (books / "shop/paint.md").write_text("Powder coat lasts longer.")
    (books / "notes.txt").unlink()
    assert "library add" in library.search(Search(query="primer")).results[0].warning
    added = library.add(str(books))
    assert (added.read, added.unchanged, added.dropped) == (1, 4, 1)
    assert (titles(library, "primer"), titles(library, "powder")) == (set(), {"paint"})


def test_a_missing_folder_drops_nothing(library, books):
    library.add(str(books))
    books.rename(books.with_name("unplugged"))
    with pytest.raises(NotFound):
        library.add(str(books))
    assert len(library.list().sources) == 6


def test_each_skipped_file_has_its_reason_on_every_run(library, books):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="b/part%200.xhtml"/></e>'}
    files = {
        "locked.epub": (epub("L", "A", "<p>x</p>", extra=lock), "encrypted"),
        "scan.pdf": (pdf(""), "scanned"),
        "torn.docx": (b"PK", "broken"),
        "photo.jpg": (b"", "not a supported format"),
    }
    for name, (content, _) in files.items():
        (books / name).write_bytes(content)
    for _ in range(2):
        reasons = {entry.source: entry.reason for entry in library.add(str(books)).skipped}
        assert all(why in reasons[str(books / name)] for name, (_, why) in files.items()), reasons


def test_a_long_list_of_results_says_how_to_go_on(library, tmp_path):
    (tmp_path / "many").mkdir()
    for number in range(20):
        (tmp_path / f"many/{number}.txt").write_text(f"Stage {number}")
    assert library.add(str(tmp_path / "many")).read == 20
    reply = library.search(Search(query="stage", limit=15))
    assert (len(reply.results), reply.more.omitted, reply.more.next_offset) == (15, 5, 15)


@pytest.mark.parametrize(
    ("name", "content", "query"),
    [
        ("tags.md", b"Put a <script> tag or a List<String> first.\n\nLast.", "string last"),
        ("front.md", b"---\r\ntitle: 'Real Title'\r\n---\r\nText.", '"real title"'),
        ("loose.epub", epub("L", "A", "<p>one<br>two&nbsp;three</p>"), '"one two three"'),
        ("cat.txt", "我家的猫很可爱".encode(), "猫"),
        ("street.txt", ("word " * 300 + "Straße").encode(), "strasse"),
    ],
)
def test_text_as_it_is_really_saved(library, tmp_path, name, content, query):
    (tmp_path / name).write_bytes(content)
    library.add(f' "{tmp_path / name}" ')
    assert len(titles(library, query)) == 1


def test_an_emptied_file_is_no_longer_found(library, books):
    library.add(str(books))
    (books / "notes.txt").write_text("")
    library.add(books.as_uri())
    assert titles(library, "climb") == set()


def test_a_file_that_kills_its_reader_costs_only_itself(library, books, monkeypatch):
    monkeypatch.setitem(FORMATS, "pdf", lambda _: os._exit(1))
    added = library.add(str(books))
    assert (added.read, [entry.source for entry in added.skipped]) == (5, [f"{books}/wheels.pdf"])
