"""The claims about offers that share a page: tiles, plans and the lines of price lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.doubts import Doubt
from ...core.page import PageType
from ...core.urls import host_of, path_segments
from ...core.values import Money
from ...language.text import fold, match_key, name_key
from . import words
from .card import Card
from .names import is_no_name, reads_as_prose
from .offer import Offer, OfferField
from .own_offer import claims_from, own_url
from .page import OfferPage
from .prices import billing_of, price_statements, stated
from .prose import gives_price_of
from .terms import with_condition
from .variants import qualified, split_season

_IS_NOTE = re.compile(r": |\d{4}|.{50}")


def card_claims(page: OfferPage, cards: list[Card], whole: Subject | None) -> Iterator[Claim]:
    """`whole` is what the page's plans are plans of."""
    tax, url = _page_tax(page) if cards else "", page.document.url
    has_sections = len({card.section for card in cards if not card.doubt and not card.link}) > 1
    for subject, same in _by_subject(page, cards, whole).items():
        same = [card for card in same if not card.doubt] or same
        first = same[0]
        restated = [card for card in same[1:] if _restates(card, first)]
        mentions = [mention for card in same if card not in restated for mention in card.mentions]
        said = [OfferField("name", subject.name)]
        said += price_statements(page.layout, mentions, first.title)
        known = {statement.field for statement in said}
        details = {(s.field, s.part): s for card in reversed(same) for s in card.details}
        said += [statement for statement in details.values() if statement.field not in known]
        said += [stated("price", card.mentions[0], page.layout, card.title) for card in restated]
        if has_sections and not first.link and _is_category(first):
            said.append(OfferField("category", first.section))
        elif not first.link and _is_kind_of_offer(page, first):
            said.append(OfferField("category", page.names[0]))
        said = [_settled(statement, subject.name, tax) for statement in said]
        yield from claims_from(url, subject, Method.LABELLED, said, first.doubt)
        if mentions and not subject.listed and not first.is_row and not first.doubt:
            yield from claims_from(url, subject, Method.PROSE, _retold(page, subject))


def _is_category(card: Card) -> bool:
    """Whether the card's section names a kind of offer, such as "Starters"."""
    section = card.section
    if (
        not section
        or section in (card.name, *card.title.block.trail[:1])
        or _IS_NOTE.search(section)
    ):
        return False
    return not (
        is_no_name(section) or reads_as_prose(section) or words.mentions(section, "pricing")
    )


def _is_kind_of_offer(page: OfferPage, card: Card) -> bool:
    """Whether the page's own heading is the category, as "Lunch" or "Wedding photography" is."""
    heading = page.names[0]
    is_list = page.is_menu or (card.has_siblings and page.document.type is PageType.OTHER)
    is_fit = not (is_no_name(heading) or reads_as_prose(heading))
    return is_list and is_fit and not card.recurs and heading != card.name


def _restates(card: Card, first: Card) -> bool:
    """A table that compares the plans gives their one price again, and should give the same."""
    if (
        len(card.mentions) != 1
        or len(first.mentions) != 1
        or bool(card.title.cell) == bool(first.title.cell)
    ):
        return False
    return card.mentions[0].money.basis == first.mentions[0].money.basis


def _retold(page: OfferPage, subject: Subject) -> Iterator[OfferField]:
    """A plan's price as the page's questions and answers repeat it, perhaps differently."""
    for mention, *_ in page.mentions.values():
        if subject.name in mention.before and gives_price_of(mention, subject.name):
            yield OfferField("price", mention.money, mention.line.text)


def _page_tax(page: OfferPage) -> str:
    """As in "All prices include VAT"."""
    notes = (
        x.text for x in page.layout.lines if len(x.text) < 120 and x.number not in page.mentions
    )
    stated = {
        words.label("tax", note)
        for note in notes
        if words.mentions(note, "tax") and words.mentions(note, "price")
    }
    return stated.pop() if len(stated) == 1 else ""


def _settled(said: OfferField, name: str, tax: str) -> OfferField:
    """The page's word on tax holds for each price, and an offer's name is no condition."""
    money = said.value
    if not isinstance(money, Money) or not money.amount:
        return said
    condition = "" if money.condition == name else money.condition
    return said._replace(value=money.replace(tax=money.tax or tax or None, condition=condition))


def _by_subject(
    page: OfferPage, cards: list[Card], whole: Subject | None
) -> dict[Subject, list[Card]]:
    by_name: dict[str, list[Card]] = defaultdict(list)
    for card in cards:
        by_name[card.link or _plain(card.name)].append(card)
    found: dict[Subject, list[Card]] = defaultdict(list)
    for same in by_name.values():
        is_split = not same[0].link and _are_different_offers(page, same)
        if is_split and any(words.mentions(card.section, "season", "condition") for card in same):
            same, is_split = [qualified(card, card.name, card.section) for card in same], False
        for card in same:
            subject = _subject(page, same[0], whole)
            if is_split and (section := card.section):
                parent = Subject(type=subject.type, name=section, url=subject.url)
                subject = subject.replace(part_of=parent)
            found[subject].append(card)
    return found


def _plain(name: str) -> str:
    """Equal for "Pro" and "Pro plan"."""
    return name_key(words.pattern("plan").sub("", fold(name))) or name


def _are_different_offers(page: OfferPage, same: list[Card]) -> bool:
    """One name under two headings is two offers, unless they are a monthly/annual switch."""
    priced = [card for card in same if card.mentions]
    if len({card.mentions[0].money.amount for card in priced}) < 2:
        return False
    sections = {card.section for card in priced}
    sides = {billing_of(page.layout, card.title.node) for card in priced}
    is_comparison = len({bool(card.title.cell) for card in priced}) > 1
    are_terms = all(map(words.is_terms, sections))
    return len(sections) > 1 and len(sides) == 1 and not is_comparison and not are_terms


def _subject(page: OfferPage, card: Card, whole: Subject | None) -> Subject:
    entity_type = _type_of(page, card)
    if card.link:
        return Subject(
            type=entity_type, name=card.name, url=card.link, listed=True, language=page.translation
        )
    is_titled_row = card.is_row and card.title.is_heading
    return Subject(
        type=entity_type,
        name=card.name,
        url=own_url(page.document),
        general=_speaks_for_site(page),
        in_price_list=page.is_price_list,
        in_passing=not (card.is_announced or card.has_siblings or is_titled_row),
        language=page.translation,
        part_of=whole if card.is_plan else None,
    )


def _type_of(page: OfferPage, card: Card) -> EntityType:
    is_goods = page.is_menu or page.document.type in (PageType.LISTING, PageType.PRODUCT)
    is_fee = card.is_row and not is_goods and not any(t.money.per == "month" for t in card.mentions)
    is_open_ended = any(mention.money.is_from for mention in card.mentions)
    is_work = not (is_goods or card.link or card.recurs) and (is_open_ended or page.sells_time)
    is_service = card.is_timed or is_fee or is_work or page.document.type is PageType.SERVICE
    return EntityType.SERVICE if is_service else EntityType.PRODUCT


def _speaks_for_site(page: OfferPage) -> bool:
    """The home page and the one pricing page do; a branch's or a product's price list does not."""
    segments = [
        s for s in path_segments(page.document.url) if not re.fullmatch(r"\w\w(-\w\w)?|pages", s)
    ]
    is_top = len(segments) == 1 and len(re.findall(r"[^\W_]+", page.names[1])) == 1
    return page.document.type is PageType.HOME or (
        page.document.type is PageType.PRICING and is_top
    )


def marked_claims(page: OfferPage, offers: list[Offer], shown: list[Claim]) -> Iterator[Claim]:
    """Markup on a page that is not about one offer. It joins the card of the same name."""
    subjects = {_plain(claim.subject.name): claim.subject for claim in shown}
    on_show = {m.money.amount for own in page.mentions.values() for m in own} if shown else set()
    text = match_key(" ".join(block.text for block in page.document.blocks)) if offers else ""
    targets = Counter(offer.url for offer in offers)
    for offer in _by_season(offers):
        plans = [Offer(o.name, options=[o]) for o in offer.options if _plain(o.name) in subjects]
        for each in plans or [offer]:
            is_listed = targets[each.url] == 1 and _is_other_page(page, each.url)
            subject = subjects.get(_plain(each.name)) or Subject(
                type=each.type,
                name=each.name,
                url=each.url if is_listed else own_url(page.document),
                listed=is_listed,
                general=not is_listed,
                unseen=match_key(each.name) not in text,
                in_price_list=page.is_price_list and not is_listed,
                language=page.translation,
                sku=each.detail("sku"),
            )
            said = [
                OfferField("name", subject.name),
                *each.statements(_amount_shown(subject, shown)),
            ]
            is_unshown = on_show and each.amounts and on_show.isdisjoint(each.amounts)
            doubt = Doubt.UNSHOWN if is_unshown and subject not in subjects.values() else ""
            yield from claims_from(page.document.url, subject, Method.MARKUP, said, doubt)


def _by_season(offers: list[Offer]) -> list[Offer]:
    """Offers whose names differ only in a season are one offer with several prices."""
    joined: dict[str, Offer] = {}
    for offer in offers:
        name, season = split_season(offer.name)
        options = [
            replace(o, price=o.price and with_condition(o.price, season)) for o in offer.options
        ]
        first = joined.get(name, replace(offer, name=name, options=[]))
        joined[name] = replace(first, options=first.options + options)
    return list(joined.values())


def _is_other_page(page: OfferPage, url: str) -> bool:
    here = page.document.url
    return host_of(url) == host_of(here) and path_segments(url) not in ([], path_segments(here))


def _amount_shown(subject: Subject, shown: list[Claim]) -> Decimal | None:
    prices = (c.value for c in shown if c.field == "price" and c.subject.name == subject.name)
    return next((price.amount for price in prices if isinstance(price, Money)), None)
