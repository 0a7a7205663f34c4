"""All that one revision of a site offers to search and answer from."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...core.claims import EntityType
from ...core.entities import Knowledge
from ...core.page import PageType
from ..index.chunks import Chunk
from ..index.fts import Index

if TYPE_CHECKING:
    from ..index.embeddings import Embeddings


@dataclass(frozen=True)
class Corpus:
    index: Index
    knowledge: Knowledge
    embeddings: "Embeddings | None" = None

    def policy_kind(self, chunk: Chunk) -> str:
        """Of the policy whose page or card this is, if any."""
        if chunk.kind == EntityType.POLICY:
            return self.knowledge.by_key[chunk.entity].text("kind")
        return self._policy_kinds.get(chunk.url, "") if chunk.page_type == PageType.POLICY else ""

    @cached_property
    def _policy_kinds(self) -> dict[str, str]:
        policies = self.knowledge.of_type(EntityType.POLICY)
        return {policy.url: policy.text("kind") for policy in policies}
