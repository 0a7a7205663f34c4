"""A site's files, changes, graph and entities as MCP resources."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, unquote

import mcp_types as types

from ...core.changes import ChangeQuery
from ...core.errors import InvalidInput, NotFound
from ...core.shape import Input, compact_json
from ...publish import files
from ...publish.items import with_evidence
from ...publish.publication import Publication
from ...service.access.analytics import record_visit
from ...service.actions.action import Call
from ...service.changes.feed import site_changes
from ...service.changes.history import with_history
from ...service.publishing import FILE_NAMES, file_text, publication_of

MAX_CHARACTERS = 400_000
_JSON, _MARKDOWN = "application/json", "text/markdown"
_DESCRIPTIONS = {
    "context.json": "Read this first: the site's main facts, their date, and what else there is.",
    "company.json": "Contacts, locations and opening hours.",
    "products.json": "Products, with prices and availability as of the last crawl.",
    "services.json": "Services.",
    "policies.json": "Policies, with their limits and quotes.",
    "faqs.json": "The site's own questions and answers.",
    "actions.json": "The tools, with the tier and the evidence for each.",
    "openapi.json": "The tools as an HTTP API.",
    "llms.txt": "An index of the site's pages.",
    "llms-full.txt": "Every page as Markdown. It is long: prefer the tool `read_page`.",
    "changes": "What changed, oldest first. Add ?after=CURSOR for later changes only.",
    "graph": "Every entity, and how they relate.",
}


class _FileQuery(Input):
    offset: int = 0


@dataclass(frozen=True)
class Opened:
    """The site that a request is for, and the base of its published links."""

    call: Call
    base_url: str

    @property
    def root(self) -> str:
        return f"agentlayer://{quote(self.call.snapshot.site.slug)}/"


def list_resources(site: Opened) -> list[types.Resource]:
    return [
        types.Resource(
            uri=site.root + name,
            name=name,
            description=_DESCRIPTIONS.get(name),
            mime_type=_media_type(name),
        )
        for name in (*FILE_NAMES, "changes", "graph")
    ]


def entity_template(site: Opened) -> types.ResourceTemplate:
    return types.ResourceTemplate(
        uri_template=site.root + "entity/{type}/{name}",
        name="entity",
        description="An entity by its key, such as product/fw10, with evidence and history.",
        mime_type=_JSON,
    )


def read_resource(site: Opened, uri: str) -> types.TextResourceContents:
    call = site.call
    published = publication_of(call.runtime, call.snapshot, site.base_url)
    # A list's `next` is an HTTP URL, and a client on stdio has no other way to follow it.
    roots = [root for root in (site.root, published.links.to("")) if uri.startswith(root)]
    if not roots:
        raise NotFound(f"This site's resources begin with {site.root}")
    path, _, query = uri.removeprefix(roots[0]).partition("?")
    name = unquote(path).lower()
    text = _text(call, published, name, dict(parse_qsl(query)))
    if len(text) > MAX_CHARACTERS:
        raise InvalidInput(f"This is too large for one reply. Fetch {published.links.to(name)}")
    counted_as = "entities" if name.startswith("entity/") else name
    record_visit(
        call.runtime, call.caller, call.snapshot.site, "file", counted_as, len(text.encode())
    )
    return types.TextResourceContents(uri=uri, text=text, mime_type=_media_type(name))


def _text(call: Call, published: Publication, name: str, query: dict[str, str]) -> str:
    if name == "changes":
        feed = site_changes(call.runtime, call.snapshot.site, ChangeQuery.parse(query))
        return compact_json(feed.to_json())
    if name == "graph":
        return compact_json(files.graph(published))
    if name.startswith("entity/"):
        key = name.removeprefix("entity/")
        if entity := published.knowledge.by_key.get(key):
            (told,) = with_history(call.runtime, call.snapshot.site, [with_evidence(entity)])
            return compact_json(told)
        raise NotFound(f"There is no entity {key[:100]!r}.")
    pieces = file_text(call.snapshot, published, name, max(0, _FileQuery.parse(query).offset))
    if name != "llms-full.txt":
        return "".join(pieces)
    return _cut(pieces, f"\n\n[Cut short. The whole text is at {published.links.to(name)}]\n")


def _cut(pieces: Iterable[str], notice: str) -> str:
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > MAX_CHARACTERS:
            return text[: MAX_CHARACTERS - len(notice)] + notice
    return text


def _media_type(name: str) -> str:
    return _MARKDOWN if name.endswith(".txt") else _JSON
