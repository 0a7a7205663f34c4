"""Every action, which of them a site offers, and the one way to call them."""

from typing import Any

from ...core.actions import OfferedAction
from ...core.errors import NotFound
from ...core.shape import Shape
from ..snapshot import Snapshot
from . import retrieval
from .action import Action, Call

ACTIONS: dict[str, Action[Any]] = {action.name: action for action in retrieval.ACTIONS}


def offered_actions(snapshot: Snapshot) -> tuple[OfferedAction, ...]:
    return tuple(
        OfferedAction(
            name=action.name,
            description=action.description,
            tier=action.tier,
            input_schema=action.input_schema,
            output_schema=action.output_schema,
            evidence=tuple(evidence),
        )
        for action in ACTIONS.values()
        if (evidence := action.evidence(snapshot))
    )


def perform(call: Call, name: str, arguments: object) -> Shape:
    action = ACTIONS.get(name.strip().lower())
    if not action or not action.evidence(call.snapshot):
        names = ", ".join(offered.name for offered in offered_actions(call.snapshot))
        raise NotFound(f"This site has no action {name[:100]!r}. It has {names}.")
    return action.run(call, action.arguments.parse(arguments))
