"""The one rule by which several claims become one fact."""

from collections.abc import Mapping
from datetime import datetime

from ..core.claims import Claim, Method
from ..core.entities import Evidence, Fact, Rival
from ..core.values import FIELDS, Money, Value

MAX_EVIDENCE = 3
_TRUST = {method: rank for rank, method in enumerate(Method)}
_FIELD_ORDER = {field: rank for rank, field in enumerate(FIELDS)}

CheckedAt = Mapping[str, datetime]
"""When each page was last confirmed, by URL."""


def merge_claims(claims: list[Claim], checked_at: CheckedAt) -> tuple[Fact, ...]:
    """The facts of one entity."""
    by_fact: dict[tuple[str, str], list[Claim]] = {}
    for claim in sorted(claims, key=lambda claim: _FIELD_ORDER[claim.field]):
        by_fact.setdefault((claim.field, claim.part), []).append(claim)
    return tuple(_fact(same_fact, checked_at) for same_fact in by_fact.values())


def _fact(claims: list[Claim], checked_at: CheckedAt) -> Fact:
    ranked = sorted(claims, key=lambda c: (-checked_at[c.url].timestamp(), _TRUST[c.method]))
    best = ranked[0]
    agreeing = [claim for claim in ranked if agree(claim.value, best.value)]
    others = {c.value: c for c in reversed(ranked) if not agree(c.value, best.value)}
    return Fact(
        field=best.field,
        part=best.part,
        value=best.value,
        evidence=tuple(dict.fromkeys(map(_evidence, agreeing)))[:MAX_EVIDENCE],
        last_seen=checked_at[best.url],
        rivals=tuple(
            Rival(field=claim.field, value=claim.value, evidence=_evidence(claim))
            for claim in others.values()
            if FIELDS[best.field].disputable
        ),
    )


def agree(one: Value, other: Value) -> bool:
    if isinstance(one, Money) and isinstance(other, Money):
        return one.amount == other.amount
    return one == other


def _evidence(claim: Claim) -> Evidence:
    return Evidence(method=claim.method, url=claim.url, quote=claim.quote)
