"""An owner's say over which actions agents may call."""

from typing import Any

from ...core.access import Caller, Scope, Tier
from ...core.actions import ActionRule, ActionSetting
from ...core.errors import InvalidInput, NotFound
from ...core.shape import Input
from ...core.site import Site
from ..access.audit import audit
from ..common.runtime import Runtime
from ..common.sites import managed_site
from .action import Action
from .registry import ACTIONS, action_name, evidence_for, rules_of


class RuleChange(Input):
    """What is left out stays as it is."""

    tier: Tier | None = None
    enabled: bool | None = None


def action_settings(runtime: Runtime, caller: Caller, slug: str) -> list[ActionSetting]:
    site = managed_site(runtime, caller, slug, Scope.READ)
    rules = rules_of(runtime, site)
    return [_setting(runtime, site, action, rules[name]) for name, action in ACTIONS.items()]


def action_setting(runtime: Runtime, caller: Caller, slug: str, name: str) -> ActionSetting:
    site, action = managed_site(runtime, caller, slug, Scope.READ), _action(name)
    return _setting(runtime, site, action, rules_of(runtime, site)[action.name])


def set_action_rule(
    runtime: Runtime, caller: Caller, slug: str, name: str, change: RuleChange
) -> ActionSetting:
    """It may be set before the site offers the action, and applies once it does."""
    site, action = managed_site(runtime, caller, slug, Scope.WRITE), _action(name)
    if change.tier and not change.tier.covers(action.tier):
        raise InvalidInput(f"`{action.name}` cannot be opened below the tier `{action.tier}`.")
    before = rules_of(runtime, site)[action.name]
    rule = before.replace(**change.model_dump(exclude_none=True))
    runtime.store.action_rules.set(site, action.name, rule)
    was, details = before.model_dump(mode="json"), rule.model_dump(mode="json")
    details["before"] = {name: value for name, value in was.items() if value != details[name]}
    audit(runtime, caller, "action.updated", site, target=action.name, details=details)
    return _setting(runtime, site, action, rule)


def _action(name: str) -> Action[Any]:
    if action := ACTIONS.get(action_name(name)):
        return action
    raise NotFound(f"There is no action {name[:100]!r}. There are {', '.join(ACTIONS)}.")


def _setting(runtime: Runtime, site: Site, action: Action[Any], rule: ActionRule) -> ActionSetting:
    evidence = evidence_for(runtime.snapshot(site), action) if site.revision else []
    return ActionSetting(
        name=action.name,
        description=action.description,
        tier=rule.tier,
        min_tier=action.tier,
        enabled=rule.enabled,
        offered=rule.enabled and bool(evidence),
        evidence=tuple(evidence),
    )
