"""What an embedding model adds to the lexical index: the chunks that are near in meaning."""

import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import Protocol

import numpy as np

from ...core.digest import digest
from ...core.errors import Unavailable
from .fts import Index

_BATCH = 32


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: list[str], *, is_query: bool) -> np.ndarray:
        """A row for each text. Raises Unavailable when the model cannot be used."""
        ...


class Embeddings:
    """The vectors of one index. They are kept by content, so a recrawl embeds only what is new."""

    def __init__(self, index: Index, embedder: Embedder, folder: Path) -> None:
        chunks = [index.chunk(number) for number in range(1, index.size + 1)]
        self._embedder, self._kinds = embedder, np.array([chunk.kind for chunk in chunks])
        self._path = folder / f"{digest(embedder.name)[:12]}.vectors"
        texts = [f"{chunk.title}\n{chunk.text}" for chunk in chunks]
        try:
            self._vectors = self._stored(texts)
        except sqlite3.OperationalError as error:
            raise Unavailable(f"The vectors cannot be stored: {error}.") from error
        except sqlite3.DatabaseError:  # the file is damaged
            self._path.unlink(missing_ok=True)
            self._vectors = self._stored(texts)

    def similarity(self, queries: list[str]) -> np.ndarray:
        """Of each chunk to the queries, in standard deviations, as models differ in scale."""
        if not len(self._kinds):
            return np.zeros(0)
        asked = _unit(self._embedder.embed(queries, is_query=True)).mean(axis=0)
        self._expect_one_size({len(asked), self._vectors.shape[1]})
        cosines = self._vectors @ asked
        return (cosines - cosines.mean()) / (cosines.std() or 1)

    def nearest(self, similarity: np.ndarray, limit: int, kinds: Collection[str] = ()) -> list[int]:
        """The numbers of the most similar chunks, best first."""
        order = np.argsort(-similarity, kind="stable")
        if kinds:
            order = order[np.isin(self._kinds[order], list(kinds))]
        return (order[:limit] + 1).tolist()

    def _stored(self, texts: list[str]) -> np.ndarray:
        keys = [digest(text) for text in texts]
        wanted = dict(zip(keys, texts, strict=True))
        with closing(self._connect()) as cache:
            stored: dict[str, bytes] = dict(cache.execute("SELECT content, vector FROM vectors"))
            # Texts of like length waste the least padding.
            missing = sorted(wanted.keys() - stored.keys(), key=lambda k: (len(wanted[k]), k))
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                rows = _unit(self._embedder.embed([wanted[key] for key in batch], is_query=False))
                new = {key: row.tobytes() for key, row in zip(batch, rows, strict=True)}
                cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new.items())
                stored |= new
            if len(stored) > 2 * len(wanted):
                stale = [(key,) for key in stored.keys() - wanted.keys()]
                cache.executemany("DELETE FROM vectors WHERE content = ?", stale)
        self._expect_one_size({len(stored[key]) for key in keys})
        return np.array([np.frombuffer(stored[key], np.float32) for key in keys])

    def _expect_one_size(self, sizes: set[int]) -> None:
        """Two sizes mean that another model has taken the name, so the old vectors are dropped."""
        if len(sizes) > 1:
            with closing(self._connect()) as cache:
                cache.execute("DELETE FROM vectors")
            raise Unavailable(f"The vectors of {self._embedder.name} have changed their size.")

    def _connect(self) -> sqlite3.Connection:
        cache = sqlite3.connect(self._path, timeout=60, isolation_level=None)
        cache.execute("PRAGMA synchronous=OFF")
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (content TEXT PRIMARY KEY, vector BLOB)")
        return cache


def _unit(rows: np.ndarray) -> np.ndarray:
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9)).astype(np.float32)
