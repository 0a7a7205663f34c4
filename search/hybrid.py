"""Search: FTS5's candidates, ranked in several ways and fused by reciprocal rank."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from .chunks import Chunk
from .excerpts import excerpt
from .index import Index
from .passages import Passage, passages_of
from .question import Question
from .similarity import rank_by_similarity

if TYPE_CHECKING:
    from .meaning import Meaning

CANDIDATES = 40
_RERANKED = 12
_JUDGED_IN_EACH = 2
_TITLE = 100
P = dict(
    k=10, bm=1.0, wide=1.0, tf=1.0, cov=1.0, mean=2.0, rep=0.75, card=1.05, art=0.85, judge=4.0
)


class Hit(NamedTuple):
    chunk: Chunk
    score: float
    passages: list[Passage]


def rank_chunks(
    question: Question,
    index: Index,
    meaning: "Meaning | None" = None,
    kinds: Collection[str] = (),
    depth: int = CANDIDATES,
) -> list[Hit]:
    """Best first. Empty when the site has no word of the question."""
    words = [*(question.subject or question.words), *question.cues]
    if not meaning and not any(word.forms for word in words):
        return []
    asked = [word.term for word in words if word.term in word.forms]
    literal = index.matches(asked, depth, kinds)
    wide = index.matches(
        [form for word in (*words, *question.words) for form in word.forms], depth, kinds
    )
    near = meaning.nearest(question.text, depth // 2, kinds) if meaning else []
    chunks = {number: index.chunk(number) for number in dict.fromkeys([*wide, *literal, *near])}
    if not chunks:
        return []
    numbers = list(chunks)
    telling = question.telling
    alike = rank_by_similarity(telling, [f"{c.title}\n{c.text}" for c in chunks.values()])
    passages = {n: passages_of(chunk, question, index.language) for n, chunk in chunks.items()}
    covering = sorted(numbers, key=lambda n: -max((p.score for p in passages[n]), default=0))
    scores = fuse(
        [
            (literal, P["bm"]),
            (wide, P["wide"]),
            ([numbers[position] for position in alike], P["tf"]),
            (covering, P["cov"]),
            (near, P["mean"]),
        ]
    )
    hits = [
        Hit(
            chunk,
            scores[n] * (P["card"] if chunk.entity else P["art"] if chunk.is_article else 1),
            passages[n],
        )
        for n, chunk in chunks.items()
    ]
    hits = _best_first(_repeats_lowered(_best_first(hits)))
    return _reranked(hits, question, meaning) if meaning else hits


def _reranked(hits: list[Hit], question: Question, meaning: "Meaning") -> list[Hit]:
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
    gains = fuse([(list(order), P["judge"])])
    return _best_first(
        Hit(
            chunk,
            score + gains[rank],
            [replace(p, verdict=verdicts.get((rank, p.at))) for p in passages],
        )
        for rank, (chunk, score, passages) in enumerate(hits)
    )


def fuse(rankings: Iterable[tuple[Sequence[int], float]]) -> dict[int, float]:
    """Reciprocal rank fusion of rankings, each with a weight."""
    scores: dict[int, float] = defaultdict(float)
    for ranking, weight in rankings:
        for rank, number in enumerate(ranking, 1):
            scores[number] += weight / (P["k"] + rank)
    return scores


def _best_first(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def _repeats_lowered(hits: list[Hit]) -> list[Hit]:
    """A sentence that is on many pages should not fill the first results."""
    seen: dict[str, int] = defaultdict(int)
    lowered = []
    for hit in hits:
        best = hit.passages[0].sentence.cut if hit.passages else ""
        lowered.append(hit._replace(score=hit.score * P["rep"] ** seen[best]))
        seen[best] += 1
    return lowered
