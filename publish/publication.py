"""What publishing works from: one revision, and the address that it is served at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import quote, urlencode

from ..core.actions import OfferedAction
from ..core.entities import Knowledge
from ..core.page import PageList, PageRecord
from ..core.shape import Json
from ..core.site import Revision

PAGE_SIZE = 200
T = TypeVar("T")


@dataclass(frozen=True)
class Links:
    base_url: str
    slug: str
    is_own_domain: bool = field(default=False, kw_only=True)
    """`base_url` serves this site alone."""

    def to(self, name: str, **query: object) -> str:
        url = f"{self.base_url}/ai/{quote(self.slug)}/{quote(name)}"
        return f"{url}?{urlencode(query)}" if query else url

    def markdown(self, page: PageRecord) -> str:
        return self.to(f"pages/{page.id}.md")

    @property
    def mcp(self) -> str:
        return f"{self.base_url}/mcp" + ("" if self.is_own_domain else f"/{quote(self.slug)}")


@dataclass(frozen=True)
class Publication:
    links: Links
    revision: Revision
    knowledge: Knowledge
    pages: PageList
    actions: tuple[OfferedAction, ...]
    token_budget: int


def paged(
    name: str,
    items: Sequence[T],
    shape: Callable[[T], Json],
    offset: int,
    link_from: Callable[[int], str],
) -> Json:
    end = offset + PAGE_SIZE
    page: Json = {name: [shape(item) for item in items[offset:end]]}
    return page | {"next": link_from(end)} if end < len(items) else page
