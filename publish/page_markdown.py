"""A page's Markdown twin."""

from collections.abc import Sequence

from ..core.markdown import one_line
from ..core.page import Reading, Section


def page_markdown(reading: Reading, recurring: Sequence[Section] = ()) -> str:
    parts = [section.markdown for section in reading.sections]
    if reading.title and not any(part.startswith("# ") for part in parts):
        parts.insert(0, f"# {one_line(reading.title)}")
    if recurring:
        parts += ["## Repeated across the site", *(section.markdown for section in recurring)]
    return "\n\n".join(parts) + "\n"
