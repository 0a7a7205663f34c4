"""The library's one SQLite file, and the migration of older ones."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..core.errors import Unavailable
from ..core.files import keep_private
from ..search.index.terms import words

FORMAT = 2
"""A change to the tables, or to how words are cut or stemmed, needs a new format."""
PARTS_PER_SOURCE = 2**24
"""A part's row number is its source's id times this, plus its own number."""

_FORMAT_1 = """
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL UNIQUE,
    record TEXT NOT NULL, links TEXT NOT NULL, used_at REAL NOT NULL);
CREATE TABLE aliases (address TEXT PRIMARY KEY, source_id INTEGER NOT NULL);
CREATE TABLE parts (
    id INTEGER PRIMARY KEY, place INTEGER NOT NULL, heading TEXT NOT NULL,
    markdown TEXT NOT NULL, text TEXT);
CREATE VIRTUAL TABLE words USING fts5(heading, body, seam, tokenize='ascii');
CREATE TABLE word_forms (
    language TEXT, stem TEXT, word TEXT, PRIMARY KEY (language, stem, word)) WITHOUT ROWID;
CREATE TABLE languages (code TEXT PRIMARY KEY);
CREATE TABLE uses (
    at TEXT NOT NULL, action TEXT NOT NULL, query TEXT NOT NULL, source TEXT NOT NULL,
    found INTEGER NOT NULL, online INTEGER NOT NULL)
"""
# Words are cut beforehand, so the `ascii` tokenizer has only to split at spaces.
_FORMAT_2 = f"""
ALTER TABLE parts ADD COLUMN anchor TEXT NOT NULL DEFAULT '';
CREATE TABLE anchors (
    source_id INTEGER, name TEXT, number INTEGER NOT NULL, start INTEGER NOT NULL,
    heading TEXT NOT NULL, PRIMARY KEY (source_id, name)) WITHOUT ROWID;
CREATE TABLE bookmarks (source_id INTEGER NOT NULL, number INTEGER NOT NULL, heading TEXT NOT NULL);
CREATE INDEX bookmarks_by_source ON bookmarks (source_id);
CREATE TABLE symbols (part_id INTEGER, name TEXT, PRIMARY KEY (part_id, name)) WITHOUT ROWID;
CREATE INDEX symbols_by_name ON symbols (name);
CREATE VIRTUAL TABLE unread USING fts5(address UNINDEXED, text UNINDEXED, terms, tokenize='ascii');
ALTER TABLE words RENAME TO old_words;
CREATE VIRTUAL TABLE words USING fts5(title, heading, trail, body, links, seam, tokenize='ascii');
INSERT INTO words (rowid, title, heading, body, seam)
    SELECT old.rowid,
        iif(old.rowid % {PARTS_PER_SOURCE} = 1, words(json_extract(record, '$.title')), ''),
        words(parts.heading), body, seam
    FROM old_words AS old JOIN parts ON parts.id = old.rowid
    JOIN sources ON sources.id = old.rowid / {PARTS_PER_SOURCE} ORDER BY old.rowid;
DROP TABLE old_words;
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row)
"""
_MIGRATIONS = (_FORMAT_1, _FORMAT_2)


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """Group writes with `with connection:`, which commits them together or not at all."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        keep_private(path)
        with closing(sqlite3.connect(path, timeout=60, isolation_level="IMMEDIATE")) as connection:
            _prepare(connection, path)
            yield connection
    except (sqlite3.DatabaseError, FileExistsError, NotADirectoryError, PermissionError) as error:
        raise Unavailable(f"The library at {path} cannot be used: {error}") from error


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    connection.execute("PRAGMA secure_delete=ON")
    if _stored_format(connection, path) < FORMAT:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.create_function("words", 1, lambda text: " ".join(words(text or "")))
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # Another process may have migrated it while this one waited.
            for migration in _MIGRATIONS[_stored_format(connection, path) :]:
                for statement in migration.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {FORMAT}")
    connection.execute("PRAGMA synchronous=NORMAL")


def _stored_format(connection: sqlite3.Connection, path: Path) -> int:
    query = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
    stored, tables = connection.execute(query).fetchone()
    if stored > FORMAT:
        raise Unavailable(f"{path} is from a newer release. Upgrade Agent Layer to open it.")
    if stored <= 0 and tables:
        raise Unavailable(f"{path} is some other database, not a library.")
    return stored


def rows_of(source_id: int) -> tuple[int, int]:
    """The first and last row number that a source's parts can have."""
    return source_id * PARTS_PER_SOURCE, (source_id + 1) * PARTS_PER_SOURCE - 1
