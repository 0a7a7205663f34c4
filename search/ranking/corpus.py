"""All that one revision of a site offers to search and answer from."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...core.claims import EntityType
from ...core.entities import Entity, Knowledge
from ...core.page import PageType
from ..index.chunks import Chunk, full_name
from ..index.fts import Index
from ..index.terms import padded
from ..query.question import Question
from ..query.vocabulary import wording_of
from ..query.words import Word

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

    def distinct_name(self, offer: Entity) -> str:
        """The offer's full name, after its category if another offer has the same name."""
        name, category = full_name(offer, self.knowledge), offer.text("category")
        is_shared = self._name_counts[offer.name.casefold()] > 1
        is_needed = is_shared and category.casefold() not in name.casefold()
        return f"{category}, {name}" if is_needed else name

    @cached_property
    def _name_counts(self) -> Counter[str]:
        return Counter(offer.name.casefold() for offer in self.knowledge.of_type(*OFFERS))

    def names_other_offers(self, terms: str, unmet: list[Word]) -> bool:
        """Whether a text is about jackets, say, and "flask" is among the keywords that it lacks."""
        is_asked = any(word.term in self._offer_nouns for word in unmet)
        return is_asked and not self._offer_nouns.isdisjoint(terms.split())

    @cached_property
    def _offer_nouns(self) -> frozenset[str]:
        """The terms that say what the site's offers are, such as "jacket" and "flask"."""
        language = self.index.language
        nouns = map(wording_of(language or "en").head_nouns, self._name_counts)
        return frozenset(
            term for each in nouns for term in padded(" ".join(each), language).split()
        )

    def policy_kind(self, chunk: Chunk) -> str:
        """Of the policy whose page or card this is, if any."""
        if chunk.kind == EntityType.POLICY:
            return self.knowledge.by_key[chunk.entity].text("kind")
        return self._policy_kinds.get(chunk.url, "") if chunk.page_type == PageType.POLICY else ""

    @cached_property
    def _policy_kinds(self) -> dict[str, str]:
        policies = self.knowledge.of_type(EntityType.POLICY)
        return {policy.url: policy.text("kind") for policy in policies}
