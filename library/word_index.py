"""The full-text index. It holds words as written, so phrases are exact; stems widen queries."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence

from ..search.index.terms import UNSPACED, terms, words
from .database import rows_of
from .query import Clause
from .sources import Content, Source
from .symbols import endings

_SEAM_WORDS = 8
"""Words from each side of a cut that are indexed together, for a phrase that runs across it."""
_WEIGHTS = {"title": 1, "heading": 3, "trail": 0.7, "body": 1, "links": 0.05, "seam": 0.5}
_MAX_FORMS = 200


class WordIndex:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._stemmed: dict[str, set[str]] = defaultdict(set)

    def add(self, source: Source, content: Content) -> None:
        first, title = rows_of(source.id)[0], " ".join(words(source.title))
        bodies = [entry.body for entry in content.indexed]
        seams = map(_seam, bodies, [*bodies[1:], ""])
        rows, symbols = [], []
        for number, (entry, seam) in enumerate(zip(content.indexed, seams, strict=True), 1):
            body, links = ("", entry.body) if entry.is_links else (entry.body, "")
            own_title = title if number == 1 else ""
            rows.append((first + number, own_title, entry.heading, entry.trail, body, links, seam))
            symbols += [(first + number, name) for name in entry.symbols]
        self._connection.executemany(
            f"INSERT INTO words (rowid, {', '.join(_WEIGHTS)}) VALUES (?, ?, ?, ?, ?, ?, ?)", rows
        )
        self._connection.executemany("INSERT INTO symbols VALUES (?, ?)", symbols)
        headings = (f"{entry.trail} {entry.heading}" for entry in content.indexed)
        self._add_forms(content.language, set(" ".join([title, *headings, *bodies]).split()))

    def _add_forms(self, language: str, used: set[str]) -> None:
        new = used - self._stemmed[language]
        self._stemmed[language] |= new
        self._connection.execute("INSERT OR IGNORE INTO languages VALUES (?)", (language,))
        self._connection.executemany(
            "INSERT OR IGNORE INTO word_forms VALUES (?, ?, ?)",
            ((language, _stem(word, language), word) for word in new if word.isalpha()),
        )

    def remove(self, source: Source) -> None:
        rows = rows_of(source.id)
        self._connection.execute("DELETE FROM words WHERE rowid BETWEEN ? AND ?", rows)
        self._connection.execute("DELETE FROM symbols WHERE part_id BETWEEN ? AND ?", rows)

    def erase_removed(self) -> None:
        """Rewrite the index, which otherwise keeps the words of removed sources in the file."""
        self._connection.execute("INSERT INTO words (words) VALUES ('optimize')")
        self._connection.execute(
            "DELETE FROM word_forms WHERE word NOT IN (SELECT term FROM vocabulary)"
        )
        self._stemmed.clear()

    def size(self) -> int:
        """The number of parts."""
        return self._connection.execute("SELECT count(*) FROM words_docsize").fetchone()[0]

    def languages(self) -> list[str]:
        return [code for (code,) in self._connection.execute("SELECT code FROM languages")]

    def forms(self, word: str) -> list[str]:
        """The word, and the library's other words with its stem."""
        found = {word}
        if re.fullmatch(f"[{UNSPACED}]", word):  # such scripts are indexed in pairs of characters
            query = "SELECT word FROM word_forms WHERE instr(word, ?)"
            found.update(form for (form,) in self._connection.execute(query, (word,)))
        for language in self.languages():
            rows = self._connection.execute(
                "SELECT word FROM word_forms WHERE language = ? AND stem = ?",
                (language, _stem(word, language)),
            )
            found.update(form for (form,) in rows)
        return sorted(found)

    def strengths(self, clause: Clause) -> dict[int, float]:
        """By row number, how strongly each part matches: BM25 without its IDF, from 0 to 1.

        FTS5 gives each form of a word its own IDF, which would favour rare forms. Dividing by
        the score for endlessly many occurrences takes the IDF out.
        """
        weights, endless = ", ".join(map(str, _WEIGHTS.values())), ", 1e9" * len(_WEIGHTS)
        query = (
            f"SELECT rowid, bm25(words, {weights}) / bm25(words{endless})"
            " FROM words WHERE words MATCH ?"
        )
        expression = self._expression(clause)
        found = dict(self._connection.execute(query, (f"-seam: ({expression})",)))
        if len(clause.words) > 1:
            across = self._connection.execute(query, (f"seam: ({expression})",))
            found |= {r: s for r, s in across if r not in found and r + 1 not in found}
        return found

    def has(self, clause: Clause) -> bool:
        query = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return bool(self._connection.execute(query, (self._expression(clause),)).fetchone())

    def in_titles(self, clause: Clause) -> set[int]:
        """The first row of each source whose title matches."""
        return self._rows(f"title: ({self._expression(clause)})")

    def side_by_side(self, first: Clause, second: Clause, between: int) -> set[int]:
        """The rows where two clauses match with at most so many words between."""
        pairs = [(a, b) for a in self._choices(first) for b in self._choices(second)]
        near = " OR ".join(f"NEAR({a} {b}, {between})" for a, b in pairs[:_MAX_FORMS])
        return self._rows(f"{{title heading body}}: ({near})")

    def definitions(self, symbol: str) -> set[int]:
        """The rows that define a name. If none does, its first qualifier may be a variable."""
        query = "SELECT part_id FROM symbols WHERE name = ?"
        for name in endings(symbol):
            if rows := {row for (row,) in self._connection.execute(query, (name,))}:
                return rows
        return set()

    def _choices(self, clause: Clause) -> Sequence[str]:
        texts = self.forms(clause.words[0]) if clause.stemmed else [" ".join(clause.words)]
        return [quoted(text) for text in texts]

    def _expression(self, clause: Clause) -> str:
        if clause.distance is None:
            return " OR ".join(self._choices(clause))
        # FTS5 counts every word between the outer two, also the other wanted ones.
        between = clause.distance + len(clause.words) - 2
        return f"NEAR({' '.join(map(quoted, clause.words))}, {between})"

    def _rows(self, expression: str) -> set[int]:
        query = "SELECT rowid FROM words WHERE words MATCH ?"
        return {row for (row,) in self._connection.execute(query, (expression,))}


def quoted(text: str) -> str:
    """As an FTS5 string, in which no word is an operator."""
    return '"' + text.replace('"', "") + '"'


def _stem(word: str, language: str) -> str:
    return "".join(terms(word, language)[:1])


def _seam(before: str, after: str) -> str:
    ending = before.rsplit(" ", _SEAM_WORDS)[-_SEAM_WORDS:]
    return " ".join(ending + after.split(" ", _SEAM_WORDS)[:_SEAM_WORDS]) if after else ""
