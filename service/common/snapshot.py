"""One revision of one site, loaded a part at a time. It never changes, so it can be shared."""

import logging
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.digest import digest
from ...core.document import SiteContext
from ...core.entities import Knowledge, SiteRecord
from ...core.errors import AgentLayerError, NotFound
from ...core.page import PageList, PageRecord, Reading, Section
from ...core.settings import Settings
from ...core.shape import Shape, compact_json
from ...core.site import Revision, Site
from ...publish.markdown import page_markdown
from ...search.index.chunks import Chunk, cards_of, page_chunks
from ...search.index.fts import Index, cached_index
from ...search.ranking.corrected_text import CorrectedText, corrected_text_of
from ...store.blobs import Blobs
from ..providers.hosted import named_in

if TYPE_CHECKING:
    from ...search.index.embeddings import Embeddings


class _Text(Shape):
    """Of a `Reading`, only what is indexed: its claims and links take longer to load."""

    sections: tuple[Section, ...] = ()


class Snapshot:
    def __init__(self, site: Site, revision: Revision, blobs: Blobs, cache: Path) -> None:
        self.site, self.revision = site, revision
        self._blobs, self._cache = blobs, cache
        self._meaning: Embeddings | None = None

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
        """Named by what goes into it, so a revision that only confirms the site shares it."""
        cards = cards_of(self.knowledge)
        recurring = list(page_chunks(self.revision.name, self.pages.recurring))
        readings = [page.reading_digest for page in self.pages.read]
        language = self.revision.language
        content = digest(compact_json([language, cards, readings, recurring]))
        chunks = chain(cards, self._page_chunks(), recurring)
        return cached_index(self._cache, content, chunks, language)

    @cached_property
    def corrected_text(self) -> CorrectedText:
        return corrected_text_of(self.record().knowledge, self.knowledge)

    def record(self) -> SiteRecord:
        """What the site itself says, beneath any corrections. It is large, so it is not kept."""
        return self._blobs.load(self.revision.record_digest, SiteRecord)

    def meaning(self, settings: Settings) -> "Embeddings | None":
        """The index's vectors, if a model is set. Raises Unavailable if that cannot be used."""
        if not self._meaning and any(named_in(settings.embeddings)):
            from ...search.index.embeddings import Embeddings
            from ..providers.embeddings import embedder_from

            embedder = embedder_from(settings, self.revision.language)
            self._meaning = Embeddings(self.index, embedder, self._cache)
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

    def _page_chunks(self) -> Iterator[Chunk]:
        for page in self.pages.read:
            sections = self._blobs.load(page.reading_digest, _Text).sections
            yield from page_chunks(page.title, sections, page.type)
