"""Prices that stand in sentences, and the offers that those name."""

import re
from collections.abc import Iterator

from ...core.document import Region
from ...core.doubts import Doubt
from ...language.text import fold, match_key, sentences
from . import words
from .card import Card
from .layout import Line
from .mentions import Mentions, PriceMention, Role
from .names import is_no_name, reads_as_prose
from .offer import OfferField
from .product_page import ProductView

_MAX_LABEL_WORDS = 3
_MAX_NAME_WORDS = 5
_UNSPACED = "\u3000"
"""From here on, scripts have no spaces by which to find a subject."""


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


def cards_in_prose(mentions: Mentions, taken: set[Line]) -> Iterator[Card]:
    """Doubtful cards for prices that no list holds, but that a sentence or a heading names."""
    for own in mentions.values():
        first, line = own[0], own[0].line
        if (
            line in taken
            or line.block.region is not Region.MAIN
            or line.cell
            or line.block.template
        ):
            continue
        if first.role is Role.PRICE and first.money.amount and (name := _subject_of(first)):
            yield Card(name, line, [first], is_row=True, doubt=Doubt.IN_PROSE)


def _subject_of(mention: PriceMention) -> str:
    """The sentence's subject, or the heading above if that subject is just "the price"."""
    lead = "".join(sentences(mention.before)[-1:])
    if words.mentions(lead, "estimate") or mention.is_bracketed:
        return ""
    verb = words.pattern("costs", "link", "from").search(fold(lead))
    if verb and words.other_words(lead[verb.start() :], "costs", "from", "price", "first"):
        return ""
    if not verb and lead.rstrip()[-1:].isalpha() and not words.mentions(lead, "pricing"):
        return ""  # the words before the amount are no label, and no known verb ends a subject
    name = re.sub(r"^\W+|\W+$", "", lead[: verb.start()] if verb else lead)
    is_price = verb and words.is_one_of(name, "article") and words.is_one_of(verb[0], "pricing")
    if is_price or (words.ends_with(name, "pricing") and len(name.split()) <= _MAX_NAME_WORDS):
        titles = reversed(mention.line.block.trail)
        name = next((title for title in titles if not words.is_one_of(title, "pricing")), "")
    elif words.mentions(name, "pricing") and len(name.split()) <= _MAX_LABEL_WORDS:
        name = mention.line.section
    is_fit = name and not name[0].islower() and not (is_no_name(name) or reads_as_prose(name))
    return name if is_fit and len(name.split()) <= _MAX_NAME_WORDS and name[-1] < _UNSPACED else ""
