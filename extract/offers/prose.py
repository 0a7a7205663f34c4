"""A price that a sentence gives for an offer that it names."""

from collections.abc import Iterator

from ...language.text import match_key, sentences
from . import words
from .mentions import PriceMention, Role
from .offer import OfferField
from .product_page import ProductView


def price_in_prose(view: ProductView, name: str) -> Iterator[OfferField]:
    own = (tag for tags in view.tags.values() for tag in tags if view.is_own(tag.line))
    stated = [tag for tag in own if gives_price_of(tag, name)]
    if len({tag.money.amount for tag in stated}) == 1:
        yield OfferField("price", stated[0].money, stated[0].line.text)


def gives_price_of(tag: PriceMention, name: str) -> bool:
    """True for "Our Pro plan costs $12", but not for a guess at what such things cost."""
    lead = "".join(sentences(tag.before)[-1:])
    if tag.role is not Role.PRICE or words.mentions(lead, "estimate"):
        return False
    rest = " ".join(words.other_words(lead, "costs", "plan", "from", "price"))
    own = " ".join(words.other_words(name, "costs", "plan", "from", "price"))
    is_subject = own and rest.endswith(own) and len(rest.split()) <= len(own.split()) + 1
    has_verb = words.mentions(lead, "costs") and words.ends_with(lead, "costs", "from", "price")
    return bool(is_subject) and has_verb and match_key(name) in match_key(lead)
