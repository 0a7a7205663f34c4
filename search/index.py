"""One revision's FTS5 file. It is derived data, which any node can build again."""

import math
import sqlite3
import threading
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from .chunks import Chunk
from .tokens import terms

FORMAT = 1
"""Part of the file's name. Raise it when tables, chunks or terms change."""

# Terms are cut beforehand, so the `ascii` tokenizer has only to split at spaces.
_TABLES = """
CREATE TABLE chunks (id INTEGER PRIMARY KEY, title, url, text, kind, entity);
CREATE VIRTUAL TABLE terms USING fts5(title, text, content='', tokenize='ascii');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(terms, 'row');
"""


def build_index(path: Path, chunks: Iterable[Chunk], language: str) -> None:
    """The file appears whole or not at all, so several processes may build it at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid4().hex}.draft")
    try:
        with closing(sqlite3.connect(draft)) as database:
            database.executescript("PRAGMA journal_mode=OFF;" + _TABLES)
            for number, chunk in enumerate(chunks, 1):
                database.execute("INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?)", (number, *chunk))
                cut = (" ".join(terms(part, language)) for part in (chunk.title, chunk.text))
                database.execute(
                    "INSERT INTO terms (rowid, title, text) VALUES (?, ?, ?)", (number, *cut)
                )
            database.commit()
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Index:
    def __init__(self, path: Path, language: str) -> None:
        self.language = language
        self._lock = threading.Lock()
        self._database = sqlite3.connect(
            f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        self._size: int = self._rows("SELECT coalesce(max(id), 0) FROM chunks")[0][0]

    def matches(self, wanted: list[str], limit: int) -> list[Chunk]:
        """Chunks with any of the terms, best first by BM25."""
        if not wanted:
            return []
        rows = self._rows(
            "SELECT title, url, text, kind, entity FROM chunks JOIN ("
            " SELECT rowid, bm25(terms, 2, 1) AS score FROM terms WHERE terms MATCH ?"
            " ORDER BY score LIMIT ?) AS best ON best.rowid = id ORDER BY score, id",
            " OR ".join(f'"{term}"' for term in wanted),
            limit,
        )
        return [Chunk(*row) for row in rows]

    def weight(self, term: str) -> float:
        """Inverse document frequency: highest for a term that the site never uses."""
        rows = self._rows("SELECT doc FROM vocabulary WHERE term = ?", term)
        return math.log(1 + (self._size + 1) / ((rows[0][0] if rows else 0) + 0.5))

    def _rows(self, statement: str, *values: object) -> list[tuple]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()
