"""The claims about offers that share a page: tiles, plans and the lines of price lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.page import PageType
from ...core.urls import host_of, path_segments
from ...core.values import Money
from ...language.text import fold
from . import words
from .cards import Card
from .offer import Offer, OfferField
from .own_offer import claims_from, own_url
from .page import OfferPage
from .prices import billing_of, price_statements
from .prose import gives_price_of


def card_claims(page: OfferPage, cards: list[Card], whole: Subject | None) -> Iterator[Claim]:
    """`whole` is what the page's plans are plans of."""
    tax = _page_tax(page) if cards else ""
    for subject, same in _by_subject(page, cards, whole).items():
        restated = [card for card in same[1:] if _restates(card, same[0])]
        mentions = [mention for card in same if card not in restated for mention in card.mentions]
        said = [OfferField("name", subject.name), *price_statements(page.layout, mentions)]
        known = {statement.field for statement in said}
        details = {(s.field, s.part): s for card in reversed(same) for s in card.details}
        said += [statement for statement in details.values() if statement.field not in known]
        said += [
            OfferField("price", card.mentions[0].money, card.mentions[0].line.text)
            for card in restated
        ]
        said = [_settled(statement, subject.name, tax) for statement in said]
        yield from claims_from(page.document.url, subject, Method.LABELLED, said)
        if mentions and not subject.listed and not same[0].is_row:
            yield from claims_from(page.document.url, subject, Method.PROSE, _retold(page, subject))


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
        for card in same:
            subject = _subject(page, same[0], whole)
            if is_split and (section := card.title.section):
                parent = Subject(type=subject.type, name=section, url=subject.url)
                subject = subject.replace(part_of=parent)
            found[subject].append(card)
    return found


def _plain(name: str) -> str:
    """Equal for "Pro" and "Pro plan"."""
    return words.pattern("plan").sub("", fold(name)).strip() or name


def _are_different_offers(page: OfferPage, same: list[Card]) -> bool:
    """One name under two headings is two offers, unless they are a monthly/annual switch."""
    priced = [card for card in same if card.mentions]
    if len({card.mentions[0].money.amount for card in priced}) < 2:
        return False
    sections = {card.title.section for card in priced}
    sides = {billing_of(page.layout, card.title.node) for card in priced}
    is_comparison = len({bool(card.title.cell) for card in priced}) > 1
    are_terms = all(map(words.is_terms, sections))
    return len(sections) > 1 and len(sides) == 1 and not is_comparison and not are_terms


def _subject(page: OfferPage, card: Card, whole: Subject | None) -> Subject:
    entity_type = _type_of(page, card)
    if card.link:
        return Subject(type=entity_type, name=card.name, url=card.link, listed=True)
    return Subject(
        type=entity_type,
        name=card.name,
        url=own_url(page.document),
        general=_speaks_for_site(page),
        part_of=whole if card.is_plan else None,
    )


def _type_of(page: OfferPage, card: Card) -> EntityType:
    is_timed = any(t.money.per == "hour" or t.money.unit == "session" for t in card.mentions)
    is_goods = page.is_menu or page.document.type in (PageType.LISTING, PageType.PRODUCT)
    is_fee = card.is_row and not is_goods and not any(t.money.per == "month" for t in card.mentions)
    is_service = is_timed or is_fee or page.document.type is PageType.SERVICE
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
    targets = Counter(offer.url for offer in offers)
    for offer in offers:
        plans = [Offer(o.name, options=[o]) for o in offer.options if _plain(o.name) in subjects]
        for each in plans or [offer]:
            is_listed = targets[each.url] == 1 and _is_other_page(page, each.url)
            subject = subjects.get(_plain(each.name)) or Subject(
                type=each.type,
                name=each.name,
                url=each.url if is_listed else own_url(page.document),
                listed=is_listed,
                general=not is_listed,
                sku=each.detail("sku"),
            )
            said = [
                OfferField("name", subject.name),
                *each.statements(_amount_shown(subject, shown)),
            ]
            yield from claims_from(page.document.url, subject, Method.MARKUP, said)


def _is_other_page(page: OfferPage, url: str) -> bool:
    here = page.document.url
    return host_of(url) == host_of(here) and path_segments(url) not in ([], path_segments(here))


def _amount_shown(subject: Subject, shown: list[Claim]) -> Decimal | None:
    prices = (c.value for c in shown if c.field == "price" and c.subject.name == subject.name)
    return next((price.amount for price in prices if isinstance(price, Money)), None)
