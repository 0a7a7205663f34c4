"""Pages as they arrive: parsed once, stored, and held until the site's template is known."""

import logging
import pickle
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from datetime import datetime

from ...core.digest import digest
from ...core.document import Document, SiteContext
from ...core.errors import Unreadable
from ...core.page import Page, PageRecord, SkippedPage
from ...core.progress import OnProgress, Progress
from ...extract.interpret import interpret
from ...extract.reading.parse import parse
from ...store.blobs import Blobs
from .draft import Draft

log = logging.getLogger(__name__)


class Intake(Collection[Document]):
    """It holds only the pages whose bytes differ from those in `known`."""

    def __init__(self, blobs: Blobs, known: Mapping[str, PageRecord] | None = None) -> None:
        self._blobs, self._known = blobs, known or {}
        self._same: list[PageRecord] = []
        # Compressed, because thousands of live Documents would not fit in memory.
        self._documents: dict[str, bytes] = {}
        self._pages: dict[str, tuple[Page, str]] = {}

    async def parse(self, page: Page) -> Document:
        return parse_or_refuse(page)

    def keep(self, page: Page, document: Document) -> None:
        known = self._known.get(page.url)
        if known and known.body_digest == digest(page.body):
            self._same.append(known.replace(missing=False, **_validators(page)))
            return
        self._documents[page.url] = zlib.compress(pickle.dumps(document), 1)
        self._pages[page.url] = replace(page, body=b""), self._blobs.put(page.body)

    def __len__(self) -> int:
        return len(self._documents)

    def __contains__(self, url: object) -> bool:
        return url in self._documents

    def __iter__(self) -> Iterator[Document]:
        return (pickle.loads(zlib.decompress(held)) for held in self._documents.values())

    def read_into(
        self, draft: Draft, checked_at: Callable[[str], datetime], on_progress: OnProgress
    ) -> None:
        for record in self._same:
            draft.read[record.url] = record.replace(checked_at=checked_at(record.url))
        for done, document in enumerate(self, 1):
            url = document.url
            try:
                draft.read[url] = self._record(document, draft.context, checked_at(url))
            except Unreadable as error:
                draft.skipped[url] = SkippedPage(url=url, reason=str(error), may_exist=True)
            on_progress(Progress(stage="reading", done=done, total=len(self)))

    def _record(self, document: Document, context: SiteContext, at: datetime) -> PageRecord:
        try:
            reading = interpret(document, context)
        except Exception as error:
            raise _unexpected(document.url, error) from error
        page, body_digest = self._pages[document.url]
        return PageRecord(
            url=page.url,
            type=reading.type,
            title=reading.title,
            description=reading.description,
            content_type=page.content_type,
            group=page.group,
            body_digest=body_digest,
            reading_digest=self._blobs.put(reading),
            checked_at=at,
        ).replace(**_validators(page))


def _validators(page: Page) -> dict[str, str]:
    return {
        "etag": page.headers.get("etag", ""),
        "last_modified": page.headers.get("last-modified", ""),
    }


def parse_or_refuse(page: Page) -> Document:
    try:
        return parse(page)
    except Unreadable:
        raise
    except Exception as error:
        raise _unexpected(page.url, error) from error


def _unexpected(url: str, error: Exception) -> Unreadable:
    """One broken page never fails a run, whatever it breaks."""
    log.warning("Could not read %s: %r", url, error)
    return Unreadable(f"could not be read ({type(error).__name__})")
