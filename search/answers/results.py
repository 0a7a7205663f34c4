"""Search results: the ranked chunks, led by the cards of entities that answer the query."""

from collections.abc import Collection, Iterable, Sequence

from ...core.actions import AVAILABILITY_NOTE
from ...core.answers import SearchResult, SearchResults
from ..index.chunks import Chunk, card
from ..query.question import Question, read_question
from ..ranking.corpus import OFFERS, Corpus
from ..ranking.ranking import DEPTH, rank
from .answering import from_typed_facts, why_nothing
from .offer_names import fitting_offers

_LEADING_CARDS = 2


def search(
    corpus: Corpus, queries: Sequence[str], limit: int, kinds: Collection[str] = ()
) -> SearchResults:
    """`queries` are the query and its phrasings."""
    questions = [read_question(query, corpus.index) for query in queries]
    ranking = rank(questions, corpus, kinds, max(DEPTH, limit))
    ranked = ranking.best_chunks() if ranking else []
    cards = [c for c in _cards(questions[0], corpus) if not kinds or c.kind in kinds]
    leading = dict.fromkeys(cards[:_LEADING_CARDS], ranked[0][1] if ranked else 1.0)
    every = [*leading.items(), *(pair for pair in ranked if pair[0] not in leading)]
    results = tuple(
        SearchResult(
            title=chunk.title,
            url=chunk.url,
            text=chunk.text,
            kind=chunk.kind,
            entity=chunk.entity,
            score=round(score, 5),
        )
        for chunk, score in every[:limit]
    )
    if not results:
        return SearchResults(results=(), reason=why_nothing(questions))
    note = AVAILABILITY_NOTE if gives_offers(result.entity for result in results) else ""
    return SearchResults(results=results, note=note)


def _cards(question: Question, corpus: Corpus) -> list[Chunk]:
    """The cards of the entities behind a typed answer, or else of the offers that are named."""
    knowledge = corpus.knowledge
    if found := from_typed_facts(question, corpus):
        return [card(knowledge.by_key[key], knowledge) for key in found.entities]
    fits = fitting_offers(question, corpus.index, knowledge) if not question.want else []
    return [card(fit.entity, knowledge) for fit in fits if fit.cover == 1]


def gives_offers(keys: Iterable[str]) -> bool:
    return any(key.partition("/")[0] in OFFERS for key in keys)
