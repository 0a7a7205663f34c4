"""From the amounts shown for one offer to its price, its list price and its other prices."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal

from ...core.values import Money
from ...language.money import read_bare_amount
from . import words
from .layout import Layout
from .mentions import PriceMention, Role
from .offer import OfferField

_TOGGLE = re.compile(r"(?<![a-z])(?:(month(?:ly)?)|year(?:ly)?|annual(?:ly)?)(?![a-z])")
_BILLED = {"month": "billed monthly", "year": "billed annually"}
_DEEPEST_CUT = Decimal("0.25")
_MAX_SALE_GAP = 3
_MAX_OTHER_PRICES = 12


def billing_of(layout: Layout, node: int) -> str:
    """The side of the switch that an element is on."""
    sides = (_coded_side(layout, n) or _tab_side(layout, n) for n in layout.ancestors(node))
    return _BILLED.get(next(filter(None, sides), ""), "")


def _coded_side(layout: Layout, node: int) -> str:
    values = layout.nodes[node].attributes.items()
    data = (v for k, v in values if k.startswith(("data-", "x-show")) and len(v) < 30)
    names = " ".join([layout.hints([node]), *data]).lower()
    sides = {"month" if found[1] else "year" for found in _TOGGLE.finditer(names)}
    return sides.pop() if len(sides) == 1 else ""


def _tab_side(layout: Layout, node: int) -> str:
    label = layout.tab_label(node)
    return label and words.label("every", label)


def with_billing(layout: Layout, tags: list[PriceMention]) -> list[PriceMention]:
    """One offer's amounts, each with the side that it is on, and those that a script swaps in."""
    sides = [billing_of(layout, tag.node) for tag in tags] if len(tags) > 1 else []
    if len(set(sides)) > 1:
        tags = [
            replace(tag, money=tag.money.replace(condition=tag.money.condition or side))
            for tag, side in zip(tags, sides, strict=True)
        ]
    tags = tags[:1] + [_counted_alike(tag, tags[0].money) for tag in tags[1:]]
    return tags + [other for tag in tags[:1] for other in _switched(layout, tag)]


def _counted_alike(tag: PriceMention, first: Money) -> PriceMention:
    """After "$12 per user a month", "$15 billed monthly" is that too, and "$144" is not."""
    money = tag.money
    is_alike = first.amount / 2 < money.amount < first.amount * 2
    if money.per or not is_alike or not words.mentions(money.condition, "billing"):
        return tag
    if not words.label("every", money.condition):  # "one-time"
        return tag
    return replace(tag, money=money.replace(per=first.per, unit=money.unit or first.unit))


def _switched(layout: Layout, tag: PriceMention) -> Iterator[PriceMention]:
    """A script swaps in the other side's amount from an attribute such as `data-annual`."""
    for node in layout.around(tag.node):
        for name, value in layout.nodes[node].attributes.items():
            side = _TOGGLE.search(name)
            amount = read_bare_amount(value.strip("$€£ ")) if side else None
            if side and amount and amount != tag.money.amount:
                is_monthly = bool(side[1])
                yearly_per = "year" if amount > 6 * tag.money.amount else tag.money.per
                money = Money(
                    amount=amount,
                    currency=tag.money.currency,
                    per="month" if is_monthly else yearly_per,
                    unit=tag.money.unit,
                    tax=tag.money.tax,
                    condition=_BILLED["month" if is_monthly else "year"],
                )
                yield replace(tag, money=money, line=replace(tag.line, text=f'{name}="{value}"'))


def _leading_tag(
    tags: list[PriceMention], expected: Collection[Decimal] = ()
) -> PriceMention | None:
    """The first price, unless it is only there to be beaten by the next."""
    current = [tag for tag in tags if tag.role is Role.PRICE]
    former = {tag.money.amount for tag in tags if tag.role is Role.FORMER}
    # A struck amount is often repeated, unstruck, for screen readers.
    current.sort(key=lambda tag: (tag.is_bracketed, tag.money.amount in former))
    if not current:
        return None
    first, *rest = current
    is_pair = len({tag.money.amount for tag in current if not tag.is_bracketed}) == 2
    is_beaten = first.is_regular or (is_pair and not former and first.money.amount not in expected)
    for tag in rest:
        is_lower = first.money.amount * _DEEPEST_CUT <= tag.money.amount < first.money.amount
        if tag.money.amount in expected and first.money.amount not in expected:
            return tag
        if is_beaten and is_lower and not tag.is_bracketed and _on_same_terms(first, tag):
            return tag
    return first


def _on_same_terms(first: PriceMention, tag: PriceMention) -> bool:
    if not words.is_terms(tag.before) or tag.line.number - first.line.number > _MAX_SALE_GAP:
        return False
    is_bare = first.money.basis == tag.money.currency and first.line is tag.line
    return first.money.basis == tag.money.basis or (is_bare and not first.after.strip())


def price_statements(
    layout: Layout, tags: list[PriceMention], expected: Collection[Decimal] = ()
) -> Iterator[OfferField]:
    tags = with_billing(layout, _with_shared_period(tags))
    lead = _leading_tag(tags, expected)
    if not lead:
        return
    yield OfferField("price", lead.money, lead.line.text)
    higher = (tag for tag in tags if tag.money.amount > lead.money.amount)
    former = next((t for t in higher if t.role is Role.FORMER or t.is_regular), None)
    if former:
        yield OfferField("listPrice", former.money, former.line.text)
    others = {lead.money.basis: lead}
    for tag in tags:
        is_new = tag.money.amount != lead.money.amount and tag.money.basis != tag.money.currency
        is_former = former and tag.money.amount == former.money.amount
        if tag.role is Role.PRICE and is_new and not is_former:
            others.setdefault(tag.money.basis, tag)
    for basis, tag in list(others.items())[1 : _MAX_OTHER_PRICES + 1]:
        yield OfferField("otherPrices", tag.money, tag.line.text, basis)


def _with_shared_period(tags: list[PriceMention]) -> list[PriceMention]:
    """In "$10 $8 /month" the period holds for both."""
    shared = list(tags)
    for number in reversed(range(len(tags) - 1)):
        tag, following = shared[number : number + 2]
        is_bare = not tag.money.per and not tag.after.strip() and not following.before.strip()
        is_beside = following.line.number - tag.line.number <= 1
        # A far lower amount is an instalment, and a higher one is for a longer time.
        is_cut = tag.money.amount / 2 <= following.money.amount <= tag.money.amount
        is_sale = Role.FORMER in (tag.role, following.role) or (is_cut and following.money.per)
        if is_bare and is_beside and is_sale:
            money = tag.money.replace(per=following.money.per, unit=following.money.unit)
            shared[number] = replace(tag, money=money)
    return shared
