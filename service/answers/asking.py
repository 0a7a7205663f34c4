"""Searching and asking a site, with the models that are set, and checking receipts."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar
from urllib.parse import urldefrag

from ...core.actions import AVAILABILITY_NOTE
from ...core.answers import Answer, Citation, MissReason, ReceiptCheck, SearchResults
from ...core.clock import now
from ...core.errors import NotFound, Unavailable
from ...core.settings import Settings
from ...search.answers import llm
from ...search.answers.answering import find_answer
from ...search.answers.draft import DraftAnswer
from ...search.answers.receipts import Receipt, fingerprint, read_receipt
from ...search.answers.results import gives_offers, results_of, search, why_nothing
from ...search.query.question import Question, read_question
from ...search.ranking.corpus import Corpus
from ...search.ranking.hybrid import RankedChunk, rank_chunks
from ..common.snapshot import Snapshot
from ..providers.llm import LanguageModel, model_from

MAX_MODEL_CALLS = 5
"""For one batch of receipts. Anyone may send one, and each call costs the operator money."""
_CLOSEST = 3
_log = logging.getLogger(__name__)
Result = TypeVar("Result")


class _Draft(NamedTuple):
    """What can be said without a language model."""

    question: Question
    hits: list[RankedChunk]
    found: DraftAnswer | None


def search_site(
    site: Snapshot,
    settings: Settings,
    query: str,
    limit: int,
    kinds: tuple[str, ...] = (),
    phrasings: Sequence[str] = (),
) -> SearchResults:
    return _over_corpus(
        site, settings, lambda corpus: search(corpus, " ".join([query, *phrasings]), limit, kinds)
    )


def ask(site: Snapshot, settings: Settings, question: str, phrasings: Sequence[str] = ()) -> Answer:
    answer = _answer(site, question, _draft(site, settings, question), _model(site, settings))
    if answer.answered or not phrasings:
        return answer
    found = search_site(site, settings, question, _CLOSEST, phrasings=phrasings).results
    return answer.replace(reason=MissReason.UNSURE, closest=found) if found else answer


def check_receipts(site: Snapshot, settings: Settings, texts: list[str]) -> list[ReceiptCheck]:
    checks: dict[str, ReceiptCheck] = {}
    model, calls = _model(site, settings), 0
    for text in dict.fromkeys(texts):
        check = checks[text] = ReceiptCheck(holds=True, checked_at=now())
        if not (receipt := read_receipt(text)):
            checks[text] = check.replace(holds=False, reason="unreadable")
            continue
        draft = _draft(site, settings, receipt.question)
        if receipt.evidence == _evidence(site, draft):
            continue
        calls += 1
        answer = _answer(site, receipt.question, draft, model if calls <= MAX_MODEL_CALLS else None)
        renewed = read_receipt(answer.receipt)
        if not renewed or renewed.facts != receipt.facts:
            checks[text] = check.replace(holds=False, reason="changed", answer=answer)
    return [checks[text] for text in texts]


def _over_corpus(site: Snapshot, settings: Settings, use: Callable[[Corpus], Result]) -> Result:
    """When the embedding model fails, the lexical index serves alone."""
    try:
        return use(Corpus(site.index, site.knowledge, meaning=site.meaning(settings)))
    except Unavailable as error:
        _log.warning("%s Searching by words alone.", error)
        return use(Corpus(site.index, site.knowledge))


def _draft(site: Snapshot, settings: Settings, text: str) -> _Draft:
    def draft(corpus: Corpus) -> _Draft:
        question = read_question(text, corpus.index)
        hits = rank_chunks(question, corpus.index, corpus.meaning)
        corrected = replace(corpus, corrected_text=site.corrected_text)
        return _Draft(question, hits, find_answer(question, hits, corrected))

    return _over_corpus(site, settings, draft)


def _model(site: Snapshot, settings: Settings) -> LanguageModel | None:
    try:
        return model_from(settings) if site.site.config.use_llm else None
    except Unavailable as error:
        _log.warning("%s Answering without it.", error)
        return None


def _evidence(site: Snapshot, draft: _Draft) -> bytes:
    sources = llm.evidence_for(draft.found, draft.hits)
    facts = draft.found.facts if draft.found else ()
    return fingerprint(site.site.id, [*facts, *(source.text for source in sources)])


def _written(draft: _Draft, model: LanguageModel) -> DraftAnswer | None:
    evidence = llm.evidence_for(draft.found, draft.hits)
    # The pages still say what the owner corrected, so the model would repeat it.
    if not evidence or (draft.found and any(c.source for c in draft.found.citations)):
        return draft.found
    try:
        reply = model.complete_json(llm.INSTRUCTIONS, llm.prompt(draft.question.text, evidence))
        written = llm.checked(reply, evidence)
    except Unavailable as error:
        _log.warning("%s The answer without it stands.", error)
        return draft.found
    return llm.standing(written, draft.found)


def _answer(site: Snapshot, asked: str, draft: _Draft, model: LanguageModel | None) -> Answer:
    found = _written(draft, model) if model else draft.found
    facts = fingerprint(site.site.id, found.facts if found else ())
    answer = Answer(
        answered=bool(found),
        revision=site.revision.number,
        as_of=site.revision.as_of,
        receipt=str(Receipt(asked, facts, _evidence(site, draft))),
    )
    if not found:
        return answer.replace(
            reason=MissReason.UNSURE if draft.hits else why_nothing(draft.question),
            closest=results_of(draft.hits[:_CLOSEST]),
            coverage=site.revision.coverage,
        )
    return answer.replace(
        answer=found.text,
        extractive=found.extractive,
        citations=tuple(_dated(citation, site) for citation in found.citations),
        entities=found.entities,
        note=AVAILABILITY_NOTE if gives_offers(found.entities) else "",
    )


def _dated(citation: Citation, site: Snapshot) -> Citation:
    try:
        return citation.replace(last_seen=site.page(urldefrag(citation.url).url).checked_at)
    except NotFound:  # the owner's word is on no page
        return citation
