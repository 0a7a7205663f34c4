"""Markdown for agents: a page's text, and any published JSON as an outline."""

from collections.abc import Iterator, Sequence

from ..core.markdown import one_line
from ..core.page import Reading, Section
from ..core.printable import printable
from ..core.shape import Json, compact_json


def page_markdown(reading: Reading, recurring: Sequence[Section] = ()) -> str:
    parts = [section.markdown for section in reading.sections]
    if reading.title and not any(part.startswith("# ") for part in parts):
        parts.insert(0, f"# {one_line(reading.title)}")
    if recurring:
        parts += ["## Repeated across the site", *(section.markdown for section in recurring)]
    return printable("\n\n".join(parts)) + "\n"


def outline(title: str, data: Json) -> str:
    return "\n".join([f"# {one_line(title)}", "", *_lines(data, depth=0), ""])


def _lines(value: dict | list, depth: int) -> Iterator[str]:
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
        label = f"{'  ' * depth}- {one_line(str(key))}:"
        if isinstance(inner, dict | list) and inner:
            yield label
            yield from _lines(inner, depth + 1)
        else:
            yield f"{label} {one_line(inner) if isinstance(inner, str) else compact_json(inner)}"
