"""From the outcomes of the checks to a score, a grade and ranked fixes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...core.readiness import CheckEvidence, CheckResult, Fix, PillarScore, Readiness
from . import agents, content, machines, trust
from .check import Check, CheckOutcome
from .inspection import Inspection
from .questions import answerability

METHOD = 2
"""Raise it whenever a check or a weight changes."""

SHORT_LIST = 10
"""How many examples and snippets a check shows, unless all are asked for."""

_GRADES = {"A": 90, "B": 80, "C": 65, "D": 50, "F": 0}


class Pillar(NamedTuple):
    id: str
    name: str
    weight: float
    checks: tuple[Check, ...]


PILLARS = (
    Pillar("content_quality", "Content quality", 0.30, content.CHECKS),
    Pillar("machine_readability", "Machine readability", 0.25, machines.CHECKS),
    Pillar("agent_compatibility", "Agent compatibility", 0.25, agents.CHECKS),
    Pillar("trust_signals", "Trust signals", 0.20, trust.CHECKS),
)
Scores = Mapping[str, float | None]
"""Each check's score, by its id."""


def assess(site: Inspection, *, full: bool = False) -> Readiness:
    """Run every check. Without `full`, lists of examples and snippets are cut short."""
    limit = None if full else SHORT_LIST
    outcomes = {check.id: check.run(site) for pillar in PILLARS for check in pillar.checks}
    scores = {name: outcome.score for name, outcome in outcomes.items()}
    total = total_of(scores)
    return Readiness(
        score=total,
        grade=next(grade for grade, floor in _GRADES.items() if total >= floor),
        method=METHOD,
        revision=site.revision.number,
        as_of=site.revision.as_of,
        provisional=site.is_provisional,
        coverage=site.coverage,
        caveat=_caveat(site),
        pillars=tuple(_pillar_score(pillar, outcomes, scores, limit) for pillar in PILLARS),
        fixes=_fixes(outcomes, scores, limit),
        answerability=answerability(site),
    )


def _caveat(site: Inspection) -> str:
    read, known = site.coverage.pages_read, site.coverage.pages_known
    if site.is_provisional:
        return (
            f"This score is provisional: only {read:,} of {known:,} known pages were read. "
            "It may rise or fall once more are."
        )
    return f"The score is from {read:,} of {known:,} known pages." if site.unread else ""


def _evidence(outcome: CheckOutcome, limit: int | None) -> CheckEvidence:
    examples = outcome.evidence.examples
    shown = examples[:limit]
    return outcome.evidence.replace(examples=shown, more_examples=len(examples) - len(shown))


def total_of(scores: Scores) -> float:
    return round(100 * (_mean((_of_pillar(p, scores), p.weight) for p in PILLARS) or 0), 1)


def _of_pillar(pillar: Pillar, scores: Scores) -> float | None:
    return _mean((scores[check.id], check.weight) for check in pillar.checks)


def _mean(weighted: Iterable[tuple[float | None, float]]) -> float | None:
    """The weighted mean of the scores that are not None."""
    scored = [(score, weight) for score, weight in weighted if score is not None]
    return sum(s * w for s, w in scored) / sum(w for _, w in scored) if scored else None


def _pillar_score(
    pillar: Pillar, outcomes: Mapping[str, CheckOutcome], scores: Scores, limit: int | None
) -> PillarScore:
    def result(check: Check) -> CheckResult:
        outcome = outcomes[check.id]
        return CheckResult(
            id=check.id,
            title=check.title,
            weight=check.weight,
            status=outcome.status,
            score=None if outcome.score is None else round(outcome.score, 3),
            evidence=_evidence(outcome, limit),
        )

    mean = _of_pillar(pillar, scores)
    return PillarScore(
        id=pillar.id,
        name=pillar.name,
        weight=pillar.weight,
        score=None if mean is None else round(100 * mean, 1),
        checks=tuple(map(result, pillar.checks)),
    )


def _fixes(
    outcomes: Mapping[str, CheckOutcome], scores: Scores, limit: int | None
) -> tuple[Fix, ...]:
    fixes = (
        Fix(
            check=check.id,
            pillar=pillar.id,
            title=check.remedy,
            points=round(total_of({**scores, check.id: 1}) - total_of(scores), 1),
            fix=outcome.fix,
            evidence=_evidence(outcome, limit),
            snippets=tuple(make() for make in outcome.snippets[:limit]),
            more_snippets=len(outcome.snippets[limit:]) if limit else 0,
        )
        for pillar in PILLARS
        for check in pillar.checks
        if (outcome := outcomes[check.id]).score not in (None, 1)
    )
    return tuple(sorted(fixes, key=lambda fix: -fix.points))
