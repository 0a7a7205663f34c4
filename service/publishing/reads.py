"""One caller's reads of one site, the same over REST and MCP."""

from dataclasses import dataclass
from functools import cached_property

from ...core.claims import EntityType
from ...core.errors import NotFound
from ...core.shape import Json
from ...publish import files
from ...publish.evidence import with_evidence
from ...publish.publication import Publication
from ..access.analytics import record_visit
from ..actions.action import Call
from ..changes.feed import with_history
from .files import publication_of


@dataclass(frozen=True)
class SiteReader:
    call: Call
    base_url: str
    """The base of published links."""

    @cached_property
    def published(self) -> Publication:
        return publication_of(self.call.runtime, self.call.snapshot, self.base_url)

    def page_markdown(self, page_id: str) -> str:
        snapshot = self.call.snapshot
        return snapshot.markdown(snapshot.page(page_id))

    def entities(self, entity_type: EntityType | None, offset: int) -> Json:
        page = files.entities(self.published, entity_type, offset)
        return page | {"entities": self._with_history(page["entities"])}

    def entity(self, key: str) -> Json:
        found = self.call.snapshot.knowledge.by_key.get(key.strip().lower())
        if not found:
            raise NotFound(f"There is no entity {key[:100]!r}. Each list gives the keys.")
        return self._with_history([with_evidence(found)])[0]

    def count(self, path: str, size: int) -> None:
        """For analytics, where all pages are one file, and so are all entities."""
        name = "pages/*.md" if path.startswith("pages/") else path.partition("/")[0]
        call = self.call
        record_visit(call.runtime, call.caller, call.snapshot.site, "file", name, size)

    def _with_history(self, entities: list[Json]) -> list[Json]:
        return with_history(self.call.runtime, self.call.snapshot.site, entities)
