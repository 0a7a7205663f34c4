"""The full-text index. It holds words as written, so phrases are exact; stems widen queries."""

import re
import sqlite3
from collections import defaultdict

from ..search.index.terms import UNSPACED, terms, words
from .database import rows_of
from .query import Clause
from .sources import Content, Source

_SEAM_WORDS = 8
"""Words from each side of a cut that are indexed together, for a phrase that runs across it."""


class WordIndex:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._stemmed: dict[str, set[str]] = defaultdict(set)

    def add(self, source: Source, content: Content) -> None:
        first, bodies = rows_of(source.id)[0], content.words
        headings = [" ".join(words(part.heading)) for part in content.parts]
        headings[0] = " ".join([*words(source.title), headings[0]])
        seams = map(_seam, bodies, [*bodies[1:], ""])
        self._connection.executemany(
            "INSERT INTO words (rowid, heading, body, seam) VALUES (?, ?, ?, ?)",
            zip((first + p.number for p in content.parts), headings, bodies, seams, strict=True),
        )
        self._add_forms(content.language, set(" ".join([*headings, *bodies]).split()))

    def _add_forms(self, language: str, used: set[str]) -> None:
        new = used - self._stemmed[language]
        self._stemmed[language] |= new
        self._connection.execute("INSERT OR IGNORE INTO languages VALUES (?)", (language,))
        self._connection.executemany(
            "INSERT OR IGNORE INTO word_forms VALUES (?, ?, ?)",
            ((language, _stem(word, language), word) for word in new if word.isalpha()),
        )

    def remove(self, source: Source) -> None:
        self._connection.execute(
            "DELETE FROM words WHERE rowid BETWEEN ? AND ?", rows_of(source.id)
        )

    def forms(self, word: str) -> list[str]:
        """The word, and the library's other words with its stem."""
        found = {word}
        if re.fullmatch(f"[{UNSPACED}]", word):  # such scripts are indexed in pairs of characters
            query = "SELECT word FROM word_forms WHERE instr(word, ?)"
            found.update(form for (form,) in self._connection.execute(query, (word,)))
        for (language,) in self._connection.execute("SELECT code FROM languages").fetchall():
            rows = self._connection.execute(
                "SELECT word FROM word_forms WHERE language = ? AND stem = ?",
                (language, _stem(word, language)),
            )
            found.update(form for (form,) in rows)
        return sorted(found)

    def scores(self, clause: Clause, within: Source | None = None) -> dict[int, float]:
        """BM25 by row number, for each part that matches."""
        expression = self._expression(clause)
        found = self._matches(f"{{heading body}}: ({expression})", within)
        if len(clause.words) > 1:
            across = self._matches(f"seam: ({expression})", within)
            found |= {r: s for r, s in across.items() if r not in found and r + 1 not in found}
        return found

    def _expression(self, clause: Clause) -> str:
        if clause.stemmed:
            return " OR ".join(map(_quoted, self.forms(clause.words[0])))
        if clause.distance is None:
            return _quoted(" ".join(clause.words))
        # FTS5 counts every word between the outer two, also the other wanted ones.
        between = clause.distance + len(clause.words) - 2
        return f"NEAR({' '.join(map(_quoted, clause.words))}, {between})"

    def _matches(self, expression: str, within: Source | None) -> dict[int, float]:
        query = "SELECT rowid, -bm25(words, 3, 1, 0.5) FROM words WHERE words MATCH ?"
        if within:
            query += " AND rowid BETWEEN {} AND {}".format(*rows_of(within.id))
        return dict(self._connection.execute(query, (expression,)))


def _stem(word: str, language: str) -> str:
    return "".join(terms(word, language)[:1])


def _quoted(text: str) -> str:
    return '"' + text.replace('"', "") + '"'


def _seam(before: str, after: str) -> str:
    ending = before.rsplit(" ", _SEAM_WORDS)[-_SEAM_WORDS:]
    return " ".join(ending + after.split(" ", _SEAM_WORDS)[:_SEAM_WORDS]) if after else ""
