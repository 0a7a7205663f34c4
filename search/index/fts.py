"""Searching a site's FTS5 file."""

import json
import math
import sqlite3
import threading
import weakref
from collections.abc import Callable, Collection, Iterable

from .chunks import Chunk
from .files import IndexFile, Parts

_MAX_RELATED = 8


class Index:
    """Chunks are numbered from 1. A form is one term, or several in order: see `phrase`."""

    def __init__(self, file: IndexFile, parts: Callable[[], Parts]) -> None:
        """If the file is missing or proves damaged, it is built from `parts`."""
        self.language, self._file, self._parts = file.language, file, parts
        self._lock = threading.Lock()
        file.ensure(parts)
        self._open()
        self.size: int = self._rows("SELECT coalesce(max(number), 0) FROM places")[0][0]

    def _open(self) -> None:
        self._database = sqlite3.connect(
            f"{self._file.path.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
        )
        # A connection refers to itself, so it would stay open until a full garbage collection.
        self._close = weakref.finalize(self, self._database.close)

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
        marks = ", ".join("?" * len(kinds))
        of_kind = f"AND kind IN ({marks})" if kinds else ""
        rows = self._rows(
            "SELECT number FROM terms CROSS JOIN places ON places.id = terms.rowid"
            f" WHERE terms MATCH ? {of_kind} ORDER BY bm25(terms, 2, 1), number LIMIT ?",
            wanted,
            *kinds,
            limit,
        )
        return [number for (number,) in rows]

    def chunk(self, number: int) -> Chunk:
        ((_, *fields, outline, borrowed),) = self._rows(
            "SELECT chunks.* FROM places JOIN chunks USING (id) WHERE number = ?", number
        )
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
            try:
                return self._database.execute(statement, values).fetchall()
            except sqlite3.DatabaseError as error:
                if not _is_damage(error):
                    raise
            self._file.build(self._parts())
            self._close()
            self._open()
            return self._database.execute(statement, values).fetchall()


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """Rather than a fault of the query. An emptied file is a valid database with no tables."""
    name = getattr(error, "sqlite_errorname", "")
    is_unreadable = name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR"))
    return is_unreadable or str(error).startswith(("no such table", "vtable constructor failed"))
