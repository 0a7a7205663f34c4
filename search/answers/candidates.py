"""Which sentences could answer a question, and the best of them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from ...core.answers import Citation
from ...core.claims import Method
from ...core.entities import Entity, Fact, Knowledge
from ...language.text import squash
from ..index.chunks import STATEMENTS, Chunk, card_lines
from ..index.terms import padded
from ..query.question import PROPERTIES, AnswerType, Question
from ..query.words import Word
from ..ranking.corpus import Corpus
from ..ranking.excerpts import excerpt
from ..ranking.hybrid import RankedChunk
from ..ranking.passages import Passage, is_label_asked
from ..ranking.sentences import Sentence
from .draft import DraftAnswer, cite, from_facts, from_quotes, said
from .offer_names import OFFERS
from .passage_filters import is_incidental

SENTENCES = (*STATEMENTS, "limits")
_CHUNKS_READ = 12
_FROM_EACH = 3
_LABELLED = ("specs", "facts", "brand")


def fact_behind(passage: Passage, knowledge: Knowledge) -> Fact | None:
    """For a line of an entity's card."""
    facts = list(card_lines(knowledge.by_key[passage.chunk.entity]).values())
    return facts[passage.sentence.line - 1] if passage.sentence.line else None


def quoted(passage: Passage, question: Question, corpus: Corpus) -> DraftAnswer:
    quotes, knowledge = excerpt(passage, question, corpus.corrected_text), corpus.knowledge
    fact = fact_behind(passage, knowledge) if passage.chunk.entity else None
    if not fact:
        return from_quotes(Citation(url=passage.chunk.url, quote=quote) for quote in quotes)
    entity, (text,) = knowledge.by_key[passage.chunk.entity], quotes
    if fact.field not in SENTENCES or fact.evidence[0].method is Method.OWNER:
        named = text if fact.field in STATEMENTS else f"{passage.chunk.title}, {text}"
        return from_facts(named, entity, [fact])
    citation = cite(fact.evidence[0])
    if text in squash(citation.quote):
        citation = citation.replace(quote=text)
    return replace(from_quotes([citation], text), entities=(entity.key,), facts=(said(text),))


def best_passage(question: Question, hits: list[RankedChunk], corpus: Corpus) -> Passage | None:
    named = _named_offers(question, hits, corpus)
    aspects = _aspects(question, named, corpus.index.language)
    is_about_another = _about_another(named, corpus)

    def usable(hit: RankedChunk) -> list[Passage]:
        own = (p for p in hit.passages if not is_about_another(p))
        apt = (p for p in own if not aspects or _speaks_of(p, aspects))
        return list(islice((p for p in apt if _can_answer(p, question, corpus)), _FROM_EACH))

    scored: list[tuple[float, Passage]] = []
    for rank, passages in enumerate(islice(filter(None, map(usable, hits)), _CHUNKS_READ)):
        standing = 0.2 / (rank + 2) + _standing(passages[0].chunk, named, corpus)
        scored += [(p.score + standing - 0.05 * p.sentence.is_bare, p) for p in passages]
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def _named_offers(question: Question, hits: list[RankedChunk], corpus: Corpus) -> list[Entity]:
    language = corpus.index.language
    asked = padded(question.text, language)
    offers = (corpus.knowledge.by_key[h.chunk.entity] for h in hits if h.chunk.kind in OFFERS)
    models = [word for word in question.main if word.exact and word.has_digits]
    return [
        offer
        for offer in offers
        if (name := padded(offer.name, language)) in asked or any(w.credit(name) for w in models)
    ]


def _about_another(named: list[Entity], corpus: Corpus) -> Callable[[Passage], bool]:
    """A test for what stands under the name of an offer's neighbour, such as the next plan."""
    language, pages = corpus.index.language, {offer.url for offer in named}
    asked = {padded(offer.name, language) for offer in named}
    beside = (e for e in corpus.knowledge.entities if e.url in pages and e.type in OFFERS)
    others = {e.key: padded(e.name, language) for e in beside if e not in named} if named else {}

    def is_about_another(passage: Passage) -> bool:
        sentence = passage.sentence
        is_under = passage.chunk.entity in others or sentence.heading in others.values()
        return is_under and not any(name in sentence.cut + sentence.trail for name in asked)

    return is_about_another


def _aspects(question: Question, named: list[Entity], language: str) -> list[Word]:
    """What is asked of a named offer. Its name alone would make any line of its page seem apt."""
    if question.want or not named:
        return []
    names = padded(" ".join(offer.name for offer in named), language)
    return [word for word in question.main if not word.credit(names)]


def _speaks_of(passage: Passage, words: list[Word]) -> bool:
    return any(word.credit(passage.sentence.cut + passage.sentence.heading) for word in words)


def _standing(chunk: Chunk, named: list[Entity], corpus: Corpus) -> float:
    """An offer's own page knows it best. Articles and legal terms speak of many things."""
    if any(chunk.url == offer.url for offer in named):
        return 0.25 if chunk.entity else 0.15
    return -0.1 if chunk.is_article or corpus.policy_kind(chunk) == "terms" else 0


def _can_answer(passage: Passage, question: Question, corpus: Corpus) -> bool:
    if not _addresses(passage, question, corpus.index.language) or is_incidental(
        passage, question, corpus
    ):
        return False
    if not passage.chunk.entity:
        return not corpus.corrected_text.covers(passage, question.want)
    fact = fact_behind(passage, corpus.knowledge)
    if fact and fact.field in _LABELLED:
        return bool(passage.own) or question.want in PROPERTIES
    if not fact or fact.field not in SENTENCES:
        return False
    # A fact that stands can share its sentence with one that the owner corrected.
    is_owners = fact.evidence[0].method is Method.OWNER
    return is_owners or not corpus.corrected_text.is_in(passage.sentence.text)


def _addresses(passage: Passage, question: Question, language: str) -> bool:
    """Whether it has the kind of thing wanted, and the words that cannot be done without."""
    sentence = passage.sentence
    if sentence.is_heading or not all(w.credit(sentence.with_headings) for w in question.matters):
        return False
    if question.want is AnswerType.PRICE and _is_another_price(sentence, question):
        return False
    for word, credit in zip(question.scored, passage.credits, strict=True):
        if word.is_missed(credit) and (not word.aside or (word.has_digits and word.forms)):
            return False
        # "Fax:" answers for a "fax number".
        if (
            not credit
            and _is_half_of(question, word)
            and not is_label_asked(sentence, question, language)
        ):
            return False
    # With no value to show for itself, a sentence must not live off its neighbours' words.
    return bool(passage.stated if question.want else passage.own or passage.titled)


def _is_half_of(question: Question, word: Word) -> bool:
    """Of two words, one alone is another subject."""
    is_telling = word in question.main and not question.is_vague(word)
    return is_telling and len(question.main) <= 2


def _is_another_price(sentence: Sentence, question: Question) -> bool:
    """A price is of what its own line and headings name. Its neighbours have their own."""
    said = sentence.with_headings
    lacks_name = any(word.exact and not word.credit(said) for word in question.main)
    return lacks_name or question.is_narrower_than(said)
