"""A site's files, changes, graph and entities as MCP resources."""

from collections.abc import Iterable
from urllib.parse import parse_qsl, quote, unquote

import mcp_types as types
from pydantic import NonNegativeInt

from ...core.changes import ChangeQuery
from ...core.errors import InvalidInput, NotFound
from ...core.shape import Input, Json, compact_json
from ...publish import files
from ...service.changes.feed import site_changes
from ...service.publishing.files import FILE_DESCRIPTIONS, file_text
from ...service.publishing.reads import SiteReader

MAX_CHARACTERS = 400_000
_JSON, _MARKDOWN = "application/json", "text/markdown"
_DESCRIPTIONS = FILE_DESCRIPTIONS | {
    "pages": "Every page that was read.",
    "conflicts": "Where the site disagrees with itself, with every quote.",
    "changes": "What changed, oldest first. Add ?after=CURSOR for later changes only.",
    "graph": "Every entity, and how they relate.",
}


class _ListQuery(Input):
    offset: NonNegativeInt = 0


def list_resources(site: SiteReader) -> list[types.Resource]:
    return [
        types.Resource(
            uri=_root(site) + name, name=name, description=about, mime_type=_media_type(name)
        )
        for name, about in _DESCRIPTIONS.items()
    ]


def entity_template(site: SiteReader) -> types.ResourceTemplate:
    return types.ResourceTemplate(
        uri_template=_root(site) + "entity/{type}/{name}",
        name="entity",
        description="An entity by its key, such as product/fw10, with evidence and history.",
        mime_type=_JSON,
    )


def read_resource(site: SiteReader, uri: str) -> types.TextResourceContents:
    links = site.published.links
    # Files link to each other by HTTP URLs, which a client on stdio has no other way to follow.
    root = next(filter(uri.startswith, (_root(site), links.to(""))), None)
    if not root:
        raise NotFound(f"This site's resources begin with {_root(site)}")
    typed, _, query = uri.removeprefix(root).partition("?")
    path = unquote(typed).lower()
    if path.startswith("entity/"):
        path = "entities/" + path.removeprefix("entity/")
    text = _text(site, path, dict(parse_qsl(query)))
    if len(text) > MAX_CHARACTERS:
        raise InvalidInput(f"This is too large for one reply. Fetch {links.to(path)}")
    site.count(path, len(text.encode()))
    return types.TextResourceContents(uri=uri, text=text, mime_type=_media_type(path))


def _text(site: SiteReader, path: str, query: dict[str, str]) -> str:
    if path.startswith("pages/"):
        return site.page_markdown(path.removeprefix("pages/").removesuffix(".md"))
    if path not in FILE_DESCRIPTIONS:
        return compact_json(_data(site, path, query))
    pieces = file_text(site.call.snapshot, site.published, path, _ListQuery.parse(query).offset)
    if path != "llms-full.txt":
        return "".join(pieces)
    return _cut(pieces, f"\n\n[Cut short. The whole text is at {site.published.links.to(path)}]\n")


def _data(site: SiteReader, path: str, query: dict[str, str]) -> Json:
    match path.split("/", 1):
        case ["entities", key]:
            return site.entity(key)
        case ["changes"]:
            wanted = ChangeQuery.parse(query)
            return site_changes(site.call.runtime, site.call.snapshot.site, wanted).to_json()
        case ["graph"]:
            return files.graph(site.published)
        case ["pages"]:
            return files.pages_read(site.published, _ListQuery.parse(query).offset)
        case ["conflicts"]:
            return files.conflicts(site.published, _ListQuery.parse(query).offset)
    raise NotFound(f"There is no resource {path[:100]!r}. There are {', '.join(_DESCRIPTIONS)}.")


def _cut(pieces: Iterable[str], notice: str) -> str:
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > MAX_CHARACTERS:
            return text[: MAX_CHARACTERS - len(notice)] + notice
    return text


def _root(site: SiteReader) -> str:
    return f"agentlayer://{quote(site.call.snapshot.site.slug)}/"


def _media_type(path: str) -> str:
    return _MARKDOWN if path.endswith((".txt", ".md")) else _JSON
