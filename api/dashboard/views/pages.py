"""The pages that were read, kept, skipped or failed, and what changed on them."""

from collections import Counter

from starlette.responses import Response

from ....core.changes import ChangeQuery
from ....service.changes.feed import latest_site_changes
from ..paging import part_of
from ..routing import page_router
from ..site_view import OwnSite

router = page_router("/sites/{slug}")
_MAX_CHANGES = 500


@router.get("/pages")
def pages(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("pages")
    known, kind = view.snapshot.pages, view.visit.query("type")
    read = [page for page in known.read if kind in ("", page.type)]
    unread = {"kept": known.kept, "failed": known.failed, "skipped": known.skipped}.get(kind, ())
    return view.show(
        "pages",
        pages=known,
        type=kind,
        types=Counter(page.type for page in known.read).items(),
        reasons=Counter(page.reason for page in unread).most_common(8),
        part=part_of(view.visit, unread or read),
    )


@router.get("/pages/{page}")
def page_markdown(view: OwnSite, page: str) -> Response:
    found = view.snapshot.page(page)
    return view.show("pages", "page", page=found, markdown=view.snapshot.markdown(found))


@router.get("/changes")
def changes(view: OwnSite) -> Response:
    visit = view.visit
    query = ChangeQuery.parse({"severity": visit.query("severity", "info"), "limit": _MAX_CHANGES})
    return view.show(
        "changes",
        severity=query.severity,
        known=view.snapshot.knowledge.by_key if view.is_read else {},
        part=part_of(visit, latest_site_changes(visit.runtime, view.site, query)),
    )
