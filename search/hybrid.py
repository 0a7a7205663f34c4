"""Search: FTS5's candidates, ranked twice and fused by reciprocal rank."""

from collections import defaultdict
from collections.abc import Iterable

from ..core.answers import MissReason, SearchResult, SearchResults
from .index import Index
from .similarity import rank_by_similarity
from .tokens import query_terms

CANDIDATES = 50
_RANK_DAMPING = 60
_CARD_BOOST = 1.05


def search(index: Index, query: str, limit: int) -> SearchResults:
    chunks = index.matches(query_terms(query, index.language), CANDIDATES)
    if not chunks:
        return SearchResults(results=(), reason=MissReason.NO_VOCABULARY_OVERLAP)
    alike = rank_by_similarity(query, [f"{chunk.title}\n{chunk.text}" for chunk in chunks])
    results = [
        SearchResult(
            **chunks[position]._asdict(),
            score=round(score * (_CARD_BOOST if chunks[position].entity else 1), 5),
        )
        for position, score in fuse([range(len(chunks)), alike]).items()
    ]
    return SearchResults(results=tuple(sorted(results, key=lambda r: -r.score)[:limit]))


def fuse(rankings: Iterable[Iterable[int]]) -> dict[int, float]:
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, position in enumerate(ranking, 1):
            scores[position] += 1 / (_RANK_DAMPING + rank)
    return scores
