"""Reading a price list as a whole: what its headings, notes and sizes say of each price."""

import re
from collections import Counter
from dataclasses import replace

from ...core.document import BlockKind
from ..reading import class_names
from . import words
from .card import Card
from .layout import Layout, Line
from .mentions import Mentions, Role
from .names import Strength, strength_of
from .notes import Notes
from .offer import OfferField
from .terms import with_condition

_ORNAMENT = re.compile(r"^[\u2190-\u2bff\U0001f000-\U0001faff\u200d\ufe0f{ ]+|}$")
"""Emoji, arrows and braces around a name."""
_MAX_LABEL_WORDS = 3
_MAX_CONDITION_WORDS = 5
_MAX_FEATURES = 30
_MAX_FEATURE_LENGTH = 160
_TICKS = "✓✔☑✅•·＋ \ufe0f"
_CROSSES = tuple("✗✕✘✖×❌—–-")


def read_as_list(layout: Layout, mentions: Mentions, cards: list[Card]) -> list[Card]:
    """`cards` are in the order of the page."""
    notes = Notes(layout, mentions)
    subsections = _subsections(layout, mentions, cards)
    for card in cards:
        card.subsection = card.subsection or subsections.get(card.title, "")
        card.name = _ORNAMENT.sub("", card.name) or card.name
        _label_alternatives(card)
        _label_lines(card)
        card.mentions = [notes.applied(mention, card) for mention in card.mentions]
        card.details += _features(layout, card)
        gone = (m for m in card.prices[:1] if words.is_one_of(m.after.strip("–-() "), "sold"))
        card.details += (OfferField("availability", "OutOfStock", m.line.text) for m in gone)
    return cards


def _subsections(layout: Layout, mentions: Mentions, cards: list[Card]) -> dict[Line, str]:
    """For each row, the line that opens its part of the list: a bold one, or any above repeats."""
    titles = {card.title for card in cards}
    rows = {card.title for card in cards if card.is_row and not card.title.cell}
    counts = Counter((card.section, card.name) for card in cards if card.title in rows)
    repeated = {card.title.number for card in cards if counts[card.section, card.name] > 1}
    found, current = {}, ""
    for line in layout.lines if rows else ():
        if line in rows:
            found[line] = current
        elif line.is_heading or line in titles:
            current = ""
        elif line.number not in mentions:
            strength = strength_of(layout, line)
            opens_repeats = strength is Strength.PLAIN and line.number + 1 in repeated
            if strength is Strength.BOLD or opens_repeats:
                current = line.text.rstrip(": ")
    return found


def _label_alternatives(card: Card) -> None:
    """In "Nachos half $9 / full $14", each size becomes its price's condition."""
    first, *others = card.mentions or [None]
    for number, mention in enumerate(others, 1):
        if not first or not mention or mention.line is not first.line:
            continue
        label = mention.before.strip(" /|,;:–-(") if mention.before.strip()[:1] in "/|" else ""
        if mention.is_bracketed and not label:
            label = mention.after.partition(")")[0].strip()
        elif label and len(label.split()) <= _MAX_LABEL_WORDS:
            _split_size(card, len(label.split()))
        else:
            continue
        if (
            mention.role is Role.PRICE
            and mention.money.is_plain
            and words.other_words(label, "from")
        ):
            card.mentions[number] = replace(mention, money=with_condition(mention.money, label))


def _label_lines(card: Card) -> None:
    """In lines such as "£5 – mornings" and "£8 – evenings", the rest of each is its condition."""
    labels = [mention.after.strip(" :–—-()") for mention in card.prices]
    is_list = len({mention.line for mention in card.prices}) == len(set(labels)) == len(labels) > 1
    is_list = is_list and not any(words.starts_with(label, "action", "buy") for label in labels)
    if is_list and all(0 < len(label.split()) <= _MAX_CONDITION_WORDS for label in labels):
        named = {m: label for m, label in zip(card.prices, labels, strict=True) if m.money.is_plain}
        card.mentions = [
            replace(m, money=with_condition(m.money, named[m])) if m in named else m
            for m in card.mentions
        ]


def _split_size(card: Card, count: int) -> None:
    """Moves the first price's size, which ends the name, to that price."""
    parts, first = card.name.split(), card.mentions[0]
    size = " ".join(parts[-count:])
    if card.title is first.line and len(parts) > count and words.is_terms(size):
        card.name = " ".join(parts[:-count]).rstrip(" ,:–-")
        card.mentions[0] = replace(first, money=with_condition(first.money, size))


def _features(layout: Layout, card: Card) -> list[OfferField]:
    """What a plan's card lists as included."""
    if card.box < 0 or card.link or not (card.has_siblings or card.recurs):
        return []
    priced = {mention.line for mention in card.mentions}
    items = (x for x in layout.lines_in(card.box) if x.block.kind is BlockKind.ITEM)
    is_in_list = card.title.block.kind is BlockKind.ITEM
    found = [
        OfferField("features", text, line.text, text.casefold())
        for line in items
        if (not is_in_list or line.block.level > card.title.block.level)
        and line is not card.title
        and line not in priced
        and _is_included(layout, line)
        and (text := line.text.strip(_TICKS))
    ]
    return found[:_MAX_FEATURES]


def _is_included(layout: Layout, line: Line) -> bool:
    own = [*layout.around(line.node), *(span.node for span in line.spans)]
    item = layout.within(line.node, "li")
    icons = layout.children.get(item, []) if item is not None else []
    is_crossed = line.text.startswith(_CROSSES) or any(layout.nodes[n].is_struck for n in own)
    is_crossed = is_crossed or bool(class_names.LACKING_FEATURE.search(layout.hints(own + icons)))
    is_button = words.starts_with(line.text, "action") and layout.within(line.node, "a", "button")
    return not (is_crossed or is_button) and len(line.text) <= _MAX_FEATURE_LENGTH
