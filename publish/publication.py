"""What publishing works from: one revision, and the address that it is served at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import quote, urlencode

from ..core.actions import OfferedAction
from ..core.answers import ASK_WITH_PHRASINGS
from ..core.entities import Knowledge
from ..core.page import PageList, PageRecord
from ..core.shape import Json
from ..core.site import Revision

BYTES_PER_TOKEN = 3
"""Cautious: English prose has about four, but JSON, URLs and other scripts have fewer."""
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
    full_text_bytes: Callable[[], int]
    """About how long llms-full.txt is. It reads pages, so only a file that needs it asks."""

    @property
    def full_text_tokens(self) -> int:
        return self.full_text_bytes() // BYTES_PER_TOKEN

    @property
    def how_to_ask(self) -> str:
        offered = any(action.name == "answer_question" for action in self.actions)
        return f"Ask anything else with answer_question. {ASK_WITH_PHRASINGS}" if offered else ""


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
