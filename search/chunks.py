"""What is indexed: a card for each entity, and pages' sections in pieces of a useful size."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import wrap
from typing import NamedTuple

from ..core.claims import EntityType
from ..core.entities import Entity
from ..core.page import Section
from ..core.values import FIELDS, Holds, value_text

MIN_LENGTH = 700
MAX_LENGTH = 1500
SECTION = "section"


class Chunk(NamedTuple):
    title: str
    url: str
    text: str
    kind: str = SECTION
    entity: str = ""


def card(entity: Entity) -> Chunk:
    if entity.type is EntityType.FAQ:
        lines = [entity.text("answer")]
    else:
        lines = [
            f"{f.part if FIELDS[f.field].holds is Holds.MAP else f.field}: {value_text(f.value)}"
            for f in sorted(entity.facts, key=lambda fact: fact.field == "description")
            if f.field != "name"
        ]
    text = "\n".join([entity.name, *lines])[:MAX_LENGTH]
    return Chunk(entity.name, entity.url, text, entity.type, entity.key)


def page_chunks(title: str, sections: Iterable[Section]) -> Iterator[Chunk]:
    """Short sections are joined and long ones are cut, between lines where possible."""
    for url, same_page in groupby(sections, lambda section: section.url):
        heading, text = title, ""
        for section in same_page:
            for number, line in enumerate(_lines(section.text)):
                full = len(text) + len(line) > MAX_LENGTH
                if text and (full or (number == 0 and len(text) >= MIN_LENGTH)):
                    yield Chunk(heading, url, text.rstrip())
                    text = ""
                if not text:
                    heading = " > ".join(dict.fromkeys(filter(None, (title, *section.trail))))
                text += line + "\n"
        if text:
            yield Chunk(heading, url, text.rstrip())


def _lines(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        yield from wrap(line, MAX_LENGTH) if len(line) > MAX_LENGTH else [line]
