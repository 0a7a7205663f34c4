"""All that one revision of a site offers to search and answer from."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...core.claims import EntityType
from ...core.entities import Entity, Knowledge
from ...core.page import PageType
from ..index.chunks import Chunk
from ..index.fts import Index
from ..index.terms import padded
from ..query.question import Question

if TYPE_CHECKING:
    from ..index.embeddings import Embeddings

OFFERS = (EntityType.PRODUCT, EntityType.SERVICE)
_CANDIDATES = 60


@dataclass(frozen=True)
class Corpus:
    index: Index
    knowledge: Knowledge
    embeddings: "Embeddings | None" = None

    def named_offers(self, question: Question) -> list[Entity]:
        """Those whose whole name or SKU is in the question, and not only as part of another's."""
        index, by_key = self.index, self.knowledge.by_key
        asked = padded(question.text, index.language)
        forms = [form for word in question.subject for form in word.forms]
        keys = (index.chunk(number).entity for number in index.matches(forms, _CANDIDATES, OFFERS))
        names = {
            key: name
            for key in keys
            for text in (by_key[key].text("sku"), by_key[key].name)
            if (name := padded(text, index.language)).strip() and name in asked
        }
        return [
            by_key[key]
            for key, name in names.items()
            if not any(name in other for other in names.values() if other != name)
        ]

    def policy_kind(self, chunk: Chunk) -> str:
        """Of the policy whose page or card this is, if any."""
        if chunk.kind == EntityType.POLICY:
            return self.knowledge.by_key[chunk.entity].text("kind")
        return self._policy_kinds.get(chunk.url, "") if chunk.page_type == PageType.POLICY else ""

    @cached_property
    def _policy_kinds(self) -> dict[str, str]:
        policies = self.knowledge.of_type(EntityType.POLICY)
        return {policy.url: policy.text("kind") for policy in policies}
