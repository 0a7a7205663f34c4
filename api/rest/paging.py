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
    """The request's URL as the public knows it, with these query parameters changed."""
    url = base_url_of(request) + quote(request.scope["path"])
    query = urlencode({**request.query_params, **changed})
    return f"{url}?{query}" if query else url


def page_shape(name: str, item: type[Shape]) -> type[Shape]:
    more = Field(default="", description="The next page. The last has none.")
    fields: dict[str, Any] = {name: (list[item], ...), "next": (str, more)}
    return create_model(f"{item.__name__}Page", __base__=Shape, **fields)


def page_from(request: Request, name: str, rest: Sequence[object], offset: int) -> Json:
    """`rest` is the list from `offset` on, or at least one more than a page of it."""
    page: Json = {name: rest[:PAGE_SIZE]}
    if len(rest) > PAGE_SIZE:
        page["next"] = own_url(request, offset=offset + PAGE_SIZE)
    return page


def newest_first(request: Request, name: str, rest: Sequence[_HasId]) -> Json:
    """For a list that grows at its head, where an offset would skip or repeat items."""
    page: Json = {name: rest[:PAGE_SIZE]}
    if len(rest) > PAGE_SIZE:
        page["next"] = own_url(request, before=rest[PAGE_SIZE - 1].id)
    return page
