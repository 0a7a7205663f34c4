"""Laying out the graph around one entity: branches to the left and right, a row for each leaf."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple
from unicodedata import east_asian_width

from ...core.claims import EntityType
from ...core.entities import Entity, Knowledge
from ...knowledge.graph import neighbours
from ...language.text import shorten
from .paths import entity_path, site_path
from .wording import PLURALS, TONES

ROW_HEIGHT = 22
_GAP = 18
_LEAVES = 26
"""About how many are drawn in all. The list below the picture has the rest."""


class Label(NamedTuple):
    label: str
    href: str
    y: float = 0
    title: str = ""


class Branch(NamedTuple):
    side: int
    """1 for the right, -1 for the left."""
    tone: str
    hub: Label
    leaves: list[Label]


class Picture(NamedTuple):
    centre: Label
    branches: list[Branch]
    height: float


def picture_of(slug: str, knowledge: Knowledge, centre: Entity | None) -> Picture | None:
    groups = _neighbours(knowledge, centre) if centre else {}
    if not centre or not groups:
        return None
    each = max(3, _LEAVES // len(groups))
    rows: dict[int, list[tuple[EntityType, list[Label]]]] = {1: [], -1: []}
    heights = dict.fromkeys(rows, 0)
    for kind, entities in groups.items():
        side, leaves = min(heights, key=heights.__getitem__), _leaves(slug, entities, each)
        rows[side].append((kind, leaves))
        heights[side] += len(leaves) * ROW_HEIGHT + _GAP
    branches = []
    for side, own in rows.items():
        top = (_GAP - heights[side]) / 2
        for kind, leaves in own:
            placed = [
                leaf._replace(y=top + (n + 0.5) * ROW_HEIGHT) for n, leaf in enumerate(leaves)
            ]
            middle = (placed[0].y + placed[-1].y) / 2
            hub = Label(f"{PLURALS[kind]} {len(groups[kind]):,}", _list_path(slug, kind), middle)
            branches.append(Branch(side, TONES.get(kind, "plain"), hub, placed))
            top += len(leaves) * ROW_HEIGHT + _GAP
    return Picture(_label(slug, centre, 20), branches, max(*heights.values(), 60))


def _neighbours(knowledge: Knowledge, centre: Entity) -> dict[EntityType, list[Entity]]:
    """The entities related to `centre`, by type. For the organisation, that is all of them."""
    is_whole_site = centre.type is EntityType.ORGANISATION
    groups: dict[EntityType, list[Entity]] = defaultdict(list)
    for entity in knowledge.entities if is_whole_site else neighbours(knowledge, centre):
        if entity.key != centre.key:
            groups[entity.type].append(entity)
    return {kind: groups[kind] for kind in PLURALS if kind in groups}


def _leaves(slug: str, entities: Sequence[Entity], most: int) -> list[Label]:
    leaves = [_label(slug, entity, 32) for entity in entities[: most + 1]]
    if len(entities) > len(leaves):
        leaves[-1] = Label(f"{len(entities) - most:,} more", _list_path(slug, entities[0].type))
    return leaves


def _label(slug: str, entity: Entity, columns: int) -> Label:
    name = entity.name or entity.key
    text = shorten(name, int(columns / fmean(map(_width, name))) + 1)
    return Label(text, entity_path(slug, entity.key), title=name)


def _width(character: str) -> float:
    """A character's rough width, where a lower-case Latin letter is 1."""
    if east_asian_width(character) in "WF":
        return 2
    return 1.3 if character.isupper() else 1


def _list_path(slug: str, kind: EntityType) -> str:
    return f"{site_path(slug, 'knowledge')}?type={kind}"
