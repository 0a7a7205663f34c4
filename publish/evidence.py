"""Facts with their quotes. The JSON is built by hand, so stored types can change freely."""

from ..core.clock import rfc3339
from ..core.entities import Entity, Evidence, Fact
from ..core.shape import Json, known
from ..core.values import Value, value_json


def with_evidence(entity: Entity) -> Json:
    """The entity with every fact and the quotes that back it."""
    head = {"key": entity.key, "type": entity.type, "name": entity.name, "url": entity.url}
    return known(head) | {"facts": [_fact(fact) for fact in entity.facts]}


def conflict(entity: Entity, fact: Fact) -> Json:
    """A fact that the site states in several ways. The published value comes first."""
    head = {"entity": entity.key, "name": entity.name, "field": fact.field, "part": fact.part}
    return known(head) | {"claims": [_claim(fact.value, fact.evidence[0]), *_rival_claims(fact)]}


def _fact(fact: Fact) -> Json:
    # A value is given even where it is empty, as a closed day's hours are.
    shown = known({"field": fact.field, "part": fact.part}) | {
        "value": value_json(fact.value),
        "evidence": [_source(evidence) for evidence in fact.evidence],
        "lastSeen": rfc3339(fact.last_seen),
    }
    if fact.rivals:
        shown["disputedBy"] = _rival_claims(fact)
    if fact.stated:
        shown["siteValue"] = value_json(fact.stated.value)
    return shown


def _rival_claims(fact: Fact) -> list[Json]:
    return [_claim(rival.value, rival.evidence) for rival in fact.rivals]


def _claim(value: Value, evidence: Evidence) -> Json:
    return {"value": value_json(value), **_source(evidence)}


def _source(evidence: Evidence) -> Json:
    cited = {"url": evidence.url, "quote": evidence.quote, "context": evidence.context}
    return known(cited | {"method": evidence.method})
