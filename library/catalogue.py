"""Storing and fetching sources and their sections."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ..core.digest import digest
from .database import PARTS_PER_SOURCE, rows_of
from .sources import READER, Anchor, Content, Source, StoredSection
from .word_index import WordIndex


class Summary(NamedTuple):
    """What ranking needs of a source. It loads much faster than the whole record."""

    id: int
    address: str
    format: str
    title: str
    sections: int
    digest: str


class Catalogue:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.index = WordIndex(connection)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Writes inside it are committed together, which is also much faster than one by one."""
        if self._connection.in_transaction:
            yield
            return
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def at(self, address: str) -> Source | None:
        alias = "(SELECT source_id FROM aliases WHERE address = ?1)"
        found = self._sources(f"WHERE address = ?1 OR id = {alias} ORDER BY address != ?1", address)
        return found[0] if found else None

    def with_id(self, id_: int) -> Source | None:
        return next(iter(self._sources("WHERE id = ?", id_)), None)

    def summaries(self, ids: Iterable[int]) -> list[Summary]:
        fields = (f"coalesce(json_extract(record, '$.{f}'), '')" for f in Summary._fields[2:])
        query = (
            f"SELECT id, address, {', '.join(fields)} FROM sources"
            " WHERE id IN (SELECT value FROM json_each(?))"
        )
        return [Summary(*row) for row in self._connection.execute(query, (str(list(ids)),))]

    def all(self) -> list[Source]:
        """Every source, the last read first."""
        return self._sources("ORDER BY used_at DESC")

    def is_empty(self) -> bool:
        return not self._connection.execute("SELECT 1 FROM parts LIMIT 1").fetchone()

    def _sources(self, where: str, *values: object) -> list[Source]:
        rows = self._connection.execute(f"SELECT id, record FROM sources {where}", values)
        return [Source.model_validate_json(record).replace(id=id_) for id_, record in rows]

    def parts(self, source: Source) -> list[StoredSection]:
        return self._parts(*rows_of(source.id))

    def part(self, source: Source, number: int) -> StoredSection:
        row = rows_of(source.id)[0] + number
        return self._parts(row, row)[0]

    def _parts(self, first: int, last: int) -> list[StoredSection]:
        rows = self._connection.execute(
            "SELECT id % ?, place, heading, markdown, coalesce(text, markdown), anchor FROM parts"
            " WHERE id BETWEEN ? AND ? ORDER BY id",
            (PARTS_PER_SOURCE, first, last),
        )
        return [StoredSection(*row) for row in rows]

    def anchor(self, source: Source, name: str) -> Anchor | None:
        """An anchor in another letter case serves if there is none as written."""
        row = self._connection.execute(
            "SELECT number, start, heading FROM anchors WHERE source_id = ?1"
            " AND name = ?2 COLLATE NOCASE ORDER BY name != ?2",
            (source.id, name),
        ).fetchone()
        return Anchor(*row) if row else None

    def bookmarks(self, source: Source) -> list[tuple[int, str]]:
        query = "SELECT number, heading FROM bookmarks WHERE source_id = ? ORDER BY rowid"
        return self._connection.execute(query, (source.id,)).fetchall()

    def links(self, source: Source) -> list[str]:
        """A page's links, kept because a 304 has no body to take them from."""
        query = "SELECT links FROM sources WHERE id = ?"
        return self._connection.execute(query, (source.id,)).fetchone()[0].split()

    def store(self, source: Source, content: Content, links: Iterable[str] = ()) -> Source:
        source = source.replace(
            title=content.title or source.title,
            author=content.author,
            unit=content.unit,
            sections=len(content.parts),
            garbled=any("\ufffd" in part.text for part in content.parts) and source.format != "pdf",
            digest=digest(" ".join(section.body for section in content.indexed)),
            lost_chapters=content.lost_chapters,
            reader=READER,
        )
        with self.transaction():
            is_new = not self.at(source.address)
            source = self._save(source)
            if not is_new:
                self._drop_parts(source)
            first = rows_of(source.id)[0]
            self._connection.execute(
                "UPDATE sources SET links = ? WHERE id = ?", (" ".join(links), source.id)
            )
            self._connection.executemany(
                "INSERT INTO parts VALUES (?1, ?2, ?3, ?4, nullif(?5, ?4), ?6)",
                ((first + part.number, *part[1:]) for part in content.parts),
            )
            self._connection.executemany(
                "INSERT INTO anchors VALUES (?, ?, ?, ?, ?)",
                ((source.id, name, *anchor) for name, anchor in content.anchors.items()),
            )
            self._connection.executemany(
                "INSERT INTO bookmarks VALUES (?, ?, ?)",
                ((source.id, *bookmark) for bookmark in content.bookmarks),
            )
            self.index.add(source, content)
        return source

    def update(self, source: Source) -> Source:
        """Change what is known about a source, and leave its text."""
        with self.transaction():
            return self._save(source)

    def _save(self, source: Source) -> Source:
        (id_,) = self._connection.execute(
            "INSERT INTO sources (address, record, links, used_at) VALUES (?1, ?2, '', ?3)"
            " ON CONFLICT (address) DO UPDATE SET record = ?2 RETURNING id",
            (source.address, source.replace(id=0).to_bytes().decode(), time.time()),
        ).fetchone()
        return source.replace(id=id_)

    def add_alias(self, address: str, source: Source) -> None:
        """Remember that an address redirects to the source."""
        with self._connection:
            self._connection.execute("REPLACE INTO aliases VALUES (?, ?)", (address, source.id))

    def mark_read(self, source: Source) -> None:
        with self._connection:
            self._connection.execute(
                "UPDATE sources SET used_at = ? WHERE id = ?", (time.time(), source.id)
            )

    def drop(self, sources: Iterable[Source]) -> None:
        with self.transaction():
            for source in sources:
                self._drop_parts(source)
                self._connection.execute("DELETE FROM aliases WHERE source_id = ?", (source.id,))
                self._connection.execute("DELETE FROM sources WHERE id = ?", (source.id,))

    def erase(self, sources: Sequence[Source]) -> None:
        """Drop the sources, and leave none of their text in the file or its write-ahead log."""
        if sources:
            self.drop(sources)
            with self._connection:
                self.index.erase_removed()
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _drop_parts(self, source: Source) -> None:
        self._connection.execute("DELETE FROM parts WHERE id BETWEEN ? AND ?", rows_of(source.id))
        self._connection.execute("DELETE FROM anchors WHERE source_id = ?", (source.id,))
        self._connection.execute("DELETE FROM bookmarks WHERE source_id = ?", (source.id,))
        self.index.remove(source)
