"""Rows that name only a length, a size, a party or a season are the prices of one offer."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ...core.doubts import Doubt
from ...language.text import fold, match_key
from . import words
from .card import Card
from .layout import Layout
from .names import Strength, is_measure, is_no_name, names_more, reads_as_prose, strength_of
from .owners import Owners
from .terms import with_condition

_NAME_AND_SEASON = re.compile(r"(.+?)(?: [-–—] |, | \()([^()]+)\)?")
_COUNTED = re.compile(
    r"(?:[^\W\d_]{1,4} ){0,2}\d[\d\W]*(?: \w{1,3} [\d\W]+)? ([^\W\d_]{1,9})\.?(?: \S{1,4})?"
)
_LENGTH = r"\d+(?:[.,]\d+)?[ -]?[^\W\d_]+\.?"
_NAME_AND_LENGTH = (
    re.compile(rf"(?P<name>.*?[^\W\d_]{{3}}.*?)[ ,(–-]+(?P<length>{_LENGTH})\)?"),
    re.compile(r"(?P<length>\d+[ -]?(?i:min)\w*\.?)[ ,:–-]+(?P<name>.*[^\W\d_]{3}.*)"),
)
_NAME_AND_MEASURE = re.compile(r"(?P<name>.+?)(?:, | [-–—] | \()(?P<length>\d[^()]*)\)?")
_MIN_LISTS = 3
_MAX_LABELS = 2
_STEM_LENGTH = 3


def with_variants_joined(
    layout: Layout, cards: list[Card], site: str, *, is_home: bool
) -> list[Card]:
    """`site` is the site's name. `cards` are in the order of the page."""
    cards = _with_lengths_split([_with_season_split(card) for card in cards])
    runs = list(_runs(cards))
    nouns = Counter(_counted_noun(card.name) for card in cards)
    counted = {noun for noun, count in nouns.items() if noun and count > 1}
    recurring = _recurring(layout, runs)
    lists = [(run, _variants_in(run, counted, recurring)) for run in runs]
    # With one list of seasons and no other name, the business itself is what is let.
    site = site if sum(bool(variants) for _, variants in lists) == 1 else ""
    owners = Owners(layout, cards, is_home=is_home)
    joined = [card for run, own in lists for card in _joined(run, own, owners, site)]
    return _with_stray_rows_joined(joined)


def _runs(cards: list[Card]) -> Iterator[list[Card]]:
    """The cards of each list. A new one starts under a new heading, or with the same first name."""
    for _, section in groupby(cards, lambda card: (card.section, card.title.block.trail)):
        run: list[Card] = []
        for card in section:
            if len(run) > 1 and card.name == run[0].name:
                yield run
                run = []
            run.append(card)
        yield run


def _recurring(layout: Layout, runs: list[list[Card]]) -> set[str]:
    """The names that many lists share, such as "Saloon" and "Van" under each kind of wash."""
    plain = ([card for card in run if not card.link and not card.details] for run in runs)
    counts, described = Counter[str](), Counter[str]()
    for run in (run for run in plain if len(run) > 1):
        counts.update({card.name for card in run})
        described.update(
            {card.name for card in run} if _follows_description(layout, run[0]) else ()
        )
    return {name for name, count in counts.items() if count >= _MIN_LISTS or described[name] > 1}


def _follows_description(layout: Layout, row: Card) -> bool:
    """A heading with a description is about one thing, and not a kind of things."""
    above = layout.lines[row.title.number - 1]
    is_plain = row.is_row and not (row.title.is_heading or row.title.cell or above.is_heading)
    return is_plain and strength_of(layout, above) < Strength.BOLD and not row.subsection


def split_season(name: str) -> tuple[str, str]:
    """The name and the season of "Loft – high season". Any other name has no season."""
    parts = _NAME_AND_SEASON.fullmatch(name)
    if parts and words.is_season(parts[2]) and not any(map(words.is_season, (name, parts[1]))):
        return parts[1], parts[2]
    return name, ""


def qualified(card: Card, name: str, condition: str) -> Card:
    priced = [replace(m, money=with_condition(m.money, condition)) for m in card.mentions]
    return replace(card, name=name, mentions=priced)


def _with_season_split(card: Card) -> Card:
    return qualified(card, *split_season(card.name))


def _with_lengths_split(cards: list[Card]) -> list[Card]:
    """In one list, "Massage 30 min" and "Massage 60 min" are two prices of a massage."""
    parts = {card: split for card in cards if not card.link and (split := _split_length(card.name))}
    lengths = {(card.section, match_key(name), length) for card, (name, length) in parts.items()}
    counts = Counter((section, name) for section, name, _ in lengths)
    return [
        qualified(card, *parts[card])
        if card in parts and counts[card.section, match_key(parts[card][0])] > 1
        else card
        for card in cards
    ]


def _split_length(name: str) -> tuple[str, str] | None:
    if (found := _NAME_AND_MEASURE.fullmatch(name)) and is_measure(found["length"]):
        return None if is_measure(found["name"]) else (found["name"], found["length"])
    for found in filter(None, (form.fullmatch(name) for form in _NAME_AND_LENGTH)):
        if words.mentions(found["length"], "minutes") and not words.is_terms(found["name"]):
            return found["name"][0].upper() + found["name"][1:], found["length"]
    return None


def _is_price_label(name: str) -> bool:
    """True for "Flat fee" and "Price per m²", which say how an offer is charged."""
    is_basis = words.starts_with(name, "price") and words.mentions(name, "per_unit")
    others = words.other_words(name, "pricing", *words.TERMS)
    is_called = words.ends_with(name, "price", "pricing") and len(others) < min(
        2, len(name.split())
    )
    return is_basis or (is_called and not words.mentions(name, "charge"))


def _counted_noun(name: str) -> str:
    """The stem of what "2 joueurs" or "up to 60 inches" counts, in any language."""
    found = _COUNTED.fullmatch(fold(name))
    return found[1][:_STEM_LENGTH] if found else ""


def _variants_in(run: list[Card], counted: set[str], recurring: set[str]) -> list[Card]:
    """`counted` has the nouns that several of the page's names count."""
    priced = [card for card in run if card.mentions and not card.link]
    are_tiles = all(card.has_siblings for card in priced)  # one odd tile is a plan's name
    seasons = [card for card in priced if words.is_season(card.name)]
    if seasons and not (are_tiles and len(seasons) == 1):
        is_table = all(card.title.cell for card in priced)
        return priced if is_table and 2 * len(seasons) >= len(priced) > 2 else seasons
    main = [card for card in priced if not words.mentions(card.name, "extra")]
    if 0 < len(main) <= _MAX_LABELS and all(_is_price_label(card.name) for card in main):
        return main
    if len(priced) > 1 and all(card.name in recurring for card in priced):
        return priced
    found = [
        card
        for card in priced
        if (is_measure(card.name) or _counted_noun(card.name) in counted)
        and not (card.recurs and card.has_siblings)  # a plan may be called "Small" or "5 users"
    ]
    others = list(set(priced).difference(found))
    if len(others) == 1 < len(found) and " " not in others[0].name.strip():
        return priced  # "Family", after "Adults" and "Children"
    return found if 2 * len(found) >= len(priced) + are_tiles else []


def _joined(run: list[Card], variants: list[Card], owners: Owners, site: str) -> list[Card]:
    if not variants:
        return run
    first, joining = variants[0], set(variants)
    name = owners.name_of(variants)
    if not name and any(words.mentions(card.name, "season") for card in variants):
        name = site or first.section
    if not name and _may_name(first.section, variants):
        name = first.section
    if not name:
        return [_unowned(card) if card in joining else card for card in run]
    labelled = (c if _is_bare_title(c.name) else qualified(c, "", c.name) for c in variants)
    prices = [mention for card in labelled for mention in card.mentions]
    whole = replace(first, name=name, mentions=prices, has_siblings=len(variants) > 1)
    whole.has_variants, whole.is_row = True, False
    whole.strength = max(first.strength, Strength.BOLD)
    return [whole if c is first else c for c in run if c is first or c not in joining]


def _is_bare_title(name: str) -> bool:
    """True for "Our rates", which is no condition of a price."""
    return words.mentions(name, "pricing") and not words.other_words(name, "pricing", "article")


def _may_name(heading: str, rows: list[Card]) -> bool:
    """A heading about prices is a poor name, but better than a season or a length of time."""
    if words.is_season(rows[0].name):
        return names_more(heading)
    are_lengths = len(rows) > _MAX_LABELS and all(words.mentions(r.name, "minutes") for r in rows)
    is_fit = not (is_no_name(heading) or reads_as_prose(heading))
    return is_fit and (are_lengths or bool(rows[0].subsection and names_more(heading)))


def _with_stray_rows_joined(cards: list[Card]) -> list[Card]:
    """Under a heading that has a price of its own, its variants and recurring rows add theirs."""
    recurring = Counter(name for name, _ in {(card.name, card.section) for card in cards})
    found: list[Card] = []
    for card in cards:
        above = found[-1] if found else None
        is_below = above and above.title.is_heading and above.title.text == card.title.section
        is_stray = card.is_row and recurring[card.name] > 1
        if above and is_below and card.has_variants and card.name == above.name:
            above.mentions = sorted(above.mentions + card.mentions, key=lambda m: m.line.number)
        elif above and is_below and is_stray and not words.mentions(card.name, "charge", "extra"):
            above.mentions += qualified(card, "", card.name).mentions
        else:
            found.append(card)
    return found


def _unowned(card: Card) -> Card:
    """Dates or "10 lessons" are the best name that there is. A time of day names nothing."""
    is_bare = words.is_terms(card.name) and not (card.is_row or card.title.is_heading)
    is_unfit = is_bare or words.is_schedule(card.name)
    return replace(card, doubt=card.doubt or Doubt.NAME) if is_unfit else card
