"""Any published JSON as a Markdown outline, for agents that ask for Markdown."""

from collections.abc import Iterator

from ..core.markdown import one_line
from ..core.shape import Json, compact_json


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
