"""A site's files, pages and entities."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import Depends, Query, Request, Response

from ....core.claims import EntityType
from ....core.errors import NotFound
from ....core.product import VERSION
from ....publish import files
from ....publish.items import with_evidence
from ....publish.publication import Publication
from ....service.changes.history import with_history
from ....service.publishing import FILE_NAMES, file_text, publication_of
from ..dependencies import Offset, SiteCall, base_url_of
from ..read_router import ReadRouter
from ..replies import MARKDOWN, TEXT, json_reply, stream_reply, text_reply, wants_markdown

router = ReadRouter(prefix="/ai/{site}", tags=["published"])


def _publication(request: Request, call: SiteCall) -> Publication:
    return publication_of(call.runtime, call.snapshot, base_url_of(request))


Published = Annotated[Publication, Depends(_publication)]


def _file_route(name: str) -> Callable[..., Response]:
    def file(
        request: Request, call: SiteCall, published: Published, offset: Offset = 0
    ) -> Response:
        if name in files.JSON_FILES:
            return json_reply(request, files.JSON_FILES[name](published, offset))
        pieces = file_text(call.snapshot, published, name)
        media_type = MARKDOWN if wants_markdown(request) else TEXT
        if name == "llms-full.txt":
            version = VERSION + published.revision.model_dump_json()
            return stream_reply(request, pieces, media_type, version)
        return text_reply(request, "".join(pieces), media_type)

    return file


for _name in FILE_NAMES:
    router.get(f"/{_name}", name=_name)(_file_route(_name))


@router.get("/pages")
def pages(
    request: Request,
    published: Published,
    state: Literal["read", "skipped"] = "read",
    offset: Offset = 0,
) -> Response:
    listing = files.pages_read if state == "read" else files.pages_skipped
    return json_reply(request, listing(published, offset))


@router.get("/pages/{page}.md")
def page_markdown(request: Request, call: SiteCall, page: str) -> Response:
    return text_reply(request, call.snapshot.markdown(call.snapshot.page(page)), MARKDOWN)


@router.get("/entities")
def entities(
    request: Request,
    call: SiteCall,
    published: Published,
    entity_type: Annotated[EntityType | None, Query(alias="type")] = None,
    offset: Offset = 0,
) -> Response:
    page = files.entities(published, entity_type, offset)
    told = with_history(call.runtime, call.snapshot.site, page["entities"])
    return json_reply(request, page | {"entities": told})


@router.get("/entities/{key:path}")
def entity(request: Request, call: SiteCall, key: str) -> Response:
    found = call.snapshot.knowledge.by_key.get(key.strip().lower())
    if not found:
        raise NotFound(f"There is no entity {key[:100]!r}.")
    (told,) = with_history(call.runtime, call.snapshot.site, [with_evidence(found)])
    return json_reply(request, told)


@router.get("/conflicts")
def conflicts(request: Request, published: Published, offset: Offset = 0) -> Response:
    return json_reply(request, files.conflicts(published, offset))


@router.get("/graph")
def graph(request: Request, published: Published) -> Response:
    return json_reply(request, files.graph(published))
