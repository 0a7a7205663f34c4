"""Locators: how a place in a source is cited, and asked for."""

import re
from itertools import takewhile

from ..core.errors import InvalidInput, NotFound
from ..language.text import match_key
from .catalogue import Catalogue
from .sources import HEADING_SEPARATOR, Anchor, Source, StoredSection, Unit

_NUMBER = r"(?:([a-z]+)\.? ?)?([0-9]{1,7})"
_LOCATOR = re.compile(rf"{_NUMBER}(?: ?[-–] ?{_NUMBER})?[ ,;]*")
# Every abbreviation: p, pa, pag, page, pages.
_UNITS = {"pp": Unit.PAGE} | {
    f"{unit}s"[:length]: unit for unit in Unit for length in range(1, len(unit) + 2)
}


def locator_of(source: Source, part: StoredSection) -> str:
    return f"{source.unit} {part.place}"


def parts_at(source: Source, parts: list[StoredSection], typed: str) -> list[StoredSection]:
    """The sections at locators such as "page 12", "ch3", "s5-7", or a bare number."""
    text = " ".join(typed.lower().split())
    text = re.sub(r"[a-z]+ \d+ \((s\d+)\)", r"\1", text)  # as results print it
    if _LOCATOR.sub("", text) or not all(map(_has_one_unit, _LOCATOR.finditer(text))):
        raise InvalidInput(f'{text[:80]!r} is no locator. Write "{source.unit} 3", "3-5" or "s12".')
    chosen: dict[int, StoredSection] = {}
    for match in _LOCATOR.finditer(text):
        unit = _UNITS.get(match[1] or match[3], source.unit)
        if unit not in (source.unit, Unit.SECTION):
            raise InvalidInput(f"This source has {source.unit}s, not {unit}s.")
        places = [part.number if unit is Unit.SECTION else part.place for part in parts]
        first, last = sorted((int(match[2]), int(match[4] or match[2])))
        found = {p.number: p for p, at in zip(parts, places, strict=True) if first <= at <= last}
        if not found:
            asked = match[0].strip(" ,;")
            raise NotFound(f"There is no text at {asked!r}. The last {unit} is {places[-1]}.")
        chosen |= found
    return list(chosen.values())


def parts_from(
    catalogue: Catalogue, source: Source, parts: list[StoredSection], fragment: str
) -> list[StoredSection]:
    """The text that a URL's fragment leads to, with its subsections. Empty if it leads nowhere."""
    if source.unit is Unit.PAGE and (page := re.match(r"page=([0-9]{1,7})\b", fragment)):
        return [part for part in parts if part.place == int(page[1])]
    anchor = catalogue.anchor(source, fragment) or _heading_named(parts, fragment)
    if not anchor:
        return []
    first, *later = parts[anchor.number - 1 :]
    under = anchor.heading + HEADING_SEPARATOR if anchor.heading else ""
    rest = takewhile(lambda part: (part.heading + HEADING_SEPARATOR).startswith(under), later)
    return [first._replace(markdown=_from_line(first.markdown, anchor.start)), *rest]


def _from_line(markdown: str, start: int) -> str:
    """The Markdown from an offset. Inside a table, the table's heading and rule stay."""
    above = markdown[:start].rpartition("\n\n")[2].splitlines(keepends=True)
    return "".join(above[:2] if above and above[0].startswith("| ") else ()) + markdown[start:]


def _heading_named(parts: list[StoredSection], fragment: str) -> Anchor | None:
    """Markdown has no anchors: `#getting-started` there means the heading "Getting started"."""
    wanted = match_key(fragment)
    for part in parts if wanted else ():
        steps = part.heading.split(HEADING_SEPARATOR)
        for depth, step in enumerate(steps, 1):
            if match_key(step) == wanted:
                return Anchor(part.number, 0, HEADING_SEPARATOR.join(steps[:depth]))
    return None


def _has_one_unit(locator: re.Match[str]) -> bool:
    names = [name for name in (locator[1], locator[3]) if name]
    return all(name in _UNITS for name in names) and len(set(map(_UNITS.get, names))) <= 1
