"""A site's FTS5 file. It is derived data, which any node can build again."""

import json
import math
import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

from .chunks import Chunk
from .terms import phrase

FORMAT = 9
"""Part of the file's name. Raise it when tables, chunks or terms change."""

# Terms are cut beforehand, so the `ascii` tokenizer has only to split at spaces.
_TABLES = """
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, title, url, text, kind, entity, page_type, outline, borrowed
);
CREATE INDEX chunks_by_kind ON chunks (kind);
CREATE VIRTUAL TABLE terms USING fts5(title, text, content='', tokenize='ascii');
CREATE VIRTUAL TABLE temp.counted USING fts5vocab(main, terms, 'row');
CREATE TABLE vocabulary (term TEXT PRIMARY KEY, chunks) WITHOUT ROWID;
"""
_MAX_RELATED = 8
_LONGEST_BUILD_SECONDS = 3600


def cached_index(folder: Path, content: str, chunks: Iterable[Chunk], language: str) -> "Index":
    """`content` names the chunks, which are read only if no index of them is in the folder."""
    path = folder / f"{FORMAT}-{content}.index"
    try:
        os.utime(path)
    except FileNotFoundError:
        _build(path, chunks, language)
        _remove_old(folder)
    return Index(path, language)


def _remove_old(folder: Path) -> None:
    """The index before the newest stays, for readers that have not seen the pointer move."""
    with suppress(OSError):  # another process is doing the same
        by_use = sorted(folder.glob("*.index"), key=lambda path: path.stat().st_mtime)
        abandoned = time.time() - _LONGEST_BUILD_SECONDS
        drafts = [path for path in folder.glob("*.draft") if path.stat().st_mtime < abandoned]
        for path in by_use[:-2] + drafts:
            path.unlink()


def _build(path: Path, chunks: Iterable[Chunk], language: str) -> None:
    """The file appears whole or not at all, so several processes may build it at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid4().hex}.draft")
    try:
        with closing(sqlite3.connect(draft)) as database:
            database.executescript("PRAGMA journal_mode=OFF;" + _TABLES)
            for number, chunk in enumerate(chunks, 1):
                row = (number, *chunk[:-2], json.dumps(chunk.outline), json.dumps(chunk.borrowed))
                database.execute("INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
                cut = (phrase(part, language) for part in (chunk.title, chunk.text))
                database.execute(
                    "INSERT INTO terms (rowid, title, text) VALUES (?, ?, ?)", (number, *cut)
                )
            database.execute("INSERT INTO vocabulary SELECT term, doc FROM temp.counted")
            database.commit()
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Index:
    """Chunks are numbered from 1. A form is one term, or several in order: see `phrase`."""

    def __init__(self, path: Path, language: str) -> None:
        self.language = language
        self._lock = threading.Lock()
        self._database = sqlite3.connect(
            f"{path.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
        )
        # A connection refers to itself, so it would stay open until a full garbage collection.
        weakref.finalize(self, self._database.close)
        self.size: int = self._rows("SELECT coalesce(max(id), 0) FROM chunks")[0][0]

    def matches(self, forms: Iterable[str], limit: int, kinds: Collection[str] = ()) -> list[int]:
        """The chunks with any of the forms, best first by BM25."""
        every = list(dict.fromkeys(forms))
        # BM25 gives no weight to a form that half the chunks have, yet scoring them takes longest.
        telling = [form for form in every if " " in form or self.count(form) < self.size / 2]
        found = self._ranked(telling, limit, kinds) if telling != every else []
        return found if len(found) == limit else self._ranked(every, limit, kinds)

    def _ranked(self, forms: list[str], limit: int, kinds: Collection[str]) -> list[int]:
        if not forms:
            return []
        wanted = " OR ".join(f'"{form}"' for form in forms)
        places = ", ".join("?" * len(kinds))
        of_kind = f"AND +rowid IN (SELECT id FROM chunks WHERE kind IN ({places}))" if kinds else ""
        rows = self._rows(
            f"SELECT rowid FROM terms WHERE terms MATCH ? {of_kind}"
            " ORDER BY bm25(terms, 2, 1), rowid LIMIT ?",
            wanted,
            *kinds,
            limit,
        )
        return [number for (number,) in rows]

    def chunk(self, number: int) -> Chunk:
        ((_, *fields, outline, borrowed),) = self._rows("SELECT * FROM chunks WHERE id = ?", number)
        starts = tuple((line, tuple(trail)) for line, trail in json.loads(outline))
        return Chunk(*fields)._replace(outline=starts, borrowed=tuple(json.loads(borrowed)))

    def count(self, form: str) -> int:
        """How many chunks hold the form."""
        if " " in form:
            return self._rows("SELECT count(*) FROM terms WHERE terms MATCH ?", f'"{form}"')[0][0]
        rows = self._rows("SELECT chunks FROM vocabulary WHERE term = ?", form)
        return rows[0][0] if rows else 0

    def rarity(self, count: int) -> float:
        """Inverse document frequency, from near 0 to 1 for what the site never says."""
        return math.log(1 + (self.size + 1) / (count + 0.5)) / math.log(2 * self.size + 3)

    def terms_from(self, prefix: str) -> list[str]:
        """The site's terms that begin so, the commonest first."""
        rows = self._rows(
            "SELECT term FROM vocabulary WHERE term >= ? AND term < ? ORDER BY chunks DESC, term",
            prefix,
            prefix + "\U0010ffff",
        )
        return [term for (term,) in rows]

    def terms_around(self, term: str) -> list[str]:
        """The commonest longer terms that begin or end with this one."""
        rows = self._rows(
            "SELECT term FROM vocabulary WHERE term GLOB ? OR term GLOB ?"
            " ORDER BY chunks DESC, term LIMIT ?",
            f"{term}???*",
            f"*???{term}",
            _MAX_RELATED,
        )
        return [found for (found,) in rows]

    def _rows(self, statement: str, *values: object) -> list[tuple]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()
