"""Search: FTS5's candidates, ranked in several ways and fused by reciprocal rank."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ...core.claims import EntityType
from ..index.chunks import Chunk
from ..index.fts import Index
from ..index.terms import plain
from ..query.question import Question
from .excerpts import excerpt
from .passages import Passage, passages_of

CANDIDATES = 40
_RERANKED = 12
_JUDGED_IN_EACH = 2
_TITLE = 100
_DAMPING = 5
"""Far below the usual 60, which lets a chunk that is middling everywhere beat a clear winner."""
_REPEAT = 0.8


def rank_by_similarity(query: str, texts: list[str]) -> list[int]:
    """Positions in `texts`, most alike first."""
    # Imported here: it takes a second, which only a command that searches should pay.
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    hashing = HashingVectorizer(
        analyzer="char_wb",
        ngram_range=(4, 4),
        n_features=2**17,
        alternate_sign=False,
        norm=None,  # pyright: ignore[reportArgumentType]
        preprocessor=plain,
    )
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(hashing.transform([query, *texts]))
    scores = (vectors[1:] @ vectors[:1].T).toarray().ravel()
    return sorted(range(len(texts)), key=lambda position: -scores[position])


if TYPE_CHECKING:
    from ..index.embeddings import Embeddings


class RankedChunk(NamedTuple):
    chunk: Chunk
    score: float
    passages: list[Passage]


def rank_chunks(
    question: Question,
    index: Index,
    meaning: "Embeddings | None" = None,
    kinds: Collection[str] = (),
    depth: int = CANDIDATES,
) -> list[RankedChunk]:
    """Best first. Empty when the site has no word of the question."""
    words = [*(question.subject or question.words), *question.cues]
    if not meaning and not any(word.forms for word in words):
        return []
    typed = [word.term for word in words if word.term in word.forms]
    forms = [form for word in (*words, *question.words) for form in word.forms]
    literal = index.matches(typed, depth, kinds)
    wide = literal if set(forms) == set(typed) else index.matches(forms, depth, kinds)
    near = meaning.nearest(question.text, depth // 2, kinds) if meaning else []
    chunks = {number: index.chunk(number) for number in dict.fromkeys([*wide, *literal, *near])}
    if not chunks:
        return []
    numbers = list(chunks)
    telling = question.telling
    alike = rank_by_similarity(telling, [f"{c.title}\n{c.text}" for c in chunks.values()])
    passages = {n: passages_of(chunk, question, index.language) for n, chunk in chunks.items()}
    covering = sorted(numbers, key=lambda n: -max((p.score for p in passages[n]), default=0))
    alike = [numbers[position] for position in alike]
    scores = fuse([(literal, 1), (alike, 1), (covering, 0.8), (wide, 0.6), (near, 2)])
    hits = [
        RankedChunk(chunk, scores[n] * _prior(chunk), passages[n]) for n, chunk in chunks.items()
    ]
    hits = _best_first(_repeats_lowered(_best_first(hits)))
    return _reranked(hits, question, meaning) if meaning else hits


def _reranked(
    hits: list[RankedChunk], question: Question, meaning: "Embeddings"
) -> list[RankedChunk]:
    """The first hits, with a reranker's verdict on their best passages as one more ranking."""
    texts = {
        (rank, passage.at): "\n".join([hit.chunk.title[-_TITLE:], *excerpt(passage, question)])
        for rank, hit in enumerate(hits[:_RERANKED])
        for passage in [p for p in hit.passages if not p.sentence.is_heading][:_JUDGED_IN_EACH]
    }
    distinct = sorted(set(texts.values()), key=lambda text: (len(text), text))
    by_text = dict(zip(distinct, meaning.embedder.judge(question.text, distinct), strict=False))
    verdicts = {place: by_text[text] for place, text in texts.items() if text in by_text}
    order = dict.fromkeys(rank for rank, _ in sorted(verdicts, key=lambda p: -verdicts[p]))
    gains = fuse([(list(order), 4)])
    return _best_first(
        RankedChunk(
            chunk,
            score + gains[rank],
            [replace(p, verdict=verdicts.get((rank, p.at))) for p in passages],
        )
        for rank, (chunk, score, passages) in enumerate(hits)
    )


def _prior(chunk: Chunk) -> float:
    """Facts before pages, a page's main sections before its fine print, and articles last."""
    if chunk.entity:
        return 0.85 if chunk.kind == EntityType.FAQ else 1.15  # its page says the same, and more
    is_main = len(chunk.outline[0][1]) <= 2
    return (0.85 if chunk.is_article else 1) * (1.15 if is_main else 1)


def fuse(rankings: Iterable[tuple[Sequence[int], float]]) -> dict[int, float]:
    """Reciprocal rank fusion of rankings, each with a weight."""
    scores: dict[int, float] = defaultdict(float)
    for ranking, weight in rankings:
        for rank, number in enumerate(ranking, 1):
            scores[number] += weight / (_DAMPING + rank)
    return scores


def _best_first(hits: Iterable[RankedChunk]) -> list[RankedChunk]:
    return sorted(hits, key=lambda hit: -hit.score)


def _repeats_lowered(hits: list[RankedChunk]) -> list[RankedChunk]:
    """A sentence that is on many pages should not fill the first results."""
    seen: dict[str, int] = defaultdict(int)
    lowered = []
    for hit in hits:
        best = hit.passages[0].sentence.cut if hit.passages else ""
        lowered.append(hit._replace(score=hit.score * _REPEAT ** seen[best]))
        seen[best] += 1
    return lowered
