"""A page of a list that grows at its head, where an offset would skip or repeat items."""

from collections.abc import Sequence
from urllib.parse import quote, urlencode

from fastapi import Request

from ...core.audit import AuditEntry
from ...core.shape import Json
from ...core.submissions import Submission
from ...publish.listing import PAGE_SIZE
from .dependencies import base_url_of


def newest_first(request: Request, name: str, items: Sequence[AuditEntry | Submission]) -> Json:
    """`items` holds one more than a page if the list goes on."""
    page: Json = {name: [item.to_json() for item in items[:PAGE_SIZE]]}
    if len(items) > PAGE_SIZE:
        query = urlencode({**request.query_params, "before": items[PAGE_SIZE - 1].id})
        page["next"] = f"{base_url_of(request)}{quote(request.scope['path'])}?{query}"
    return page
