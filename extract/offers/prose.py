"""A price that a sentence gives for an offer that it names."""

from collections.abc import Iterator

from ...language.text import match_key, sentences
from . import words
from .mentions import PriceMention, Role
from .offer import OfferField
from .product_page import ProductView


def price_in_prose(view: ProductView, name: str) -> Iterator[OfferField]:
    own = (
        mention
        for mentions in view.mentions.values()
        for mention in mentions
        if view.is_own(mention.line)
    )
    stated = [mention for mention in own if gives_price_of(mention, name)]
    if len({mention.money.amount for mention in stated}) == 1:
        yield OfferField("price", stated[0].money, stated[0].line.text)


def gives_price_of(mention: PriceMention, name: str) -> bool:
    """True for "Our Pro plan costs $12", but not for a guess at what such things cost."""
    lead = "".join(sentences(mention.before)[-1:])
    if mention.role is not Role.PRICE or words.mentions(lead, "estimate"):
        return False
    rest = " ".join(words.other_words(lead, "costs", "plan", "from", "price"))
    own = " ".join(words.other_words(name, "costs", "plan", "from", "price"))
    is_subject = own and rest.endswith(own) and len(rest.split()) <= len(own.split()) + 1
    has_verb = words.mentions(lead, "costs") and words.ends_with(lead, "costs", "from", "price")
    return bool(is_subject) and has_verb and match_key(name) in match_key(lead)
