"""Finding an entity, and correcting its facts."""

from starlette.responses import Response

from ....core.changes import Step
from ....core.corrections import NewCorrection
from ....core.entities import Entity, Knowledge
from ....core.errors import NotFound
from ....core.review import Merge
from ....core.values import value_text
from ....knowledge.agreement import similarity
from ....knowledge.corrections.facts import variants_of
from ....knowledge.identity import OFFERS
from ....language.text import match_key
from ....service.changes.feed import with_history
from ....service.corrections.additions import merge_offers
from ....service.corrections.corrections import correct, correct_all, list_corrections, owners_view
from ..fact_forms import requests_of, rows_of
from ..fact_words import brief
from ..owner_forms import Fault, attempt, back_to, show
from ..paging import part_of
from ..picture import picture_of
from ..routing import page_router
from ..site_view import OwnSite, SiteView
from ..wording import PLURALS

router = page_router("/sites/{slug}")
_SEARCHED = ("sku", "gtin", "brand", "street", "city", "phones", "emails")
_MAX_TWINS = 100


@router.get("/knowledge")
def knowledge(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("knowledge")
    visit, graph, slug = view.visit, view.snapshot.knowledge, view.site.slug
    kind, typed = visit.query("type"), visit.query("q")
    words = list(filter(None, map(match_key, typed.split())))
    found = [
        entity
        for listed in PLURALS
        if kind in ("", listed)
        for entity in graph.of_type(listed)
        if not words or _matches(entity, words)
    ]
    made = list_corrections(*visit.acting, slug)
    hidden = [c for c in made if c.hidden and all(word in match_key(c.name) for word in words)]
    first = not (kind or typed or visit.query("from"))
    return view.show(
        "knowledge",
        type=kind,
        q=typed,
        part=part_of(visit, found),
        picture=first and picture_of(slug, graph, graph.organisation),
        brief=brief,
        hidden=len(hidden),
        changes=len(made),
    )


def _matches(entity: Entity, words: list[str]) -> bool:
    """Whatever the punctuation, so that "b450" finds "B-450"."""
    texts = [entity.name, *(value_text(f.value) for f in entity.facts if f.field in _SEARCHED)]
    texts += [f"{variant.name} {variant.sku}" for variant in variants_of(entity.facts)]
    letters = " ".join(map(match_key, texts))
    return all(word in letters for word in words)


@router.get("/knowledge/{key:path}")
def entity(view: OwnSite, key: str) -> Response:
    return _page(view, key)


def _page(view: SiteView, key: str, fault: Fault | None = None) -> Response:
    graph, corrections = owners_view(*view.visit.acting, view.site.slug)
    found, published = _entity(graph, key), view.snapshot.knowledge
    stated, missing = rows_of(found)
    is_published = key in published.by_key
    facts = published.by_key[key].facts if is_published else ()
    return show(
        view,
        "knowledge",
        "entity",
        fault,
        entity=found,
        is_published=is_published,
        published={(fact.field, fact.part): fact for fact in facts},
        stated=stated,
        missing=missing,
        history=_history(view, found),
        twins=_likely_twins(found, published),
        picture=is_published and picture_of(view.site.slug, published, published.by_key[key]),
        corrections=[c for c in corrections if key in (c.entity, c.into)],
    )


def _entity(graph: Knowledge, key: str) -> Entity:
    if found := graph.by_key.get(key):
        return found
    raise NotFound("The site no longer states this, or it was merged into another.")


def _likely_twins(offer: Entity, graph: Knowledge) -> dict[str, str]:
    """The other offers' names by key, those with the same price or a like name first."""

    def likeness(other: Entity) -> float:
        return similarity(offer.name, other.name) + (offer.text("price") == other.text("price"))

    others = (o for o in graph.of_type(*OFFERS) if offer.type in OFFERS and o.key != offer.key)
    ranked = sorted(others, key=likeness, reverse=True)[:_MAX_TWINS]
    return {
        other.key: " · ".join(filter(None, [other.name, other.text("price")])) for other in ranked
    }


def _history(view: SiteView, entity: Entity) -> dict[tuple[str, str], list[Step]]:
    (told,) = with_history(view.visit.runtime, view.site, [entity.to_json()])
    return {
        (fact["field"], fact.get("part", "")): list(map(Step.model_validate, fact["history"]))
        for fact in told.get("facts", ())
        if "history" in fact
    }


@router.post("/knowledge/{key:path}")
def change(view: OwnSite, key: str) -> Response:
    visit, slug, requests = view.visit, view.site.slug, dict[str, NewCorrection]()
    name = visit.form.get("_form", "")

    def act() -> Response:
        if name == "merge":
            into = visit.form.get("into", "")
            merge_offers(*visit.acting, slug, [Merge.parse({"entity": key, "into": into})])
            return back_to(view, "knowledge", into, done="corrected")
        if name in ("hide", "reject"):
            correct(*visit.acting, slug, NewCorrection.parse({"entity": key, name: True}))
            return back_to(view, "knowledge", key)
        found = _entity(owners_view(*visit.acting, slug).knowledge, key)
        row = next((row for rows in rows_of(found) for row in rows if row.id == name), None)
        if not row:
            raise NotFound("This fact has changed since the page was opened. Look at it again.")
        requests.update(requests_of(found, row, visit.form))
        made = correct_all(*visit.acting, slug, list(requests.values()))
        if "" in requests:  # its row is gone, and it can be restored from the list below
            return back_to(view, "knowledge", key, at=f"c-{made[0].id}")
        after, _ = rows_of(_entity(owners_view(*visit.acting, slug).knowledge, key))
        parts = {correction.part for correction in made} | {row.part}
        at = next((r.id for r in after if r.field == row.field and r.part in parts), row.id)
        return back_to(view, "knowledge", key, at=at, **{"saved" if made else "unchanged": at})

    return attempt(view, act, lambda fault: _page(view, key, fault), lambda: list(requests))
