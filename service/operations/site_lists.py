"""Adding many sites at once, from a list or a spreadsheet's CSV."""

import csv
from collections.abc import Iterator
from typing import Literal

from ...core.access import Caller
from ...core.errors import AgentLayerError, Clash, InvalidInput
from ...core.shape import Json, Shape, known
from ...core.urls import slugify
from ..common.runtime import Runtime
from ..common.sites import org_id_of, require_whole_organisation, site_at
from .management import SiteChange, create_site

MAX_SITES = 200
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
    lines = text.lstrip("\ufeff").splitlines()
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    separator = next((sign for sign in _SEPARATORS if sign in first), ",")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    columns: list[str] = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if not any(cells) or cells[0].startswith("#"):
                continue
            headings = [_COLUMNS.get(slugify(cell).replace("-", ""), "") for cell in cells]
            if not columns and "url" in headings:
                columns = headings
                continue
            columns = columns or ["url", "name"]
            # Reversed, so that the first of two columns with one meaning wins.
            named = reversed([pair for pair in zip(columns, cells, strict=False) if pair[0]])
            yield reader.line_num, known(dict(named))
    except csv.Error as error:
        raise InvalidInput(f"Line {reader.line_num} of the list cannot be read: {error}.") from None
