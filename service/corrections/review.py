"""The list of what waits for a site's owner."""

from ...core.access import Caller, Scope
from ...core.digest import digest
from ...core.review import ReviewItem, ReviewKind
from ...knowledge.review import waiting_facts
from ..access.analytics import site_analytics
from ..common.runtime import Runtime
from ..common.sites import managed_site


def review_items(runtime: Runtime, caller: Caller, slug: str) -> list[ReviewItem]:
    """The most useful first."""
    snapshot = runtime.snapshot(managed_site(runtime, caller, slug, Scope.READ))
    questions = (
        ReviewItem(
            id=digest(f"question {asked.question}")[:10],
            kind=ReviewKind.QUESTION,
            name=asked.question,
            reason="Agents asked this, and got no answer.",
            count=asked.count,
        )
        for asked in site_analytics(runtime, caller, slug).unanswered
    )
    return [*waiting_facts(snapshot.knowledge), *questions]
