"""One revision of one site, loaded a part at a time. It never changes, so it can be shared."""

import logging
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.digest import digest
from ..core.document import SiteContext
from ..core.entities import Knowledge
from ..core.errors import AgentLayerError, NotFound
from ..core.page import PageList, PageRecord, PageType, Reading, Section
from ..core.record import SiteRecord
from ..core.settings import Settings
from ..core.site import Revision, Site
from ..publish.page_markdown import page_markdown
from ..search.chunks import Chunk, card, page_chunks
from ..search.index import FORMAT, Index, build_index
from ..search.overruled import Overruled, overruled
from ..store.blobs import Blobs

if TYPE_CHECKING:
    from ..search.meaning import Meaning


class Snapshot:
    def __init__(self, site: Site, revision: Revision, blobs: Blobs, cache: Path) -> None:
        self.site, self.revision = site, revision
        self._blobs, self._cache = blobs, cache
        self._meaning: Meaning | None = None

    @cached_property
    def pages(self) -> PageList:
        return self._blobs.load(self.revision.pages_digest, PageList)

    @cached_property
    def knowledge(self) -> Knowledge:
        return self._blobs.load(self.revision.knowledge_digest, Knowledge)

    @cached_property
    def context(self) -> SiteContext:
        return self._blobs.load(self.revision.context_digest, SiteContext)

    @cached_property
    def index(self) -> Index:
        content = digest(self.revision.pages_digest + self.revision.knowledge_digest)[:12]
        path = self._cache / f"{self.revision.number}-{FORMAT}-{content}.index"
        if not path.exists():
            build_index(path, self._chunks(), self.revision.language)
            for other in self._cache.glob("*.index"):
                # The one before stays for readers that have not seen the pointer move.
                if int(other.name.partition("-")[0]) < self.revision.number - 1:
                    other.unlink(missing_ok=True)
        return Index(path, self.revision.language)

    @cached_property
    def overruled(self) -> Overruled:
        if not self.revision.record_digest:
            return Overruled()
        record = self._blobs.load(self.revision.record_digest, SiteRecord)
        return overruled(record.knowledge, self.knowledge)

    def meaning(self, settings: Settings) -> "Meaning | None":
        """The index's vectors, if a model is set. Raises Unavailable if that cannot be used."""
        if not self._meaning and settings.embeddings.lower() not in ("", "none"):
            from ..search.meaning import Meaning
            from .providers.embeddings import embedder_from

            embedder = embedder_from(settings, self.revision.language)
            self._meaning = Meaning(self.index, embedder, self._cache)
        return self._meaning

    def prepare(self, settings: Settings) -> None:
        """Builds what search needs, so that the first one need not wait."""
        _ = self.index
        try:
            self.meaning(settings)
        except AgentLayerError as error:
            logging.getLogger(__name__).warning("%s Search will go by words alone.", error)

    @cached_property
    def _pages_by_name(self) -> dict[str, PageRecord]:
        return {name: page for page in self.pages.read for name in (page.id, page.url)}

    def page(self, id_or_url: str) -> PageRecord:
        if page := self._pages_by_name.get(id_or_url):
            return page
        raise NotFound(f"{id_or_url!r} is not among the pages that were read.")

    def reading(self, page: PageRecord) -> Reading:
        return self._blobs.load(page.reading_digest, Reading)

    def markdown(self, page: PageRecord) -> str:
        return page_markdown(self.reading(page), self._recurring_with(page))

    def _recurring_with(self, page: PageRecord) -> tuple[Section, ...]:
        return self.pages.recurring if page.url == self.pages.read[0].url else ()

    def _chunks(self) -> Iterator[Chunk]:
        yield from (card(entity, self.knowledge) for entity in self.knowledge.entities)
        for page in self.pages.read:
            for chunk in page_chunks(page.title, self.reading(page).sections):
                yield chunk._replace(is_article=page.type is PageType.ARTICLE)
        yield from page_chunks(self.revision.name, self.pages.recurring)
