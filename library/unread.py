"""Pages that a crawl knew of and left unread, found by their address and link text."""

import json
import posixpath
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from ..search.index.terms import terms
from .query import Clause, Query
from .ranking import Ranking
from .replies import UnreadPage
from .sources import format_named
from .word_index import quoted

_ENOUGH = 0.25
"""The share of the keywords' weight that a page must reach. An address has few words."""


class Unread:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def record(self, folder: str, texts: Mapping[str, str], settled: Iterable[str]) -> None:
        """Remember the unread pages below a folder, with their link texts; forget the settled.

        A page that answers 304 gives no link texts, so an earlier text is kept.
        """
        earlier = (
            dict(self._connection.execute("SELECT address, text FROM unread")) if texts else {}
        )
        known = {address: text or earlier.get(address, "") for address, text in texts.items()}
        rows = [(a, text, _terms(f"{_name(a, folder)} {text}")) for a, text in known.items()]
        with self._connection:
            self._delete([*known, *settled])
            self._connection.executemany("INSERT INTO unread VALUES (?, ?, ?)", rows)

    def addresses(self) -> list[str]:
        return [address for (address,) in self._connection.execute("SELECT address FROM unread")]

    def forget(self, addresses: Sequence[str]) -> None:
        with self._connection:
            self._delete(addresses)

    def fitting(self, rankings: Sequence[Ranking]) -> list[UnreadPage]:
        """The pages that fit a query or its phrasings, best first."""
        scores: dict[UnreadPage, float] = {}
        for ranking in rankings:
            for page, score in self._scored(ranking):
                scores[page] = scores.get(page, 0) + score
        return sorted(scores, key=lambda page: (-scores[page], len(page.url), page.url))

    def _scored(self, ranking: Ranking) -> Iterator[tuple[UnreadPage, float]]:
        weights = [(_stems(keyword.clause), keyword.weight) for keyword in ranking.keywords]
        total = sum(weight for _, weight in weights)
        rows = self._connection.execute(
            "SELECT address, text, terms FROM unread WHERE unread MATCH ?",
            (" OR ".join(quoted(stems) for stems, _ in weights),),
        )
        for address, text, own in rows:
            share = sum(weight for stems, weight in weights if f" {stems} " in f" {own} ") / total
            if share >= _ENOUGH and _is_allowed(ranking.query, address, own):
                yield UnreadPage(url=address, text=text), share

    def _delete(self, addresses: Sequence[str]) -> None:
        query = "DELETE FROM unread WHERE address IN (SELECT value FROM json_each(?))"
        self._connection.execute(query, (json.dumps(addresses),))


def _name(address: str, folder: str) -> str:
    """The part of an address that tells it from the rest of its site."""
    own = address.removeprefix(folder) if address.startswith(folder) else address.split("/", 3)[-1]
    return unquote(own).removesuffix(".html").removesuffix(".htm")


def _terms(text: str) -> str:
    """The page's language is not known yet. Any stemmer serves, if the query has the same."""
    return " ".join(terms(text, "en"))


def _stems(clause: Clause) -> str:
    return _terms(" ".join(clause.words))


def _is_allowed(query: Query, address: str, own: str) -> bool:
    extension = format_named(posixpath.splitext(address)[1])
    is_unwanted = any(f" {_stems(clause)} " in f" {own} " for clause in query.unwanted)
    likely_format = extension if extension in ("pdf", "md", "txt") else "html"
    return query.admits(address, likely_format) and not is_unwanted
