"""The owner's review: one list, with a decision for each item."""

from collections import Counter
from functools import partial

from starlette.responses import Response

from ....core.review import MAX_IDS, Decision, ReviewItem, ReviewKind
from ....service.corrections.corrections import list_corrections
from ....service.corrections.decisions import decide
from ....service.corrections.quotes import lines_around
from ....service.corrections.review import review_items
from ..fact_words import in_words
from ..owner_forms import Fault, attempt, back_to, show
from ..paging import part_of
from ..routing import page_router
from ..site_view import OwnSite, SiteView

router = page_router("/sites/{slug}")
_KINDS = {
    ReviewKind.CONFLICT: "Conflicts",
    ReviewKind.OFFER: "Offers",
    ReviewKind.FACT: "Facts",
    ReviewKind.QUESTION: "Questions",
}
_LATEST = 3


@router.get("/review")
def review(view: OwnSite) -> Response:
    return _page(view) if view.is_read else view.waiting("review")


def _page(view: SiteView, fault: Fault | None = None) -> Response:
    visit, kind = view.visit, view.visit.query("kind")
    items = review_items(*visit.acting, view.site.slug)
    chosen = [item for item in items if kind in ("", item.kind)]
    made = sorted(list_corrections(*visit.acting, view.site.slug), key=lambda c: c.at)
    return show(
        view,
        "review",
        "review",
        fault,
        kind=kind,
        kinds=_KINDS,
        counts=Counter(item.kind for item in items),
        all_ids=" ".join(item.id for item in chosen[:MAX_IDS]) if kind in _KINDS else "",
        part=part_of(visit, chosen),
        lines_around=partial(lines_around, view.snapshot),
        typed_values=_typed_values,
        corrections=made[::-1][:_LATEST],
    )


def _typed_values(item: ReviewItem) -> dict[str, str]:
    """The item's value as it can be typed, by field. An address has several."""
    if item.field:
        return {item.field: in_words(item.value, item.field)}
    fields = item.value if isinstance(item.value, dict) else {}
    return {field: in_words(value, field) for field, value in fields.items()}


@router.post("/review")
def make_decision(view: OwnSite) -> Response:
    visit, form = view.visit, view.visit.form
    changed = {
        name: typed
        for name, typed in form.items()
        if f"_label.{name}" in form and typed.split() != form.get(f"_was.{name}", "").split()
    }

    def act() -> Response:
        ids = form.get("ids", "").split()
        items = review_items(*visit.acting, view.site.slug)
        wanted: dict[str, object] = {"decision": form.get("decision", ""), "ids": ids}
        if wanted["decision"] == "accept" and len(ids) == 1:
            wanted |= _mending(
                next((i for i in items if i.id in ids), None), changed, form.get("side")
            )
        decide(*visit.acting, view.site.slug, [Decision.parse(wanted)])
        place = {"kind": visit.query("kind"), "from": visit.query("from")}
        return back_to(view, "review", at=form.get("next", ""), **place)

    return attempt(view, act, lambda fault: _page(view, fault), lambda: list(changed)[::-1])


def _mending(
    item: ReviewItem | None, changed: dict[str, str], side: str | None
) -> dict[str, object]:
    """What is to be published instead: a conflict's other side, or what was typed."""
    if not item:
        return {}
    if sides := [other for n, other in enumerate(item.others) if str(n) == side]:
        return {"value": sides[0].value}
    if item.kind is ReviewKind.QUESTION:
        return {"value": changed.get("answer", "")}
    values = {field: changed[field] for field in _typed_values(item) if field in changed}
    name = changed.get("name", "") if item.kind is ReviewKind.OFFER else ""
    return {"name": name, "value": values.get(item.field) if item.field else values or None}
