"""Search results: the ranked chunks, led by the cards of entities that answer the query."""

from collections.abc import Collection, Iterable

from ...core.actions import AVAILABILITY_NOTE
from ...core.answers import MissReason, SearchResult, SearchResults
from ..index.chunks import card
from ..query.question import Question, read_question
from ..ranking.corpus import Corpus
from ..ranking.hybrid import CANDIDATES, RankedChunk, rank_chunks
from .answering import from_typed_facts
from .offer_names import OFFERS

_LEADING_CARDS = 2


def search(corpus: Corpus, query: str, limit: int, kinds: Collection[str] = ()) -> SearchResults:
    question = read_question(query, corpus.index)
    hits = rank_chunks(question, corpus.index, corpus.meaning, kinds, max(CANDIDATES, limit))
    found = from_typed_facts(question, corpus)
    top = hits[0].score if hits else 1.0
    entities = [corpus.knowledge.by_key[key] for key in found.entities] if found else []
    cards = [card(e, corpus.knowledge) for e in entities if not kinds or e.type in kinds]
    leading = [RankedChunk(chunk, top, []) for chunk in cards[:_LEADING_CARDS]]
    rest = [hit for hit in hits if hit.chunk not in cards[:_LEADING_CARDS]]
    results = results_of([*leading, *rest][:limit])
    if results:
        note = AVAILABILITY_NOTE if gives_offers(result.entity for result in results) else ""
        return SearchResults(results=results, note=note)
    return SearchResults(results=(), reason=why_nothing(question))


def gives_offers(keys: Iterable[str]) -> bool:
    return any(key.partition("/")[0] in OFFERS for key in keys)


def why_nothing(question: Question) -> MissReason:
    known = any(word.forms for word in (*(question.subject or question.words), *question.cues))
    return MissReason.NOT_STATED if known else MissReason.NO_VOCABULARY_OVERLAP


def results_of(hits: list[RankedChunk]) -> tuple[SearchResult, ...]:
    return tuple(
        SearchResult(
            title=chunk.title,
            url=chunk.url,
            text=chunk.text,
            kind=chunk.kind,
            entity=chunk.entity,
            score=round(score, 5),
        )
        for chunk, score, _ in hits
    )
