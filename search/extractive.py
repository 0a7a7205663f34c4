"""Answering in the site's own sentences, where they cover the question."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ..core.answers import Citation
from ..core.claims import Method
from ..core.entities import Fact, Knowledge
from ..language.text import essence, squash
from .chunks import STATEMENTS, card_lines
from .finding import MAX_ANSWER_LENGTH, Finding, cite, from_facts, from_quotes, said
from .hybrid import Hit
from .passages import Passage, nearby, share
from .question import Question

CHUNKS_READ = 12
_FULL_SENTENCE = 60
"""Shorter lines, such as list items and labels, count as part of a sentence."""
_MAX_SENTENCES = 3
_MAX_LINES = 10
_QUOTABLE = (*STATEMENTS, "limits", "specs", "facts", "sku", "gtin", "brand")


def candidates(question: Question, hits: list[Hit], knowledge: Knowledge) -> list[Passage]:
    """The sentences that could answer, best first. Each chunk offers a few."""
    overruled = [
        essence(evidence.quote)
        for entity in knowledge.entities
        for fact in entity.facts
        if fact.stated
        for evidence in fact.stated.evidence
        if evidence.quote
    ]
    found: list[tuple[float, Passage]] = []
    for rank, hit in enumerate(hits[:CHUNKS_READ]):
        usable = (
            passage
            for passage in hit.passages
            if _can_answer(passage, question, knowledge) and not _is_overruled(passage, overruled)
        )
        for _, passage in zip(range(2), usable, strict=False):
            found.append((passage.score + 0.1 / (rank + 2), passage))
    return [passage for _, passage in sorted(found, key=lambda pair: -pair[0])]


def _can_answer(passage: Passage, question: Question, knowledge: Knowledge) -> bool:
    if passage.sentence.is_heading or (question.want and not passage.has_want):
        return False
    if any(
        w.exact and not w.aside and not c
        for w, c in zip(question.words, passage.credits, strict=False)
    ):
        return False
    if passage.chunk.entity:
        fact = _fact_behind(passage, knowledge)
        return bool(fact and fact.field in _QUOTABLE)
    return True


def _is_overruled(passage: Passage, quotes: list[str]) -> bool:
    text = essence(passage.sentence.text)
    return not passage.chunk.entity and any(text in quote or quote in text for quote in quotes)


def _fact_behind(passage: Passage, knowledge: Knowledge) -> Fact | None:
    facts = list(card_lines(knowledge.by_key[passage.chunk.entity]).values())
    return facts[passage.sentence.line - 1] if passage.sentence.line else None


def signs(passage: Passage, question: Question) -> dict[str, float]:
    """What speaks for and against a passage being the answer."""
    pairs = list(zip(question.words, passage.credits, strict=False))
    main = [(word, credit) for word, credit in pairs if not word.light and not word.aside] or pairs
    words = [word for word, _ in main]
    return {
        "cover": passage.cover,
        "own": passage.own,
        "main": share(words, [c for _, c in main]),
        "matched": math.log1p(sum(word.weight * credit for word, credit in pairs)),
        "present": share(words, [c > 0 for _, c in main]),
        "unknown": share(words, [not word.forms for word in words]),
        "worst": max((word.weight * (1 - credit) for word, credit in main), default=0),
        "missed": math.log1p(sum(word.weight * (1 - credit) for word, credit in main)),
        "want": float(passage.has_want),
        "name": max((1 - c for w, c in pairs if w.exact), default=0),
        "short": float(len(passage.sentence.text) < 30),
    }


def confidence(passage: Passage, question: Question) -> float:
    return passage.cover


def quoted(passage: Passage, question: Question, knowledge: Knowledge) -> Finding:
    """The sentence, with those around it that complete it."""
    chosen = [passage.sentences[at] for at in _span(passage, question)]
    lines = passage.chunk.text.split("\n")
    quotes = []
    for line, run in groupby(chosen, lambda sentence: sentence.line):
        texts = [sentence.text for sentence in run]
        start = lines[line].find(texts[0])
        end = lines[line].find(texts[-1], start + sum(map(len, texts[:-1]))) + len(texts[-1])
        quotes.append(lines[line][start:end])
    fact = _fact_behind(passage, knowledge) if passage.chunk.entity else None
    if not fact:
        return from_quotes(Citation(url=passage.chunk.url, quote=quote) for quote in quotes)
    entity, (text,) = knowledge.by_key[passage.chunk.entity], quotes
    if fact.field not in (*STATEMENTS, "limits") or fact.evidence[0].method is Method.OWNER:
        named = text if fact.field in STATEMENTS else f"{passage.chunk.title}, {text}"
        return from_facts(named, entity, [fact])
    citation = cite(fact.evidence[0])
    if text in squash(citation.quote):
        citation = citation.replace(quote=text)
    return replace(from_quotes([citation], text), entities=(entity.key,), facts=(said(text),))


def _span(passage: Passage, question: Question) -> range:
    found, span = passage.sentences, range(passage.at, passage.at + 1)
    for other in _wanted_beside(passage, question):
        wider = range(min(span.start, other), max(span.stop, other + 1))
        texts = [found[at].text for at in wider]
        if (
            sum(len(text) + 1 for text in texts) <= MAX_ANSWER_LENGTH
            and sum(min(1, len(text) / _FULL_SENTENCE) for text in texts) <= _MAX_SENTENCES
            and len(texts) <= _MAX_LINES
            and (not passage.chunk.entity or found[other].line == passage.sentence.line)
        ):
            span = wider
    return span


def _wanted_beside(passage: Passage, question: Question) -> Iterator[int]:
    """Neighbours that speak of the rest of the question, then what follows, then what leads in."""
    found, here = passage.sentences, passage.sentence
    missing = [word for word in question.subject if not word.credit(here.cut + here.heading)]
    for other in nearby(found, passage.at):
        if any(word.credit(found[other].cut) for word in missing):
            yield other
    is_fragment = len(here.text) < _FULL_SENTENCE or here.text.endswith(":")
    for other in range(passage.at + 1, min(len(found), passage.at + _MAX_LINES)):
        after = found[other]
        related = any(word.credit(after.cut) for word in question.subject)
        same_thought = is_fragment or related or after.line == here.line
        if after.is_heading or after.section != here.section or not same_thought:
            break
        yield other
    if passage.at and found[passage.at - 1].line == here.line:
        yield passage.at - 1
