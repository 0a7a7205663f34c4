"""The graph, its facts and conflicts, and the owner's corrections."""

from starlette.responses import Response

from ....core.changes import Step
from ....core.corrections import NewCorrection
from ....core.entities import Entity
from ....core.errors import NotFound
from ....language.text import fold
from ....service.changes.feed import with_history
from ....service.corrections.corrections import correct, list_corrections, undo_corrections
from ..paging import part_of
from ..picture import picture_of
from ..routing import page_router, submit
from ..site_view import OwnSite, SiteView
from ..wording import PLURALS

router = page_router("/sites/{slug}")


@router.get("/knowledge")
def knowledge(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("knowledge")
    visit, graph, slug = view.visit, view.snapshot.knowledge, view.site.slug
    kind, words = visit.query("type"), visit.query("q")
    found = [
        entity
        for listed in PLURALS
        if kind in ("", listed)
        for entity in graph.of_type(listed)
        if not words or _matches(entity, fold(words).split())
    ]
    first = not (kind or words or visit.query("from"))
    return view.show(
        "knowledge",
        type=kind,
        q=words,
        part=part_of(visit, found),
        picture=first and picture_of(slug, graph, graph.organisation),
        corrections=first and list_corrections(*visit.acting, slug),
    )


def _matches(entity: Entity, words: list[str]) -> bool:
    names = fold(f"{entity.name} {entity.key} {entity.text('sku')}")
    return all(word in names for word in words)


@router.get("/knowledge/{key:path}")
def entity(view: OwnSite, key: str) -> Response:
    graph, slug = view.snapshot.knowledge, view.site.slug
    found = graph.by_key.get(key)
    if not found:
        raise NotFound("The site no longer states this, or it is hidden.")
    return view.show(
        "knowledge",
        "entity",
        entity=found,
        history=_history(view, found),
        picture=picture_of(slug, graph, found),
        corrections=[c for c in list_corrections(*view.visit.acting, slug) if c.entity == key],
    )


def _history(view: SiteView, entity: Entity) -> dict[tuple[str, str], list[Step]]:
    (told,) = with_history(view.visit.runtime, view.site, [entity.to_json()])
    return {
        (fact["field"], fact.get("part", "")): list(map(Step.model_validate, fact["history"]))
        for fact in told.get("facts", ())
        if "history" in fact
    }


@router.post("/knowledge/{key:path}")
def make_correction(view: OwnSite, key: str) -> Response:
    def act() -> Response:
        said = "hide" if view.visit.form.get("hide") else "value"
        request = NewCorrection.parse({"entity": key} | view.visit.filled("field", "part", said))
        correct(*view.visit.acting, view.site.slug, request)
        return view.go("knowledge", *([key] if request.field else []), done="corrected")

    return submit(view.visit, act, lambda: entity(view, key))


@router.post("/corrections/{correction}/undo")
def undo(view: OwnSite, correction: str) -> Response:
    undo_corrections(*view.visit.acting, view.site.slug, [correction])
    return view.go("knowledge", done="undone")


@router.get("/conflicts")
def conflicts(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("conflicts")
    entities = view.snapshot.knowledge.entities
    disputed = [(entity, fact) for entity in entities for fact in entity.facts if fact.rivals]
    return view.show("conflicts", part=part_of(view.visit, disputed))
