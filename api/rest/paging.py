"""Lists in pages, each with the URL of the next."""

from collections.abc import Sequence
from typing import Annotated, Any, Protocol
from urllib.parse import quote, urlencode

from fastapi import Query, Request
from pydantic import Field, create_model

from ...core.shape import Json, Shape
from ...publish.publication import PAGE_SIZE
from .dependencies import base_url_of

Offset = Annotated[int, Query(ge=0, lt=2**31, description="Where in the list to begin.")]


class _HasId(Protocol):
    @property
    def id(self) -> int | str: ...


def own_url(request: Request, **changed: object) -> str:
    """The request's public URL, with these query parameters changed."""
    url = base_url_of(request) + quote(request.scope["path"])
    query = urlencode({**request.query_params, **changed})
    return f"{url}?{query}" if query else url


def page_shape(name: str, item: type[Shape]) -> type[Shape]:
    more = Field(default="", description="The next page. The last has none.")
    fields: dict[str, Any] = {name: (list[item], ...), "next": (str, more)}
    return create_model(f"{item.__name__}Page", __base__=Shape, **fields)


def page_from(request: Request, name: str, rest: Sequence[object], offset: int) -> Json:
    """One page, with `next` if more follow. `rest` is the items from `offset` on."""
    page: Json = {name: rest[:PAGE_SIZE]}
    if len(rest) > PAGE_SIZE:
        page["next"] = own_url(request, offset=offset + PAGE_SIZE)
    return page


def newest_first(request: Request, name: str, rest: Sequence[_HasId]) -> Json:
    """One page of a newest-first list. It uses a cursor, as new items would shift an offset."""
    page: Json = {name: rest[:PAGE_SIZE]}
    if len(rest) > PAGE_SIZE:
        page["next"] = own_url(request, before=rest[PAGE_SIZE - 1].id)
    return page
