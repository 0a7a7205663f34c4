"""From findings to a score, a grade and ranked fixes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...core.readiness import CheckResult, Fix, PillarScore, Readiness
from . import agents, content, machines, trust
from .check import Check, CheckOutcome
from .inspection import Inspection
from .questions import answerability

METHOD = 1
"""Raise it whenever a check or a weight changes."""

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
"""By the id of each check."""


def assess(site: Inspection) -> Readiness:
    findings = {check.id: check.run(site) for pillar in PILLARS for check in pillar.checks}
    scores = {name: finding.score for name, finding in findings.items()}
    total = total_of(scores)
    return Readiness(
        score=total,
        grade=next(grade for grade, floor in _GRADES.items() if total >= floor),
        method=METHOD,
        revision=site.revision.number,
        as_of=site.revision.as_of,
        pillars=tuple(_pillar_score(pillar, findings, scores) for pillar in PILLARS),
        fixes=_fixes(findings, scores),
        answerability=answerability(site),
    )


def total_of(scores: Scores) -> float:
    return round(100 * (_mean((_of_pillar(p, scores), p.weight) for p in PILLARS) or 0), 1)


def _of_pillar(pillar: Pillar, scores: Scores) -> float | None:
    return _mean((scores[check.id], check.weight) for check in pillar.checks)


def _mean(weighted: Iterable[tuple[float | None, float]]) -> float | None:
    """What has no score has no weight either, so it costs nothing."""
    scored = [(score, weight) for score, weight in weighted if score is not None]
    return sum(s * w for s, w in scored) / sum(w for _, w in scored) if scored else None


def _pillar_score(
    pillar: Pillar, findings: Mapping[str, CheckOutcome], scores: Scores
) -> PillarScore:
    def result(check: Check) -> CheckResult:
        finding = findings[check.id]
        return CheckResult(
            id=check.id,
            title=check.title,
            weight=check.weight,
            status=finding.status,
            score=None if finding.score is None else round(finding.score, 3),
            evidence=finding.evidence,
        )

    mean = _of_pillar(pillar, scores)
    return PillarScore(
        id=pillar.id,
        name=pillar.name,
        weight=pillar.weight,
        score=None if mean is None else round(100 * mean, 1),
        checks=tuple(map(result, pillar.checks)),
    )


def _fixes(findings: Mapping[str, CheckOutcome], scores: Scores) -> tuple[Fix, ...]:
    fixes = (
        Fix(
            check=check.id,
            pillar=pillar.id,
            title=check.remedy,
            points=round(total_of({**scores, check.id: 1}) - total_of(scores), 1),
            fix=finding.fix,
            evidence=finding.evidence,
            snippets=finding.snippets,
        )
        for pillar in PILLARS
        for check in pillar.checks
        if (finding := findings[check.id]).score not in (None, 1)
    )
    return tuple(sorted(fixes, key=lambda fix: -fix.points))
