import gzip
import shutil
from io import BytesIO
from zipfile import ZipFile

import pytest

from agentlayer.core.errors import Unreadable
from agentlayer.library import formats
from agentlayer.library.requests import Get, Read, Search
from support.books import docx, epub, mobi, odt, titles, zipped
from support.pdf import pdf

RTF = rb"{\rtf1\ansi\ansicpg1252 The caf\'e9 sells {\b tyres}.\par}"
needs_mobitool = pytest.mark.skipif(not shutil.which("mobitool"), reason="needs libmobi-tools")


@pytest.fixture
def read(tmp_path):
    def content_of(name, body):
        (tmp_path / name).write_bytes(body)
        return formats.read_file(tmp_path / name)

    return content_of


def edited(book, **changes):
    """The EPUB with other text in its package file, and with other files."""
    with ZipFile(BytesIO(book)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for tag in ("manifest", "spine"):
        end = f"</{tag}>".encode()
        files["b/book.opf"] = files["b/book.opf"].replace(end, changes.get(tag, "").encode() + end)
    return zipped(files | changes.get("files", {}))


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("shop.rtf", RTF),
        ("really-rtf.DOC", RTF),
        ("shop.odt", odt("Shop", "Ida Moss", "The café sells tyres.")),
        ("shop.md.gz", gzip.compress("The café sells *tyres*.".encode())),
        ("README.gz", gzip.compress("The café sells tyres.".encode())),
        pytest.param("a.mobi", mobi("Shop", "<p>The café sells tyres.</p>"), marks=needs_mobitool),
        pytest.param("a.azw3", mobi("Shop", "<p>The café sells tyres.</p>"), marks=needs_mobitool),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_gives_its_text(read, name, body):
    assert [part.text for part in read(name, body).parts] == ["The café sells tyres."]


def test_an_opendocument_file_has_its_title_and_author(read):
    content = read("shop.odt", odt("Shop", "Ida Moss", "Tyres."))
    assert (content.title, content.author) == ("Shop", "Ida Moss")


@pytest.mark.parametrize(
    ("name", "body", "reason"),
    [
        ("locked.azw3", mobi("Locked", "<p>x</p>", encryption=2), "DRM"),
        ("other.mobi", b"Something else", "not a MOBI"),
        ("torn.txt.gz", gzip.compress(b"Some words")[:-9], "broken gzip"),
        ("torn.doc", b"\xd0\xcf\x11\xe0 and no more", "broken DOC"),
        ("bomb.txt.gz", gzip.compress(b"a" * 5000), "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(read, monkeypatch, name, body, reason):
    monkeypatch.setattr(formats, "MAX_FILE_BYTES", 4000)
    with pytest.raises(Unreadable, match=reason):
        read(name, body)


@needs_mobitool
def test_a_kindle_book_is_read_once_its_converter_is_installed(library, tmp_path, monkeypatch):
    (book := tmp_path / "hills.mobi").write_bytes(mobi("Hills", "<p>Climb seated.</p>"))
    with monkeypatch.context() as without:
        without.setenv("PATH", "")
        assert "libmobi-tools" in library.add(str(book)).skipped[0].reason
    library.add(str(book))
    assert titles(library, "seated ext:mobi") == {"Hills"}


def test_clauses_keep_the_numbers_that_word_shows(read):
    clauses = [(0, "Hire"), (1, "Daily"), "A note", (1, "Deposit"), (2, "Cash"), (3, "Euros")]
    (part,) = read("hire.docx", docx("Hire", "Tom", *clauses, "Another", (0, "Return"))).parts
    assert part.text.split("\n") == [
        *("1. Hire", "1.1 Daily", "A note", "1.2 Deposit", "(a) Cash", "I. Euros"),
        *("Another", "2. Return"),
    ]


def test_a_bad_chapter_or_a_picture_costs_only_itself(library, tmp_path):
    book = edited(
        epub("Hills", "Ida", "<p>Climb.</p>", "<div>" * 5000 + "Deep", "<p>Descend.</p>"),
        manifest='<item id="map" href="map.png" media-type="image/png"/>'
        '<item id="lost" href="lost.xhtml"/><item id="untyped" href="map.png2"/>',
        spine="".join(f'<itemref idref="{n}"/>' for n in ("map", "dangling", "lost", "untyped")),
        files=dict.fromkeys(("b/map.png", "b/map.png2"), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
    )
    (tmp_path / "hills.epub").write_bytes(book)
    library.add(str(tmp_path / "hills.epub"))
    reply = library.read(Read(source="1"))
    assert [(p.locator, p.text) for p in reply.passages] == [
        ("chapter 1", "Climb."),
        ("chapter 3", "Descend."),
    ]
    assert reply.warning.endswith("2, 6, 7.")


def test_a_chapter_that_the_spine_repeats_is_read_once(read):
    book = edited(epub("Hills", "Ida", "<p>Climb.</p>"), spine='<itemref idref="c0"/>' * 9000)
    assert [part.text for part in read("hills.epub", book).parts] == ["Climb."]


def test_coloured_code_keeps_its_text_without_line_numbers(read):
    code = '<span class="ln">1</span><span class="k">def</span> <span class="nf">go</span>():'
    assert read("go.html", f"<pre>{code}</pre>".encode()).parts[0].text == "def go():"


def test_a_pdf_has_its_bookmarks_as_contents(library, tmp_path):
    pages = ("1 Wheels\nSpokes pull.", "They ring.\n2 Brakes\nPads wear.", "Cables fray.")
    marks = [("Wheels", 1), ("Brakes", 2), ("Not printed", 3)]
    (tmp_path / "bike.pdf.gz").write_bytes(gzip.compress(pdf(*pages, bookmarks=marks)))
    library.add(str(tmp_path / "bike.pdf.gz"))
    contents = library.get(Get(url="1")).contents
    assert [(e.heading, e.locator) for e in contents] == [(t, f"page {n}") for t, n in marks]
    (hit,) = library.search(Search(query="ring ext:pdf")).results[0].hits
    assert (hit.heading, hit.locator) == ("Wheels", "page 2")
    for fragment, texts in [("brakes", ["2 Brakes\nPads wear."]), ("page=3", ["Cables fray."])]:
        assert [p.text for p in library.read(Read(source=f"1#{fragment}")).passages] == texts


def test_a_menu_is_left_out_unless_it_holds_the_page(read):
    menu, text = '<nav><a href="a.html">Home</a> <a href="b.html">Next</a>', "Oil the chain weekly."
    assert read("a.html", f"{menu}</nav><p>{text}</p>".encode()).parts[0].text == text
    assert text in read("b.html", f"{menu}<p>{text}</p>".encode()).parts[0].text
