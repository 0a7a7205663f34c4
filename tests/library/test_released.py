"""The files in released/ were made by releases. Add one for a new format, and never change one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from agentlayer.core.errors import Unavailable
from agentlayer.core.settings import Settings
from agentlayer.library.catalogue import Catalogue
from agentlayer.library.database import FORMAT, connected
from agentlayer.library.library import open_library
from agentlayer.library.requests import Get, Read, Search
from support.books import titles

RELEASED = Path(__file__).with_name("released")


def copy_of(number, home):
    shutil.copyfile(RELEASED / f"format-{number}.db", home / "library.db")
    return Settings(_env_file=None, home=home)


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_library_from_any_release_opens_whole(number, tmp_path):
    settings = copy_of(number, tmp_path)
    with open_library(settings, trusted=False) as library:
        stats, sources = library.stats(), library.list().sources
        assert (stats.searches, stats.reads, stats.found_nothing[0].name) == (2, 1, "unicycle")
        assert [source.section_count for source in sources[:7]] == [2, 0, 1, 1, 2, 2, 3]
        assert "scanned" in sources[1].warning
        assert titles(library, "spoking") == {"wheels.pdf", "Touring"}
        assert titles(library, '"spoke tension"') == {"wheels.pdf"}
        assert titles(library, "cafe 猫") == {"notes"}
        assert library.search(Search(query="camp")).results[0].copies
        (passage,) = library.read(Read(source="/books/touring.epub", locators="ch2")).passages
        assert (passage.author, passage.text) == ("Ida Moss", "Wild camps.")
        (passage,) = library.read(Read(source="larch.example/old", locators="2")).passages
        assert "[barrel adjuster](https://larch.example/barrel)" in passage.text
    with connected(settings.library_file) as connection:
        catalogue = Catalogue(connection)
        page = catalogue.at("https://larch.example/gears")
        assert (page.version, page.changed_at.year) == ('"v1"', 2020)
        assert catalogue.links(page) == ["https://larch.example/barrel"]


@pytest.mark.parametrize("number", range(2, FORMAT + 1))
def test_anchors_symbols_and_unread_pages_are_kept(number, tmp_path):
    with open_library(copy_of(number, tmp_path), trusted=False) as library:
        (passage,) = library.read(Read(source="https://larch.example/api#hub.Axle.turn")).passages
        assert passage.text == "turn()\n\nSpins it."
        assert titles(library, "Axle.turn") == {"API"}
        assert library.search(Search(query="saddle")).unread[0].text == "Saddle height"


@pytest.mark.parametrize(
    ("number", "message"), [(FORMAT + 1, "newer release"), (0, "some other database")]
)
def test_a_file_that_this_release_cannot_know_is_refused_untouched(number, message, tmp_path):
    settings = copy_of(FORMAT, tmp_path)
    with closing(sqlite3.connect(settings.library_file)) as connection:
        connection.execute(f"PRAGMA user_version = {number}")
    before = settings.library_file.read_bytes()
    with pytest.raises(Unavailable, match=message), open_library(settings, trusted=False):
        pass
    assert settings.library_file.read_bytes() == before


def test_a_source_from_an_older_reader_is_read_again_for_its_anchors(library, tmp_path, serve):
    html = '<h1>Gears</h1><p>One.</p><h2 id="x1">Chain</h2><p>Two.</p>'
    (book := tmp_path / "gears.html").write_text(html)
    site = serve({"/gears": html})
    library.add(str(book))
    library.get(Get(url=f"{site.url}/gears"))
    with connected(tmp_path / "home/library.db") as connection, connection:
        connection.execute("UPDATE sources SET record = json_remove(record, '$.reader')")
        connection.execute("DELETE FROM anchors")
    assert "earlier release" in library.read(Read(source="1#x1")).warning
    assert library.add(str(book)).read == 1
    assert library.get(Get(url=f"{site.url}/gears#x1")).online
    for source in ("1#x1", f"{site.url}/gears#x1"):
        assert [p.text for p in library.read(Read(source=source)).passages] == ["## Chain\n\nTwo."]
