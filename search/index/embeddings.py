"""What a model adds to the lexical index: chunks near in meaning, and a second opinion."""

import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import Protocol

import numpy as np

from ...core.digest import digest
from .fts import Index

_BATCH = 32


class Embedder(Protocol):
    """Its methods raise Unavailable when the model cannot be used."""

    @property
    def name(self) -> str: ...

    def embed(self, texts: list[str], *, is_query: bool) -> np.ndarray:
        """A row for each text."""
        ...

    def judge(self, question: str, passages: list[str]) -> list[float]:
        """The log odds that each passage answers. Empty if there is no reranker."""
        ...


class Embeddings:
    """The vectors of one index. They are kept by content, so a recrawl embeds only what is new."""

    def __init__(self, index: Index, embedder: Embedder, folder: Path) -> None:
        self.embedder = embedder
        chunks = [index.chunk(number) for number in range(1, index.size + 1)]
        self._kinds = np.array([chunk.kind for chunk in chunks])
        path = folder / f"{digest(embedder.name)[:12]}.vectors"
        self._vectors = _vectors([f"{c.title}\n{c.text}" for c in chunks], embedder, path)

    def nearest(self, query: str, limit: int, kinds: Collection[str] = ()) -> list[int]:
        """The numbers of the chunks closest in meaning, best first."""
        if not len(self._kinds):
            return []
        order = np.argsort(-(self._vectors @ self.embedder.embed([query], is_query=True)[0]))
        if kinds:
            order = order[np.isin(self._kinds[order], list(kinds))]
        return (order[:limit] + 1).tolist()


def _vectors(texts: list[str], embedder: Embedder, path: Path) -> np.ndarray:
    keys = [digest(text) for text in texts]
    wanted = dict(zip(keys, texts, strict=True))
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as cache:
        cache.execute("PRAGMA synchronous=OFF")
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (content TEXT PRIMARY KEY, vector BLOB)")
        stored: dict[str, bytes] = dict(cache.execute("SELECT content, vector FROM vectors"))
        # Texts of like length waste the least padding.
        missing = sorted(wanted.keys() - stored.keys(), key=lambda key: (len(wanted[key]), key))
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            rows = embedder.embed([wanted[key] for key in batch], is_query=False)
            rows = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9)
            new = {
                key: row.astype(np.float32).tobytes() for key, row in zip(batch, rows, strict=True)
            }
            cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new.items())
            stored |= new
        if len(stored) > 2 * len(wanted):
            stale = [(key,) for key in stored.keys() - wanted.keys()]
            cache.executemany("DELETE FROM vectors WHERE content = ?", stale)
    return np.array([np.frombuffer(stored[key], np.float32) for key in keys])
