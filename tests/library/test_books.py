import os
import shutil
from pathlib import Path

import pytest

from agentlayer.core.errors import NotFound
from agentlayer.core.workers import Workers
from agentlayer.library import folders
from agentlayer.library.requests import Read, Search
from support.books import epub, titles
from support.pdf import pdf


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
    assert (added.read, added.unchanged, added.dropped) == (1, 3, 1)
    assert (titles(library, "primer"), titles(library, "powder")) == (set(), {"paint"})


def test_a_missing_folder_drops_nothing(library, books):
    library.add(str(books))
    books.rename(books.with_name("unplugged"))
    with pytest.raises(NotFound):
        library.add(str(books))
    assert len(library.list().sources) == 5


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
        ("front.md", b"--- \rtitle: 'Real Title'\r---\r\nText.", '"real title" -"title real"'),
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


def test_a_file_that_kills_its_reader_costs_only_itself(library, tmp_path, monkeypatch):
    (books := tmp_path / "two").mkdir()
    (books / "notes.txt").write_text("Notes")
    (fatal := books / "wheels.pdf").write_bytes(pdf("Spokes"))
    read = folders.read_file
    monkeypatch.setattr(folders, "Workers", lambda: Workers(patience=0))
    monkeypatch.setattr(folders, "_read", lambda path: os._exit(1) if path == fatal else read(path))
    added = library.add(str(books))
    assert (added.read, [entry.source for entry in added.skipped]) == (1, [str(fatal)])


def test_text_in_an_unknown_encoding_is_flagged(library, tmp_path):
    (tmp_path / "old.txt").write_bytes("A café stop".encode("cp1252"))
    library.add(str(tmp_path / "old.txt"))
    assert "UTF-8" in library.search(Search(query="stop")).results[0].warning


def test_a_long_list_of_skipped_files_is_whole_in_a_file(library, books):
    for number in range(25):
        (books / f"{number}.jpg").touch()
    added = library.add(str(books))
    assert (len(added.skipped), added.more.omitted) == (20, 5)
    assert Path(added.more.file).read_text().count(".jpg") == 25


def test_a_folder_is_removed_only_when_all_of_it_is_meant(library, books):
    library.add(str(books))
    with pytest.raises(NotFound, match="--all"):
        library.remove(str(books / "shop"))
    assert library.remove(str(books / "shop"), everything_below=True).removed == 3
    assert library.remove(str(books / "notes.txt")).removed == 1
    assert [source.title for source in library.list().sources] == ["Touring"]
    assert titles(library, "primer") == set()
