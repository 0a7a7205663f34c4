"""Where each published file lives on a static host, which has no queries and runs no actions."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from ..core.page import PageRecord
from ..core.urls import path_segments
from .publication import Links

PAGE_LIST = "pages.json"
_FILE_NAME = re.compile(r"\w[\w.,+~\u200c-]*(?<!\.)(?<!\.md)(?<!\.json)(?<!\.txt)", re.IGNORECASE)
_MAX_PATH_BYTES = 200


@dataclass(frozen=True)
class StaticLinks(Links):
    files: Collection[str]
    page_files: Mapping[str, str]
    """The path of each page's Markdown, by the page's URL."""
    live: Links | None
    """Links to a running server, for search, actions and MCP. Without it they are empty."""

    def to(self, name: str, **query: object) -> str:
        file = PAGE_LIST if name == "pages" else name
        if file not in self.files:
            return self.live.to(name, **query) if self.live else ""
        return f"{self.base_url}/{part_name(file, query.get('offset', 0))}"

    def markdown(self, page: PageRecord) -> str:
        return f"{self.base_url}/{quote(self.page_files[page.url])}"

    @property
    def mcp(self) -> str:
        return self.live.mcp if self.live else ""


def part_name(file: str, offset: object) -> str:
    """`products-200.json` for the part of a long list that begins at 200."""
    return file.replace(".json", f"-{offset}.json") if offset else file


def markdown_paths(pages: Iterable[PageRecord], base_url: str) -> dict[str, str]:
    """Where each page's Markdown goes, by the page's URL.

    That is its own path plus `.md`, as llmstxt.org proposes, or a file under `pages/` if some
    file system could not hold that name.
    """
    paths: dict[str, str] = {}
    taken: set[str] = set()
    base = path_segments(base_url)
    for page in pages:
        parts, segments = urlsplit(page.url), path_segments(page.url)
        own = segments[len(base) :] if segments[: len(base)] == base else segments
        own = [*own, "index.html"] if parts.path.endswith("/") or not own else own
        path = "/".join(own) + ".md"
        fits = all(map(_FILE_NAME.fullmatch, own)) and len(path.encode()) <= _MAX_PATH_BYTES
        if parts.query or not fits or path.casefold() in taken:
            path = f"pages/{page.id}.md"
        taken.add(path.casefold())
        paths[page.url] = path
    return paths
