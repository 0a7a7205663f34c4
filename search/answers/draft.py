"""An answer before it is stamped with a revision and a receipt."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...core.answers import Citation
from ...core.claims import Method
from ...core.entities import Entity, Evidence, Fact
from ...core.values import value_text
from ...language.text import match_key

MAX_ANSWER_LENGTH = 599
_UNSEEN = {Method.MARKUP: 1, Method.CATALOGUE: 2}


@dataclass(frozen=True)
class DraftAnswer:
    text: str
    citations: tuple[Citation, ...] = ()
    entities: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    """What it rests on, apart from wording and place. A receipt holds while these do."""
    extractive: bool = False
    has_caveat: bool = False
    """It reports a conflict or a notice."""


def cite(evidence: Evidence) -> Citation:
    source = "owner" if evidence.method is Method.OWNER else None
    return Citation(url=evidence.url, quote=evidence.quote, source=source)


def cite_fact(fact: Fact) -> Citation:
    """What a visitor sees, if that is among the evidence: it is easier to check than markup."""
    return cite(min(fact.evidence, key=lambda evidence: _UNSEEN.get(evidence.method, 0)))


def from_facts(text: str, entity: Entity, facts: Iterable[Fact]) -> DraftAnswer:
    facts = list(facts)
    return DraftAnswer(
        text,
        citations=tuple(dict.fromkeys(map(cite_fact, facts))),
        entities=(entity.key,),
        facts=tuple(f"{entity.key} {f.field} {f.part} {value_text(f.value)}" for f in facts),
    )


def from_quotes(citations: Iterable[Citation], text: str = "") -> DraftAnswer:
    citations = tuple(dict.fromkeys(citations))
    return DraftAnswer(
        text or "\n".join(citation.quote for citation in citations),
        citations,
        facts=tuple(said(citation.quote) for citation in citations),
        extractive=True,
    )


def said(text: str) -> str:
    """Equal for two typings of one sentence, but not for 1.5 and 15 or for $5 and €5."""
    return " ".join(
        match_key(w) if w.strip(".,;:!?").isalpha() else w.rstrip(".") for w in text.split()
    )


def joined(findings: Iterable[DraftAnswer], separator: str = " ") -> DraftAnswer:
    """One answer from the distinct findings that fit its length. The first is always kept."""
    kept: list[DraftAnswer] = []
    for finding in findings:
        length = len(separator.join(part.text for part in (*kept, finding)))
        if not kept or (length <= MAX_ANSWER_LENGTH and finding.text not in (k.text for k in kept)):
            kept.append(finding)
    return DraftAnswer(
        separator.join(part.text for part in kept),
        citations=tuple(dict.fromkeys(c for part in kept for c in part.citations)),
        entities=tuple(dict.fromkeys(key for part in kept for key in part.entities)),
        facts=tuple(fact for part in kept for fact in part.facts),
        extractive=all(part.extractive for part in kept),
        has_caveat=any(part.has_caveat for part in kept),
    )
