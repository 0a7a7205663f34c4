"""A knowledge graph as an indented tree."""

from collections.abc import Iterator

from ...core.claims import EntityType
from ...core.entities import Knowledge
from ...core.values import FIELDS, Holds, value_text
from ...language.text import shorten, squash

_WIDTH = 110


def tree_lines(name: str, knowledge: Knowledge) -> Iterator[str]:
    yield name
    for entity_type in EntityType:
        if entities := knowledge.of_type(entity_type):
            yield f"├─ {entity_type} ({len(entities)})"
        for entity in entities:
            yield f"│  ├─ {entity.key}"
            for fact in entity.facts:
                named = FIELDS[fact.field].holds is Holds.MAP
                label = f"{fact.field} {fact.part}" if named else fact.field
                value = shorten(squash(value_text(fact.value)), _WIDTH)
                yield f"│  │    {label}: {value}{' (disputed)' if fact.rivals else ''}"
