"""A product's variants, as things to buy."""

from ..core.entities import Entity
from ..core.values import Variant
from .corrections.facts import variants_of


def complete_variants(product: Entity) -> list[Variant]:
    """The variants, with the product's price or stock where none of them states its own.

    Where only some do, the product's is one of theirs, and says nothing of the rest.
    """
    variants = variants_of(product.facts)
    shared = {
        field: fact.value
        for field in ("price", "availability")
        if (fact := product.fact(field)) and not any(getattr(each, field) for each in variants)
    }
    return [variant.replace(**shared) for variant in variants] if shared else variants
