"""The list of what waits for a site's owner."""

from ...core.access import Caller, Scope
from ...core.review import ReviewItem, ReviewKind
from ...knowledge.review import waiting_facts
from ..access.analytics import open_questions, question_id
from ..common.runtime import Runtime
from ..common.sites import managed_site
from ..common.snapshot import Snapshot

_OFTEN = 3


def review_items(
    runtime: Runtime, caller: Caller, slug: str, kind: ReviewKind | None = None
) -> list[ReviewItem]:
    snapshot = runtime.snapshot(managed_site(runtime, caller, slug, Scope.READ))
    return [item for item in waiting_items(runtime, snapshot) if kind in (None, item.kind)]


def waiting_items(runtime: Runtime, snapshot: Snapshot) -> list[ReviewItem]:
    """The most useful first: what may be published wrong, then what agents miss most."""
    questions = (
        ReviewItem(
            id=question_id(asked.question, snapshot.revision.language),
            kind=ReviewKind.QUESTION,
            name=asked.question,
            reason="Agents asked this, and got no answer.",
            count=asked.count,
        )
        for asked in open_questions(runtime, snapshot.site)
    )
    outdated = snapshot.edits.outdated if snapshot.edits else ()
    return sorted([*outdated, *waiting_facts(snapshot.knowledge), *questions], key=_rank)


def _rank(item: ReviewItem) -> int:
    if item.kind is ReviewKind.QUESTION:
        return 1 if item.count >= _OFTEN else 3
    return 0 if item.kind is ReviewKind.CONFLICT or item.correction else 2
