"""The action by which an agent learns what has changed."""

from ...core.actions import ActionEvidence
from ...core.changes import ChangeFeed, ChangeQuery
from ..changes.feed import site_changes
from .action import Action

GET_CHANGES = Action(
    name="get_changes",
    description=(
        "What changed on the site, oldest first, with the values and quotes before and after. "
        "Keep the cursor and send it as `after` next time. A critical change makes earlier "
        "answers about its entity stale."
    ),
    arguments=ChangeQuery,
    result=ChangeFeed,
    run=lambda call, query: site_changes(call.runtime, call.snapshot.site, query),
    evidence=lambda snapshot: [
        ActionEvidence(text="The site is read again at intervals.", url=snapshot.revision.url)
    ],
)

ACTIONS = (GET_CHANGES,)
