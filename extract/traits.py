"""Noting how a page is made, for the readiness score."""

from ..core.document import Document
from ..core.traits import PageTraits
from .schema_org import top_items


def traits_of(document: Document) -> PageTraits:
    types = {name for item in top_items(document) for name in item.types}
    return PageTraits(markup_types=tuple(sorted(types)))
