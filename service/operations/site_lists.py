"""Adding many sites at once, from a list or a spreadsheet's CSV."""

import csv
import re
from collections.abc import Iterator
from typing import Literal

from ...core.access import Caller
from ...core.errors import AgentLayerError, Clash, InvalidInput
from ...core.shape import Json, Shape, known
from ...core.urls import slugify
from ...language.text import squash
from ..common.runtime import Runtime
from ..common.sites import org_id_of, require_whole_organisation, site_at
from .management import SiteChange, create_site

MAX_SITES = 200
_MAX_TITLE_LINES = 10
_MAX_HEADINGS_LENGTH = 2000
_ADDRESS = re.compile(r"\s*[^\s,;]+(?:\.\w|:\d)[^\s,;]+\s*")
_SEPARATORS = "\t;,"
_COLUMNS = {
    **dict.fromkeys(("url", "address", "website", "site", "domain"), "url"),
    **dict.fromkeys(("name", "client"), "name"),
    "slug": "slug",
    "visibility": "visibility",
    "publicurl": "publicUrl",
}
"""A site's field by its column's heading, in lower case and without spaces."""


class ListedSite(Shape):
    """What became of one line of a list."""

    line: int
    url: str
    outcome: Literal["added", "present", "refused"]
    slug: str = ""
    error: str = ""


def add_sites(
    runtime: Runtime, caller: Caller, text: str, shared: Json | None = None
) -> list[ListedSite]:
    """Add each site and queue its crawl. A bad line does not stop the others.

    `shared` has the settings for sites whose line does not give them.
    """
    require_whole_organisation(caller)
    rows = list(_rows(text))
    if not 0 < len(rows) <= MAX_SITES:
        raise InvalidInput(f"A list needs from 1 to {MAX_SITES} addresses, one a line.")
    return [_add(runtime, caller, line, (shared or {}) | row) for line, row in rows]


def _add(runtime: Runtime, caller: Caller, line: int, row: Json) -> ListedSite:
    entry = ListedSite(line=line, url=row.get("url", "")[:200], outcome="refused")
    try:
        request = SiteChange.parse(row)
        try:
            return entry.replace(outcome="added", slug=create_site(runtime, caller, request).slug)
        except Clash:
            if present := site_at(runtime, org_id_of(caller), request.url or ""):
                return entry.replace(outcome="present", slug=present.slug)
            raise
    except AgentLayerError as error:
        return entry.replace(error=str(error))


def _rows(text: str) -> Iterator[tuple[int, Json]]:
    """Each line number and its fields. Without headings, a line is an address and a name."""
    lines = text.lstrip("\ufeff").splitlines(keepends=True)
    start, separator, columns = _layout(lines)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = list(map(squash, row))
            if not any(cells) or cells[0].startswith("#"):
                continue
            # Reversed, so that the first of two columns with one meaning wins.
            fields = dict(reversed([pair for pair in zip(columns, cells, strict=False) if pair[0]]))
            if "visibility" not in columns and "private" in map(str.lower, cells):
                fields["visibility"] = "private"  # whatever its column is called
            yield start + reader.line_num, known(fields)
    except csv.Error as error:
        line = start + reader.line_num
        raise InvalidInput(f"Line {line} of the list cannot be read: {error}.") from None


def _layout(lines: list[str]) -> tuple[int, str, list[str]]:
    """Where the sites start, the separator and the columns. A title may stand above headings."""
    found: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(lines[:_MAX_TITLE_LINES], 1):
        if line.startswith("#"):
            continue
        start = line[:_MAX_HEADINGS_LENGTH]
        rows = {sign: next(csv.reader([start], delimiter=sign), []) for sign in _SEPARATORS}
        if any(_ADDRESS.fullmatch(cell) for cells in rows.values() for cell in cells):
            break  # a site is no title, so the headings cannot be further down
        for separator, cells in rows.items():
            columns = [_COLUMNS.get(slugify(cell).replace("-", ""), "") for cell in cells]
            if "url" in columns:
                found.append((number, separator, columns))
    if found:
        return max(found, key=lambda layout: len(set(layout[2]) - {""}))
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return 0, next((sign for sign in _SEPARATORS if sign in first), ","), ["url", "name"]
