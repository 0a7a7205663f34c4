"""What an owner adds, and the list of all that they have changed."""

from typing import Literal

from starlette.responses import Response

from ....core.corrections import CorrectionReport, NewCorrection
from ....core.review import NewAnswer, NewEntity
from ....service.corrections.additions import add_entities, publish_answers
from ....service.corrections.corrections import correct, list_corrections, undo_corrections
from ..fact_forms import new_entity_controls
from ..owner_forms import Fault, attempt, back_to, show
from ..paging import part_of
from ..routing import page_router
from ..site_view import OwnSite, SiteView

router = page_router("/sites/{slug}")
Addition = Literal["answer", "product", "service", "location", "notice"]


@router.get("/corrections")
def corrections(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("knowledge")
    made = sorted(list_corrections(*view.visit.acting, view.site.slug), key=lambda c: c.at)
    only_hidden = bool(view.visit.query("hidden"))
    part = part_of(view.visit, [c for c in reversed(made) if c.hidden or not only_hidden])
    return show(view, "knowledge", "corrections", None, part=part, only_hidden=only_hidden)


@router.post("/corrections/{correction}/undo")
def undo(view: OwnSite, correction: str) -> Response:
    undone = undo_corrections(*view.visit.acting, view.site.slug, [correction])
    back = view.visit.form.get("back", "")
    if back == "review":
        return back_to(view, "review", done="undone")
    is_gone = any(c.entity == back and not c.field and c.kind in ("add", "accept") for c in undone)
    if back and not is_gone:
        return back_to(view, "knowledge", back, done="undone")
    return back_to(view, "corrections", done="undone", hidden=view.visit.query("hidden"))


@router.get("/add/{kind}")
def addition(view: OwnSite, kind: Addition) -> Response:
    return _form(view, kind) if view.is_read else view.waiting("knowledge")


def _form(view: SiteView, kind: str, fault: Fault | None = None) -> Response:
    return show(view, "knowledge", "add", fault, kind=kind, controls=new_entity_controls(kind))


@router.post("/add/{kind}")
def add(view: OwnSite, kind: Addition) -> Response:
    names = [control.name for control in new_entity_controls(kind)]

    def act() -> Response:
        made = _add(view, kind, view.visit.filled(*names))
        return back_to(view, "knowledge", made.entity, done="saved")

    return attempt(view, act, lambda fault: _form(view, kind, fault), lambda: names)


def _add(view: SiteView, kind: str, typed: dict[str, str]) -> CorrectionReport:
    acting, slug = view.visit.acting, view.site.slug
    if kind == "answer":
        return publish_answers(*acting, slug, [NewAnswer.parse(typed)])[0]
    if kind == "notice":
        return correct(*acting, slug, NewCorrection.of_notice(typed.get("notice", "")))
    name = typed.pop("name", typed.get("street", ""))
    wanted = NewEntity.parse({"type": kind, "name": name, "fields": typed})
    return add_entities(*acting, slug, [wanted])[0]
