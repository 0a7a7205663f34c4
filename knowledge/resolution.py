"""Which mentions across a site are one offer.

Each subject is a node, and evidence that two are the same is an edge, so a component is one offer.
Exact evidence comes first: a code, an address, a name on one page. Then each remaining offer is
compared with those from weightier pages, and joins the one that its name and amount single out.
An offer that may be a repeat, but cannot be joined, is doubted.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import networkx as nx

from ..core.claims import Claim, EntityType, Method, Subject
from ..core.doubts import Doubt
from ..core.values import Money, amount_of
from ..language.lexicon import every_lexicon
from ..language.text import fold
from .identity import OFFERS, exact_matches, lead_order, page_of

_DURATION = re.compile(r"\b\d+ ?(?:mins?|minutes?|minuten|mn|h|hrs?|hours?)(?:\d\d)?\b")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+|\d+(?:[.,]\d+)?|[^\W\d_]+|\+")
_YEAR = re.compile(r"(?<!\d)20[0-3]\d(?![\d/])")
_RECURRING = ("month", "year")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|es|e|s)$")
_MOSTLY = 0.6
_NEARLY = 0.7
_MAX_CANDIDATES = 200

Claims = Mapping[Subject, Sequence[Claim]]


class Weight(IntEnum):
    """How well a page speaks for an offer."""

    TRANSLATION = 0
    UNSEEN = 1
    """Only markup gives it. Search-engine markup often restates a page's offers in other words."""
    TEASER = 2
    MENTION = 3
    PRICE_LIST = 4
    OWN_PAGE = 5


class Resolution(NamedTuple):
    groups: list[list[Subject]]
    """The subjects of each entity, its lead first. Entities come in the order first seen.

    A doubtful or unseen mention that only repeats the amounts of sure offers is in none."""
    doubts: dict[Subject, str]


@dataclass(eq=False)
class _Offer:
    lead: Subject
    price: Money | None
    amounts: set[Decimal]
    is_sure: bool
    sources: set[tuple[str, bool]]
    """The pages that mention it, each with whether that is in markup."""
    weight: Weight
    words: frozenset[str]
    joined: "_Offer | None" = None


def resolve(claims: Claims) -> Resolution:
    graph: nx.Graph[Subject] = nx.Graph()
    graph.add_nodes_from(claims)
    graph.add_edges_from(exact_matches(claims))
    groups = (sorted(group, key=lead_order) for group in nx.connected_components(graph))
    offers = [_offer(group, claims) for group in groups if group[0].type in OFFERS]
    _join_copied_lists(offers)
    doubts = _join_by_likeness(offers)
    graph.add_edges_from((offer.lead, offer.joined.lead) for offer in offers if offer.joined)
    place = {subject: number for number, subject in enumerate(claims)}
    ordered = sorted(nx.connected_components(graph), key=lambda g: min(map(place.__getitem__, g)))
    found = Resolution([], {})
    needless = _needless(offers)
    for group in (group for group in ordered if needless.isdisjoint(group)):
        doubted = {s for s in group if all(claim.doubt for claim in claims[s])}
        found.groups.append(sorted(group, key=lambda s: (s in doubted, lead_order(s))))
        if doubt := doubts.get(found.groups[-1][0]):
            found.doubts.update(dict.fromkeys(group, doubt))
    return found


def _needless(offers: list[_Offer]) -> set[Subject]:
    shown_on: dict[Decimal, set[str]] = defaultdict(set)
    for offer in (o for o in offers if o.is_sure and o.weight is not Weight.UNSEEN):
        for amount in offer.amounts:
            shown_on[amount] |= {page for page, _ in offer.sources}

    def is_needless(offer: _Offer) -> bool:
        own = {page for page, _ in offer.sources}
        if offer.weight is Weight.UNSEEN and not offer.lead.sole:
            return all(shown_on[amount] & own for amount in offer.amounts)
        is_minor = not offer.is_sure and offer.weight < Weight.PRICE_LIST
        return is_minor and all(shown_on[amount] - own for amount in offer.amounts)

    return {o.lead for o in offers if o.price and not o.joined and is_needless(o)}


def _weight(subject: Subject, is_shown: bool) -> Weight:
    if subject.language:
        return Weight.TRANSLATION
    is_landing_page = subject.sole and subject.type is EntityType.SERVICE
    if not is_shown and not subject.sku and (subject.unseen or is_landing_page):
        return Weight.UNSEEN
    if subject.sole or subject.listed:
        return Weight.OWN_PAGE
    if subject.in_price_list:
        return Weight.PRICE_LIST
    return Weight.TEASER if subject.general else Weight.MENTION


def _offer(group: list[Subject], claims: Claims) -> _Offer:
    own = [claim for subject in group for claim in claims[subject]]
    prices = [(c, c.value) for c in own if c.field == "price" and isinstance(c.value, Money)]
    sure = [price for claim, price in prices if not claim.doubt]
    lead = next((c.subject for c in own if not c.doubt), group[0])
    is_shown = not prices or any(claim.method is not Method.MARKUP for claim, _ in prices)
    return _Offer(
        lead=lead,
        weight=_weight(lead, is_shown),
        words=_name_words(lead.name),
        price=next(iter(sure or [price for _, price in prices]), None),
        amounts={amount for c in own if (amount := amount_of(c.value)) is not None},
        is_sure=bool(sure) or not any(claim.doubt for claim in own),
        sources={(page_of(c.url), c.method is Method.MARKUP) for c, _ in prices},
    )


@lru_cache(maxsize=4096)
def _name_words(name: str) -> frozenset[str]:
    """What a name is made of, less durations and endings. Unspaced scripts give pairs of signs."""
    fillers = (every_lexicon().pattern(f"offer.{topic}") for topic in ("plan", "link", "article"))
    text = _DURATION.sub(" ", fold(name))
    for filler in fillers:
        text = filler.sub(" ", text) if " " in text.strip() else text
    found: set[str] = set()
    for word in _WORD.findall(text) or _WORD.findall(fold(name)):
        is_unspaced = word[0] >= "\u3040" and word[0] <= "\u9fff" and len(word) > 1
        found |= {a + b for a, b in pairwise(word)} if is_unspaced else {_ENDING.sub("", word)}
    return frozenset(found)


def _likeness(one: _Offer, other: _Offer) -> tuple[float, float]:
    """The share of the shorter name that the other holds, then of both that they share."""
    numbers = [{word for word in offer.words if word[:1].isdecimal()} for offer in (one, other)]
    shared = len(one.words & other.words)
    if not shared or (all(numbers) and numbers[0].isdisjoint(numbers[1])):
        return 0, 0
    return shared / min(len(one.words), len(other.words)), shared / len(one.words | other.words)


def _rank(offer: _Offer) -> tuple[object, ...]:
    return not offer.is_sure, -offer.weight, lead_order(offer.lead)


def _amount(offer: _Offer) -> Decimal:
    return offer.price.amount if offer.price else Decimal(0)


def _join_copied_lists(offers: list[_Offer]) -> None:
    """Two pages with all the same amounts list the same offers, in whatever words."""
    by_page: dict[str, list[_Offer]] = defaultdict(list)
    for offer in offers:
        if offer.price and offer.is_sure and not offer.lead.sole:
            by_page[min(offer.sources)[0]].append(offer)
    by_amounts: dict[tuple[Decimal, ...], list[list[_Offer]]] = defaultdict(list)
    for listed in by_page.values():
        listed.sort(key=_amount)  # equal amounts keep the page's order
        by_amounts[tuple(map(_amount, listed))].append(listed)
    for amounts, lists in by_amounts.items():
        original, *copies = sorted(lists, key=lambda listed: _rank(listed[0]))
        for copy in copies:
            is_translated = copy[0].lead.language != original[0].lead.language
            if is_translated or (len(set(amounts) - {0}) > 3 and not copy[0].lead.listed):
                for offer, same in zip(copy, original, strict=True):
                    offer.joined = same


class _Known:
    """The offers that stand so far, by their amounts and their words."""

    def __init__(self, offers: list[_Offer]) -> None:
        self.on_page = Counter(offer.lead.url for offer in offers if offer.price)
        self.originals = 0
        self.by_amount: dict[Decimal, list[_Offer]] = defaultdict(list)
        self.by_word: dict[str, list[_Offer]] = defaultdict(list)
        self.currencies: set[str] = set()
        self.listed: list[Money] = []

    def add(self, offer: _Offer) -> None:
        for amount in offer.amounts:
            self.by_amount[amount].append(offer)
        if offer.price and offer.is_sure and not offer.lead.language:
            self.originals += 1
            self.currencies.add(offer.price.denomination)
            if offer.weight is Weight.PRICE_LIST:
                self.listed.append(offer.price)
        for word in offer.words:
            self.by_word[word].append(offer)

    def named_like(self, offer: _Offer) -> list[_Offer]:
        """Those that share a word with it, and that no list shows beside it."""
        lists = (self.by_word.get(word, []) for word in sorted(offer.words))
        found = dict.fromkeys(o for each in lists if len(each) <= _MAX_CANDIDATES for o in each)
        return [other for other in found if _may_be_one(offer, other)]

    def is_translated(self, offer: _Offer) -> bool:
        """Whether a translated page lists it, or gives it in another currency than the site's."""
        if not (offer.lead.language and offer.price and self.currencies):
            return False
        has_page = offer.lead.sole or offer.lead.listed
        is_covered = self.originals >= self.on_page[offer.lead.url]
        return (is_covered and not has_page) or offer.price.denomination not in self.currencies

    def is_outside_list(self, offer: _Offer) -> bool:
        """Beside a price list, an amount in passing may be anyone's. So may any beside plans."""
        if len(self.listed) < 2 or not offer.price or offer.weight >= Weight.PRICE_LIST:
            return False
        paid = [price for price in self.listed[:_MAX_CANDIDATES] if price.amount]
        sells_plans = all(price.per in _RECURRING for price in paid)
        return offer.lead.in_passing or (sells_plans and offer.price.per not in _RECURRING)

    def weightier_at(self, offer: _Offer) -> list[_Offer]:
        """The sure offers of the same amount on weightier pages."""
        same = self.by_amount.get(_amount(offer), [])[:_MAX_CANDIDATES] if _amount(offer) else []
        weightier = (o for o in same if o.weight > offer.weight or not offer.is_sure)
        return [other for other in weightier if other.is_sure and _may_be_one(offer, other)]


def _may_be_one(offer: _Offer, other: _Offer) -> bool:
    is_twin = offer.words == other.words and offer.lead.url != other.lead.url
    if offer.is_sure and not is_twin and not offer.sources.isdisjoint(other.sources):
        return False
    wholes = (offer.lead.part_of, other.lead.part_of)
    if all(whole and whole.sole for whole in wholes) and not offer.lead.language:
        return wholes[0] == wholes[1]  # each product has its own "Pro"
    return not (offer.is_sure and offer.weight is other.weight is Weight.OWN_PAGE)


def _join_by_likeness(offers: list[_Offer]) -> dict[Subject, str]:
    known, doubts = _Known(offers), dict[Subject, str]()
    repeats: list[_Offer] = []
    for offer in sorted((offer for offer in offers if not offer.joined), key=_rank):
        alike = known.named_like(offer) if not (offer.lead.sole and offer.lead.sku) else []
        offer.joined = _same_offer(offer, alike) or _only_original(offer, known)
        if offer.joined:
            offer.joined.sources |= offer.sources
            continue
        at_its_price = known.weightier_at(offer)
        if at_its_price or known.is_translated(offer):
            repeats.append(offer)
        if any(other in alike for other in at_its_price) and offer.weight < Weight.PRICE_LIST:
            doubts[offer.lead] = Doubt.REPEAT
        elif any(_is_priced_twice(offer, other) for other in alike):
            doubts[offer.lead] = Doubt.OTHER_PRICE
        elif known.is_outside_list(offer):
            doubts[offer.lead] = Doubt.OUTSIDE_LIST
        known.add(offer)
    doubts |= dict.fromkeys(_on_earlier_lists(offers), Doubt.OLD_LIST)
    doubts |= dict.fromkeys(_landing_pages(offers), Doubt.REPEAT)
    return doubts | dict(_repeat_doubts(offers, repeats, known.on_page))


def _on_earlier_lists(offers: list[_Offer]) -> Iterator[Subject]:
    """The offers of /prices-2023, if a list with a later year, or none, names some of them."""
    listed = [offer for offer in offers if offer.weight is Weight.PRICE_LIST]
    year_of = {o: max(_YEAR.findall(page_of(o.lead.url)), default="9999") for o in listed}
    latest: dict[frozenset[str], str] = {}
    for offer in listed:
        latest[offer.words] = max(latest.get(offer.words, ""), year_of[offer])
    earlier = {offer.lead.url for offer in listed if year_of[offer] < latest[offer.words]}
    yield from (offer.lead for offer in listed if offer.lead.url in earlier)


def _landing_pages(offers: list[_Offer]) -> Iterator[Subject]:
    """Services that are on no price list, and only start "from" an amount that is."""
    listed = [offer for offer in offers if offer.weight is Weight.PRICE_LIST and offer.is_sure]
    amounts = {amount for offer in listed for amount in offer.amounts}
    joined = {offer.joined for offer in listed}
    for offer in offers:
        is_service = offer.lead.sole and offer.lead.type is EntityType.SERVICE
        is_teaser = offer.price and offer.price.is_from and offer.amounts <= amounts
        if is_service and is_teaser and offer not in joined and len(offer.sources) < 3:
            yield offer.lead


def _same_offer(offer: _Offer, alike: list[_Offer]) -> _Offer | None:
    """The one offer that has this amount, and all or most of the shorter name."""
    scored = []
    for other in alike:
        within, overall = _likeness(offer, other)
        is_weaker = offer.weight < other.weight or not offer.is_sure
        has_amount = bool(offer.amounts & {_amount(other)} or other.amounts & {_amount(offer)})
        has_amount = has_amount and bool(offer.price and other.price)
        is_slight = not offer.is_sure or offer.weight is Weight.UNSEEN
        is_close = within == 1 or (is_weaker and within >= (0.5 if is_slight else _MOSTLY))
        is_named = overall == 1 and _is_same_by_name(offer, other)
        if (has_amount and is_close) or is_named:
            scored.append(((has_amount, within, overall), other))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    is_tied = len(scored) > 1 and scored[0][0] == scored[1][0] < (True, 1, 1) and offer.is_sure
    return scored[0][1] if scored and not is_tied else None


def _is_same_by_name(offer: _Offer, other: _Offer) -> bool:
    """A branch's list may have its own price. A teaser's, or a mention of a page's offer, not."""
    is_mention = offer.weight < other.weight is Weight.OWN_PAGE and not offer.lead.part_of
    return is_mention or (offer.weight <= Weight.TEASER and offer.weight < other.weight)


def _only_original(offer: _Offer, known: _Known) -> _Offer | None:
    """Amounts alone single out a translation's original, or the rates that a "from" stands for."""
    same = known.by_amount.get(_amount(offer), [])[:_MAX_CANDIDATES] if _amount(offer) else []
    same = [o for o in same if o.is_sure and offer.amounts <= o.amounts and _may_be_one(offer, o)]
    if offer.weight is not Weight.TRANSLATION:
        same = [other for other in same if _is_teaser_of(offer, other)]
    return same[0] if len(same) == 1 else None


def _is_teaser_of(offer: _Offer, other: _Offer) -> bool:
    if not (offer.price and other.price and offer.price.per) or len(other.amounts) < 2:
        return False
    if offer.weight >= Weight.PRICE_LIST:
        return False
    is_lowest = offer.price.is_from and offer.price.amount == min(other.amounts)
    return offer.price.per == other.price.per and (is_lowest or offer.amounts == other.amounts)


def _is_priced_twice(offer: _Offer, other: _Offer) -> bool:
    """Whether a lesser page has what may be this offer at another, perhaps older, price."""
    within, overall = _likeness(offer, other)
    is_passing = offer.lead.in_passing and offer.lead.url != other.lead.url
    is_lesser = (offer.weight < other.weight or is_passing) and other.is_sure
    is_near = overall >= (0.5 if offer.weight is Weight.TEASER else _NEARLY)
    return bool(offer.price and other.price) and is_lesser and within == 1 and is_near


def _repeat_doubts(
    offers: list[_Offer], repeats: list[_Offer], on_page: Counter[str]
) -> Iterator[tuple[Subject, str]]:
    """An amount that a weightier page has too is a repeat, if most of its own page's are."""
    joined = Counter(offer.lead.url for offer in offers if offer.price and offer.joined)
    repeated = Counter(offer.lead.url for offer in repeats)
    for offer in repeats:
        url = offer.lead.url
        is_mostly = joined[url] + repeated[url] >= _MOSTLY * on_page[url]
        is_teasing = offer.weight is Weight.TEASER or 3 * joined[url] >= on_page[url]
        if offer.weight is Weight.TRANSLATION:
            yield offer.lead, Doubt.TRANSLATION
        elif offer.weight is Weight.UNSEEN or (is_mostly and is_teasing):
            yield offer.lead, Doubt.REPEAT
