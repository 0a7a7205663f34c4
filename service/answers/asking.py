"""Searching and asking a site, with the models that are set, and checking receipts."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar
from urllib.parse import urldefrag

from ...core.actions import AVAILABILITY_NOTE
from ...core.answers import Answer, Citation, MissReason, ReceiptCheck, SearchResults
from ...core.claims import Method
from ...core.clock import now
from ...core.errors import InvalidInput, NotFound, Unavailable
from ...core.settings import Settings
from ...core.values import Statement
from ...search.answers import llm
from ...search.answers.answering import Inquiry
from ...search.answers.closest import (
    MAX_REPLY_LENGTH,
    SILENT_REPLY_LENGTH,
    closest_passages,
    leading_passages,
)
from ...search.answers.draft import DraftAnswer
from ...search.answers.explanation import explanation
from ...search.answers.receipts import Receipt, fingerprint, read_receipt
from ...search.answers.results import gives_offers, search
from ...search.ranking.corpus import Corpus
from ..common.snapshot import Snapshot
from ..providers.llm import LanguageModel, model_from

MAX_MODEL_CALLS = 5
"""For one batch of receipts. Anyone may send one, and each call costs the operator money."""
MAX_BATCH_LENGTH = 10_000
"""Of all the questions and phrasings in one batch of receipts, since each is asked again."""
_MAX_NOTICES = 3
_log = logging.getLogger(__name__)
Result = TypeVar("Result")


def search_site(
    site: Snapshot,
    settings: Settings,
    query: str,
    limit: int,
    kinds: tuple[str, ...] = (),
    phrasings: Sequence[str] = (),
) -> SearchResults:
    return _over_corpus(
        site, settings, lambda corpus: search(corpus, [query, *phrasings], limit, kinds)
    )


def ask(site: Snapshot, settings: Settings, question: str, phrasings: Sequence[str] = ()) -> Answer:
    return _answer(site, _inquire(site, settings, question, phrasings), _model(site, settings))


def explain(site: Snapshot, question: str, phrasings: Sequence[str] = ()) -> list[str]:
    """How the reply without a model comes about, in lines for people."""
    return explanation(Inquiry(Corpus(site.index, site.knowledge), question, phrasings))


def check_receipts(site: Snapshot, settings: Settings, texts: list[str]) -> list[ReceiptCheck]:
    receipts = {text: read_receipt(text) for text in texts}
    asked = [text for r in receipts.values() if r for text in (r.question, *r.phrasings)]
    if (length := sum(map(len, asked))) > MAX_BATCH_LENGTH:
        raise InvalidInput(
            f"receipts: their questions and phrasings come to {length:,} characters, and one call "
            f"checks at most {MAX_BATCH_LENGTH:,}. Send fewer at a time."
        )
    checks: dict[str, ReceiptCheck] = {}
    model, calls = _model(site, settings), 0
    for text, receipt in receipts.items():
        check = checks[text] = ReceiptCheck(holds=True, checked_at=now())
        if not receipt:
            checks[text] = check.replace(holds=False, reason="unreadable")
            continue
        inquiry = _inquire(site, settings, receipt.question, receipt.phrasings)
        if receipt.evidence == _evidence(site, inquiry):
            continue
        calls += 1
        answer = _answer(site, inquiry, model if calls <= MAX_MODEL_CALLS else None)
        if not _holds(receipt, answer, site, inquiry):
            checks[text] = check.replace(holds=False, reason="changed", answer=answer)
    return [checks[text] for text in texts]


def _holds(receipt: Receipt, answer: Answer, site: Snapshot, inquiry: Inquiry) -> bool:
    renewed = read_receipt(answer.receipt)
    if renewed and renewed.facts == receipt.facts:
        return True
    if answer.answered:
        return False
    if receipt.is_first_version:  # it does not tell an unsure reply from silence
        return receipt.facts == fingerprint(site.site.id, ())
    # Another passage may have come first, though the one that the caller read still stands.
    passages = leading_passages(inquiry.ranking)
    return any(receipt.facts == fingerprint(site.site.id, passage) for passage in passages)


def _over_corpus(site: Snapshot, settings: Settings, use: Callable[[Corpus], Result]) -> Result:
    """When the embedding model fails, the lexical index serves alone."""
    try:
        return use(Corpus(site.index, site.knowledge, site.meaning(settings)))
    except Unavailable as error:
        _log.warning("%s Searching by words alone.", error)
        return use(Corpus(site.index, site.knowledge))


def _inquire(site: Snapshot, settings: Settings, text: str, phrasings: Sequence[str]) -> Inquiry:
    def ranked(corpus: Corpus) -> Inquiry:
        inquiry = Inquiry(corpus, text, phrasings)
        _ = inquiry.best_ranking  # the one step that can call the embedding model
        return inquiry

    return _over_corpus(site, settings, ranked)


def _model(site: Snapshot, settings: Settings) -> LanguageModel | None:
    try:
        return model_from(settings, live=True) if site.site.config.use_llm else None
    except Unavailable as error:
        _log.warning("%s Answering without it.", error)
        return None


def _evidence(site: Snapshot, inquiry: Inquiry) -> bytes:
    sources = llm.evidence_for(inquiry.answer, inquiry.best_ranking)
    return fingerprint(site.site.id, [*_basis(inquiry.answer, inquiry), *(s.text for s in sources)])


def _basis(found: DraftAnswer | None, inquiry: Inquiry) -> Sequence[str]:
    """What a reply rests on: an answer's facts, an unsure reply's best passage, or nothing."""
    if found:
        return found.facts
    is_unsure = inquiry.reason is MissReason.UNSURE
    return next(leading_passages(inquiry.ranking), ()) if is_unsure else ()


def _written(inquiry: Inquiry, model: LanguageModel) -> DraftAnswer | None:
    draft = inquiry.answer
    evidence = llm.evidence_for(draft, inquiry.best_ranking)
    if not evidence or (draft and any(citation.source for citation in draft.citations)):
        return draft
    try:
        reply = model.complete_json(llm.INSTRUCTIONS, llm.prompt(inquiry.question.text, evidence))
        written = llm.checked(reply, evidence)
    except Unavailable as error:
        _log.warning("%s The answer without it stands.", error)
        return draft
    return llm.standing(written, draft)


def _answer(site: Snapshot, inquiry: Inquiry, model: LanguageModel | None) -> Answer:
    found = _written(inquiry, model) if model else inquiry.answer
    facts = fingerprint(site.site.id, _basis(found, inquiry))
    receipt = Receipt(inquiry.text, facts, _evidence(site, inquiry), inquiry.phrasings)
    room = MAX_REPLY_LENGTH if found or inquiry.reason is MissReason.UNSURE else SILENT_REPLY_LENGTH
    closest = closest_passages(inquiry.best_ranking, found, room)
    entities = [*(found.entities if found else ()), *(passage.entity for passage in closest)]
    answer = Answer(
        answered=bool(found),
        revision=site.revision.number,
        as_of=site.revision.as_of,
        closest=closest,
        note=AVAILABILITY_NOTE if gives_offers(entities) else "",
        receipt=str(receipt),
    )
    if found:
        return answer.replace(
            answer=found.text,
            extractive=found.extractive,
            citations=tuple(_completed(citation, site, found) for citation in found.citations),
            entities=found.entities,
            notices=_notices(site, found.text),
        )
    if inquiry.is_in_another_language or not (inquiry.best_ranking or inquiry.phrasings):
        language = site.revision.language or "en"
        advice = f"The site may use other words: ask again with `phrasings` in `{language}`."
        answer = answer.replace(note=f"{advice} {answer.note}".strip())
    return answer.replace(
        reason=inquiry.reason, notices=_notices(site), coverage=site.revision.coverage
    )


def notices_of(site: Snapshot) -> tuple[Statement, ...]:
    owner = site.knowledge.organisation
    values = (fact.value for fact in owner.facts_of("notices")) if owner else ()
    return tuple(value for value in values if isinstance(value, Statement))


def _notices(site: Snapshot, told: str = "") -> tuple[Statement, ...]:
    """The first few that the answer `told` does not give itself."""
    return tuple(notice for notice in notices_of(site) if notice.text not in told)[:_MAX_NOTICES]


def _completed(citation: Citation, site: Snapshot, found: DraftAnswer) -> Citation:
    """With its date and, if it quotes a catalogue, the product's own page."""
    for entity in filter(None, map(site.knowledge.by_key.get, found.entities)):
        for fact in entity.facts:
            if any(e.method is Method.CATALOGUE and e.url == citation.url for e in fact.evidence):
                return citation.replace(page=entity.url, last_seen=fact.last_seen)
    try:
        return citation.replace(last_seen=site.page(urldefrag(citation.url).url).checked_at)
    except NotFound:  # the owner's word is on no page
        return citation
