"""What publishing works from: one revision, and the address that it is served at."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode

from ..core.actions import OfferedAction
from ..core.entities import Knowledge
from ..core.page import PageList, PageRecord
from ..core.site import Revision


@dataclass(frozen=True)
class Links:
    base_url: str
    slug: str

    def to(self, name: str, **query: object) -> str:
        url = f"{self.base_url}/ai/{quote(self.slug)}/{quote(name)}"
        return f"{url}?{urlencode(query)}" if query else url

    def markdown(self, page: PageRecord) -> str:
        return self.to(f"pages/{page.id}.md")

    @property
    def mcp(self) -> str:
        return f"{self.base_url}/mcp/{quote(self.slug)}"


@dataclass(frozen=True)
class Publication:
    links: Links
    revision: Revision
    knowledge: Knowledge
    pages: PageList
    actions: tuple[OfferedAction, ...]
    token_budget: int
