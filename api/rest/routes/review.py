"""An owner's review of a site, and what they add to it."""

from typing import Annotated

from fastapi import Query, Request

from ....core.corrections import CorrectionReport
from ....core.review import Decision, Merge, NewAnswer, NewEntity, ReviewItem, ReviewKind
from ....core.shape import Json, Shape
from ....core.typed import AnyCase
from ....service.corrections import additions
from ....service.corrections.decisions import decide
from ....service.corrections.review import review_items
from ..dependencies import KeyHolder, ReadRouter, TheRuntime
from ..paging import Offset, page_from, page_shape

router = ReadRouter(prefix="/api/v1/sites/{site}", tags=["management"])


class Decided(Shape):
    corrections: tuple[CorrectionReport, ...]


@router.get("/review", response_model=page_shape("items", ReviewItem))
def list_review(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    site: str,
    kind: Annotated[ReviewKind | None, AnyCase, Query()] = None,
    offset: Offset = 0,
) -> Json:
    return page_from(request, "items", review_items(runtime, caller, site, kind)[offset:], offset)


@router.post("/review")
def decide_review(runtime: TheRuntime, caller: KeyHolder, site: str, decision: Decision) -> Decided:
    return Decided(corrections=tuple(decide(runtime, caller, site, [decision])))


@router.post("/answers", status_code=201)
def create_answer(
    runtime: TheRuntime, caller: KeyHolder, site: str, answer: NewAnswer
) -> CorrectionReport:
    return additions.publish_answers(runtime, caller, site, [answer])[0]


@router.post("/entities", status_code=201)
def create_entity(
    runtime: TheRuntime, caller: KeyHolder, site: str, entity: NewEntity
) -> CorrectionReport:
    return additions.add_entities(runtime, caller, site, [entity])[0]


@router.post("/merges", status_code=201)
def create_merge(
    runtime: TheRuntime, caller: KeyHolder, site: str, merge: Merge
) -> CorrectionReport:
    return additions.merge_offers(runtime, caller, site, [merge])[0]
