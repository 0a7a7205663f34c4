"""Adding what a site leaves out: an answer, an offer or a location. Also merging two offers."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, count
from typing import TypeVar

from ...core.access import Caller
from ...core.claims import EntityType, FieldValue
from ...core.corrections import Correction, CorrectionKind, CorrectionReport, NewCorrection
from ...core.entities import Entity
from ...core.errors import InvalidInput
from ...core.review import Merge, NewAnswer, NewEntity
from ...core.urls import slugify
from ...knowledge.corrections.entities import repeats
from ...knowledge.identity import OFFERS
from ...language.text import name_key
from ..common.runtime import Runtime
from .batch import Batch, publish_batch
from .requests import corrections_for
from .targets import find_entity

R = TypeVar("R")


def publish_answers(
    runtime: Runtime, caller: Caller, slug: str, requests: Sequence[NewAnswer]
) -> list[CorrectionReport]:
    return _publish_each(runtime, caller, slug, requests, answer)


def add_entities(
    runtime: Runtime, caller: Caller, slug: str, requests: Sequence[NewEntity]
) -> list[CorrectionReport]:
    return _publish_each(runtime, caller, slug, requests, _add)


def merge_offers(
    runtime: Runtime, caller: Caller, slug: str, requests: Sequence[Merge]
) -> list[CorrectionReport]:
    return _publish_each(runtime, caller, slug, requests, _merge)


def _publish_each(
    runtime: Runtime,
    caller: Caller,
    slug: str,
    requests: Sequence[R],
    apply: Callable[[Batch, R], None],
) -> list[CorrectionReport]:
    def fill(batch: Batch) -> None:
        batch.each(requests, partial(apply, batch))

    return publish_batch(runtime, caller, slug, fill).reports()


def answer(batch: Batch, request: NewAnswer) -> None:
    """A question that the site answers already gets the owner's answer instead."""
    question = FieldValue(field="question", value=batch.reader.value("question", request.question))
    given = FieldValue(field="answer", value=batch.reader.value("answer", request.answer))
    name, source = str(question.value), batch.source(request)
    known = next(iter(_named(batch, name, EntityType.FAQ)), None)
    if known and known.key in batch.stated.by_key:
        blank = batch.blank(known.key, known.name)
        batch.put(blank.replace(field="answer", values=(given,), source=source))
        return
    if known:  # the owner's own, which this replaces with all its corrections
        batch.undo_all([c.id for c in batch.corrections.values() if c.entity == known.key])
    blank = batch.blank(known.key if known else _new_key(batch, EntityType.FAQ, name), name)
    _put_new(batch, blank.replace(values=(question, given), source=source))


def _add(batch: Batch, request: NewEntity) -> None:
    kind, source = EntityType(request.type), batch.source(request)
    entity = Entity(key=_new_key(batch, kind, request.name), type=kind, name=request.name, url="")
    blank, values = batch.blank(entity.key, entity.name).replace(source=source), list[FieldValue]()
    for known in _named(batch, request.name, *(OFFERS if kind in OFFERS else [kind])):
        if repeats(blank, known):
            raise InvalidInput(
                f"{known.key} has that name already. Correct or restore it, use a name that tells "
                "the two apart, or quote the other page that offers this one."
            )
    for field, sent in ({"name": request.name, "price": request.price} | request.fields).items():
        if sent not in (None, ""):
            wanted = NewCorrection.parse({"entity": entity.key, "field": field, "value": sent})
            try:
                made = corrections_for(entity, wanted, batch.reader, blank)
            except InvalidInput as error:
                raise InvalidInput(f"{field}: {error}") from None
            values += chain.from_iterable(correction.values for correction in made)
    if kind is EntityType.LOCATION and all(value.field != "street" for value in values):
        raise InvalidInput("street: a location needs one.")
    _put_new(batch, blank.replace(values=tuple(values)))


def _put_new(batch: Batch, new: Correction) -> None:
    """The site may give its name to others, which were renamed or merged, or are on other pages."""
    name, entities = name_key(new.name), (*batch.stated.entities, *batch.base.entities)
    namesakes = sorted({entity.key for entity in entities if name_key(entity.name) == name})
    batch.put(new.replace(kind=CorrectionKind.ADD, namesakes=tuple(namesakes)))


def _merge(batch: Batch, request: Merge) -> None:
    copy, kept = (find_entity(batch.current, typed) for typed in (request.entity, request.into))
    types = {copy.type, kept.type}
    are_alike = types <= set(OFFERS) or types == {EntityType.LOCATION}
    if copy.key == kept.key or not are_alike:
        raise InvalidInput("Name two different products or services, or two locations.")
    batch.put(batch.blank(copy.key, copy.name).replace(kind=CorrectionKind.MERGE, into=kept.key))


def _named(batch: Batch, name: str, *types: EntityType) -> list[Entity]:
    """One that was rejected as misread leaves its name free."""
    rejected = {c.entity for c in batch.corrections.values() if c.rejects_entity}
    wanted = name_key(name)
    same = (entity for entity in batch.current.of_type(*types) if name_key(entity.name) == wanted)
    return [entity for entity in same if entity.key not in rejected]


def _new_key(batch: Batch, kind: EntityType, name: str) -> str:
    """One that the site's own entities will never be given."""
    taken = {correction.entity for correction in batch.corrections.values()}
    taken |= {*batch.stated.keys.values(), *batch.stated.by_key}
    stem = f"{kind}/{slugify(name) or 'main'}"
    keys = (f"{stem}--own" + (f"-{n}" if n > 1 else "") for n in count(1))
    return next(key for key in keys if key not in taken)
