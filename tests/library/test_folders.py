"""Adding a folder loses nothing and leaks nothing."""

import shutil
import stat

import pytest

from agentlayer.core.settings import Settings
from agentlayer.library.library import open_library
from support.books import titles


def shelf(folder, count, word="binnacle"):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"{word}{number}.txt").write_text(f"The {word}, volume {number}.")
    return folder


@pytest.mark.parametrize("left_behind", [[], ["not-mounted.txt"], [".DS_Store"]])
def test_an_unmounted_drive_keeps_its_books_until_pruned(library, tmp_path, left_behind):
    library.add(str(drive := shelf(tmp_path / "drive", 3)))
    shutil.rmtree(drive)
    drive.mkdir()
    for name in left_behind:
        (drive / name).write_text("Plug it in.")
    for _ in range(2):
        added = library.add(str(drive))
        assert added.dropped == 0 and "--prune" in added.skipped[0].reason
    assert library.add(str(drive), prune=True).dropped == 3


def test_a_drive_below_the_folder_is_told_from_a_deleted_folder(library, tmp_path):
    books = shelf(tmp_path / "books", 4)
    drive, deleted = shelf(books / "drive", 2, "capstan"), shelf(books / "old", 2, "davit")
    library.add(str(books))
    shutil.rmtree(drive)
    shutil.rmtree(deleted)
    drive.mkdir()
    assert library.add(str(books)).dropped == 2
    assert (len(titles(library, "capstan")), titles(library, "davit")) == (2, set())


def test_books_that_all_moved_within_the_folder_are_not_kept_twice(library, tmp_path):
    library.add(str(shelf(tmp_path / "books/a", 3).parent))
    (tmp_path / "books/a").rename(tmp_path / "books/b")
    added = library.add(str(tmp_path / "books"))
    assert (added.read, added.dropped) == (3, 3)


@pytest.mark.parametrize("target", [".keys/token.txt", "diary.txt", "books/.env"])
def test_a_link_does_not_lead_out_of_the_folder_or_to_a_hidden_file(library, tmp_path, target):
    books = shelf(tmp_path / "books", 1)
    (tmp_path / target).parent.mkdir(exist_ok=True)
    (tmp_path / target).write_text("swordfish")
    (books / "notes.txt").symlink_to(tmp_path / target)
    (books / "again.txt").symlink_to("binnacle0.txt")
    added = library.add(str(books))
    assert (added.read, titles(library, "swordfish")) == (2, set())
    assert [entry.source for entry in added.skipped] == [str(books / "notes.txt")]


def test_a_link_that_is_named_is_followed(library, tmp_path):
    (link := tmp_path / "link.txt").symlink_to(shelf(tmp_path / "books", 1) / "binnacle0.txt")
    assert library.add(str(link)).read == 1


def test_the_files_are_private_and_keep_nothing_of_a_removed_source(tmp_path):
    (home := tmp_path / "home").mkdir(mode=0o755)
    (home / "library.db").touch(mode=0o644)
    books = shelf(shelf(tmp_path / "books", 2), 1, "swordfish")
    (books / "swordfish0.txt").rename(books / "secret.txt")
    with open_library(Settings(_env_file=None, home=home), trusted=True) as library:
        library.add(str(books))
        library.remove(str(books / "secret.txt"))
        assert {stat.S_IMODE(file.stat().st_mode) for file in home.iterdir()} == {0o600}
        assert not any(b"wordfish" in file.read_bytes() for file in home.iterdir())
        assert len(titles(library, "binnacles")) == 2
    assert [file.name for file in home.iterdir()] == ["library.db"]
