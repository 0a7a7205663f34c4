"""Every action, which of them a site offers, and the one way to call them."""

from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from ...core.access import Tier
from ...core.actions import ActionEvidence, ActionRule, OfferedAction
from ...core.answers import MissReason
from ...core.errors import AgentLayerError, Denied, Forbidden, Unauthenticated, UnknownTool
from ...core.shape import Input, Json, Shape
from ...core.site import Site
from ..access.analytics import record_visit
from ..access.audit import audit_entry
from ..common.redaction import REDACTED
from ..common.runtime import Runtime
from ..common.snapshot import Snapshot
from . import changes, facts, pages, requests, retrieval
from .action import Action, Call
from .requests import links_for_people

_FILTERS = {"minPrice", "maxPrice", "inStock", "category"}
_IMPERSONAL = ("items", "service")
ACTIONS: dict[str, Action[Any]] = {
    action.name: action
    for module in (retrieval, pages, facts, changes, requests)
    for action in module.ACTIONS
}


def record_success(call: Call, action: Action[Any], arguments: Input, result: Shape) -> None:
    sent = arguments.to_json()
    details: Json = {"arguments": sent}
    if action.writes:
        hidden = {name: value if name in _IMPERSONAL else REDACTED for name, value in sent.items()}
        details = {"arguments": hidden, "submission": getattr(result, "id", "")}
    _log(call, "action.called", action, details)
    site, size = call.snapshot.site, len(result.to_bytes())
    gap = _gap(call, action, sent, result)
    unsure = getattr(result, "reason", None) is MissReason.UNSURE
    record_visit(call.runtime, call.caller, site, "action", action.name, size, gap, unsure)
    if action.writes:
        call.runtime.recorder.flush()  # a read's entry may wait a moment; a write's may not


def _gap(call: Call, action: Action[Any], sent: Json, result: Shape) -> str:
    """What was asked in vain. Every action that finds nothing gives a `reason`."""
    if not getattr(result, "reason", None):
        return ""
    if sent.get("query") and sent.keys() & _FILTERS:
        unfiltered = action.parse({name: sent[name] for name in sent.keys() - _FILTERS})
        if not getattr(action.run(call, unfiltered), "reason", None):
            return ""  # the site has it, though not at that price or not in stock
    if sent.get("question") or sent.get("query"):
        return sent.get("question") or sent["query"]
    return f"{sent['kind']} policy" if "kind" in sent else ""


def record_failure(call: Call, action: Action[Any], error: AgentLayerError) -> None:
    event = "action.denied" if isinstance(error, Denied) else "action.failed"
    _log(call, event, action, {"status": error.status})


def _log(call: Call, event: str, action: Action[Any], details: Json) -> None:
    caller, site = call.caller, call.snapshot.site
    if caller.org_id != site.org_id:
        caller = replace(caller, key=None)  # another organisation's keys are not this one's to see
    call.runtime.recorder.note(audit_entry(caller, event, site, action.name, details))


_evidence: WeakKeyDictionary[Snapshot, dict[str, list[ActionEvidence]]] = WeakKeyDictionary()


def action_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def evidence_for(snapshot: Snapshot, action: Action[Any]) -> list[ActionEvidence]:
    """Found once for each revision, because a large site has many entities to look through."""
    found = _evidence.setdefault(snapshot, {})
    if action.name not in found:
        found[action.name] = action.evidence(snapshot)
    return found[action.name]


def rules_of(runtime: Runtime, site: Site) -> dict[str, ActionRule]:
    owners = runtime.store.action_rules.of(site)
    return {
        name: owners.get(name) or ActionRule(tier=action.tier, enabled=True)
        for name, action in ACTIONS.items()
    }


def offered_actions(runtime: Runtime, snapshot: Snapshot) -> tuple[OfferedAction, ...]:
    rules = rules_of(runtime, snapshot.site)
    return tuple(
        OfferedAction.model_construct(
            name=name,
            description=action.description,
            tier=rules[name].tier,
            input_schema=action.input_schema,
            output_schema=action.output_schema,
            evidence=tuple(evidence),
        )
        for name, action in ACTIONS.items()
        if rules[name].enabled and (evidence := evidence_for(snapshot, action))
    )


def perform(call: Call, name: str, arguments: Json) -> Shape:
    """Every door calls an action through this, so the rules are the same at each."""
    action = ACTIONS.get(action_name(name))
    if not action:
        raise _not_offered(call, name)
    try:
        admit(call, action)
        parsed = action.parse(arguments)
        result = action.run(call, parsed)
    except AgentLayerError as error:
        record_failure(call, action, error)
        raise
    record_success(call, action, parsed, result)
    return result


def admit(call: Call, action: Action[Any]) -> None:
    """Raises unless the site offers the action, and the caller has its tier."""
    caller, site = call.caller, call.snapshot.site
    rule = rules_of(call.runtime, site)[action.name]
    if not (rule.enabled and evidence_for(call.snapshot, action)):
        raise _not_offered(call, action.name)
    # A key's tier counts only on the sites that the key is for.
    if (caller.tier if caller.reaches(site.org_id, site.id) else Tier.PUBLIC).covers(rule.tier):
        return
    links = links_for_people(call.snapshot, action.link_kinds)
    needs = "the tier" if caller.local else "a key for this site with the tier"
    advice = f" Send your user to the site's own page: {links[0].url}" if links else ""
    denial = Forbidden if caller.key or caller.local else Unauthenticated
    message = f"`{action.name}` needs {needs} `{rule.tier}`.{advice}"
    raise denial(message, [link.to_json() for link in links], rule.tier)


def _not_offered(call: Call, name: str) -> UnknownTool:
    names = ", ".join(offered.name for offered in offered_actions(call.runtime, call.snapshot))
    return UnknownTool(f"This site has no action {name[:100]!r}. It has {names or 'none'}.")
