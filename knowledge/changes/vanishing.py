"""Telling a site in trouble from a site that has withdrawn a few things."""

from ...core.claims import EntityType
from ...core.entities import Entity, Knowledge
from ...core.record import SiteRecord
from .proof import sources_of

MIN_COUNT = 3
MIN_SHARE = 0.5
_WATCHED = (EntityType.PRODUCT, EntityType.SERVICE, EntityType.POLICY)


def is_much(count: int, total: int) -> bool:
    return count >= MIN_COUNT and count >= total * MIN_SHARE


def vanished_at_once(
    record: SiteRecord, now: Knowledge, missing: set[str], excused: set[str]
) -> list[Entity]:
    """The offers and policies that went in this run, if they are much of the site.

    Those stated only on `missing` pages count as gone; those only on `excused` pages do not count.
    """
    doubted = {key for key, field, _ in record.doubted if not field}
    watched = [
        entity
        for entity in record.knowledge.of_type(*_WATCHED)
        if entity.key not in doubted and not sources_of(entity.facts) <= excused
    ]
    lost = [
        entity
        for entity in watched
        if not (still := now.by_key.get(entity.key)) or sources_of(still.facts) <= missing
    ]
    return lost if is_much(len(lost), len(watched)) else []
