"""A site's files, pages and entities."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import PlainTextResponse

from ....core.claims import EntityType
from ....core.product import VERSION
from ....core.typed import AnyCase
from ....publish import files
from ....publish.items import LISTS
from ....publish.product_feed import FEED_PATH, google_feed
from ....service.publishing.files import FILE_DESCRIPTIONS, file_text
from ..dependencies import PageState, ReadRouter, TheReader
from ..paging import Offset
from ..replies import (
    MarkdownResponse,
    RssResponse,
    json_reply,
    stream_reply,
    text_reply,
    wants_markdown,
)

router = ReadRouter(prefix="/ai/{site}", tags=["published"])


def _json_file(name: str) -> Callable[..., Response]:
    def in_pages(request: Request, reader: TheReader, offset: Offset = 0) -> Response:
        return json_reply(request, files.JSON_FILES[name](reader.published, offset))

    def whole(request: Request, reader: TheReader) -> Response:
        return in_pages(request, reader)

    return in_pages if name.removesuffix(".json") in LISTS else whole


for _name in files.JSON_FILES:
    _operation = "get_" + _name.replace(".", "_")
    router.get(f"/{_name}", name=_operation, description=FILE_DESCRIPTIONS[_name])(
        _json_file(_name)
    )


@router.get("/llms.txt", response_class=PlainTextResponse)
def get_llms_txt(request: Request, reader: TheReader) -> Response:
    text = "".join(file_text(reader.call.snapshot, reader.published, "llms.txt"))
    return text_reply(request, text, _text_form(request))


@router.get("/llms-full.txt", response_class=PlainTextResponse)
def get_llms_full_txt(request: Request, reader: TheReader) -> Response:
    pieces = file_text(reader.call.snapshot, reader.published, "llms-full.txt")
    version = VERSION + reader.published.revision.model_dump_json()
    return stream_reply(request, pieces, _text_form(request), version)


@router.get(f"/{FEED_PATH}", response_class=RssResponse)
def get_google_feed(request: Request, reader: TheReader) -> Response:
    """The products whose facts are sure and complete, as a Google Merchant feed."""
    version = VERSION + reader.published.revision.model_dump_json()
    return stream_reply(request, google_feed(reader.published), RssResponse, version)


@router.get("/pages")
def list_pages(
    request: Request, reader: TheReader, state: PageState = "read", offset: Offset = 0
) -> Response:
    listing = files.pages_read if state == "read" else files.pages_skipped
    return json_reply(request, listing(reader.published, offset))


@router.get("/pages/{page}.md", response_class=MarkdownResponse)
def get_page_markdown(request: Request, reader: TheReader, page: str) -> Response:
    return text_reply(request, reader.page_markdown(page), MarkdownResponse)


@router.get("/entities")
def list_entities(
    request: Request,
    reader: TheReader,
    entity_type: Annotated[EntityType | None, AnyCase, Query(alias="type")] = None,
    offset: Offset = 0,
) -> Response:
    return json_reply(request, reader.entities(entity_type, offset))


@router.get("/entities/{key:path}")
def get_entity(request: Request, reader: TheReader, key: str) -> Response:
    return json_reply(request, reader.entity(key))


@router.get("/conflicts")
def list_conflicts(request: Request, reader: TheReader, offset: Offset = 0) -> Response:
    return json_reply(request, files.conflicts(reader.published, offset))


@router.get("/graph")
def get_graph(request: Request, reader: TheReader) -> Response:
    return json_reply(request, files.graph(reader.published))


def _text_form(request: Request) -> type[Response]:
    return MarkdownResponse if wants_markdown(request) else PlainTextResponse
