"""From the amounts shown for one offer to its price, its list price and its other prices."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal

from ...language.money import read_bare_amount
from . import words
from .layout import Layout
from .offer import Said
from .tags import Role, Tag

_TOGGLE = re.compile(r"(?<![a-z])(?:(month(?:ly)?)|year(?:ly)?|annual(?:ly)?)(?![a-z])")
_DEEPEST_CUT = Decimal("0.25")
MAX_OTHER_PRICES = 12


def leading_tag(tags: list[Tag], expected: Collection[Decimal] = ()) -> Tag | None:
    """The first price, unless it is only there to be beaten by the next."""
    current = [tag for tag in tags if tag.role is Role.PRICE]
    former = {tag.money.amount for tag in tags if tag.role is Role.FORMER}
    # A struck amount is often repeated, unstruck, for screen readers.
    current.sort(key=lambda tag: (tag.is_bracketed, tag.money.amount in former))
    if not current:
        return None
    first, *rest = current
    is_pair = len({tag.money.amount for tag in current if not tag.is_bracketed}) == 2
    is_beaten = _is_marked_down(first) or (is_pair and first.money.amount not in expected)
    for tag in rest:
        is_lower = first.money.amount * _DEEPEST_CUT <= tag.money.amount < first.money.amount
        if tag.money.amount in expected and first.money.amount not in expected:
            return tag
        if is_beaten and is_lower and not tag.is_bracketed and _on_same_terms(first, tag):
            return tag
    return first


def _is_marked_down(tag: Tag) -> bool:
    return words.mentions(tag.before, "regular") or bool(re.match(r"\W*\d+ ?%", tag.after))


def _on_same_terms(first: Tag, tag: Tag) -> bool:
    if not words.is_terms(tag.before):
        return False
    is_bare = first.money.basis == tag.money.currency and first.line is tag.line
    return first.money.basis == tag.money.basis or (is_bare and not first.after.strip())


def price_statements(
    layout: Layout, tags: list[Tag], expected: Collection[Decimal] = ()
) -> Iterator[Said]:
    tags = _with_toggles(layout, _with_shared_period(tags))
    lead = leading_tag(tags, expected)
    if not lead:
        return
    yield Said("price", lead.money, lead.line.text)
    higher = (tag for tag in tags if tag.money.amount > lead.money.amount)
    former = next((t for t in higher if t.role is Role.FORMER or _is_marked_down(t)), None)
    if former:
        yield Said("listPrice", former.money, former.line.text)
    others = {lead.money.basis: lead}
    for tag in tags:
        is_new = tag.money.amount != lead.money.amount and tag.money.basis != tag.money.currency
        is_former = former and tag.money.amount == former.money.amount
        if tag.role is Role.PRICE and is_new and not is_former:
            others.setdefault(tag.money.basis, tag)
    for basis, tag in list(others.items())[1 : MAX_OTHER_PRICES + 1]:
        yield Said("otherPrices", tag.money, tag.line.text, basis)


def billing_of(layout: Layout, node: int) -> str:
    """The side of a monthly/annual switch that an element is on."""
    for outer in layout.ancestors(node):
        values = layout.nodes[outer].attributes.items()
        data = (v for k, v in values if k.startswith(("data-", "x-show")) and len(v) < 30)
        sides = {bool(m[1]) for m in _TOGGLE.finditer(" ".join([layout.hints([outer]), *data]))}
        if len(sides) == 1:
            return "billed monthly" if sides.pop() else "billed annually"
    return ""


def _with_shared_period(tags: list[Tag]) -> list[Tag]:
    """In "$10 $8 /month" the period holds for both."""
    shared = list(tags)
    for number in reversed(range(len(tags) - 1)):
        tag, following = shared[number : number + 2]
        if not tag.money.per and not tag.after.strip() and not following.before.strip():
            is_instalment = following.money.amount < tag.money.amount / 2 and tag.role is Role.PRICE
            if following.line.number - tag.line.number <= 1 and not is_instalment:
                money = tag.money.replace(per=following.money.per, unit=following.money.unit)
                shared[number] = replace(tag, money=money)
    return shared


def _with_toggles(layout: Layout, tags: list[Tag]) -> list[Tag]:
    sides = [billing_of(layout, tag.node) for tag in tags]
    if len(set(sides)) > 1:
        tags = [
            replace(tag, money=tag.money.replace(condition=tag.money.condition or side))
            for tag, side in zip(tags, sides, strict=True)
        ]
    return tags + [other for tag in tags[:1] for other in _switched(layout, tag)]


def _switched(layout: Layout, tag: Tag) -> Iterator[Tag]:
    """A script swaps in the other side's amount from an attribute such as `data-annual`."""
    for node in layout.around(tag.node):
        for name, value in layout.nodes[node].attributes.items():
            side = _TOGGLE.search(name)
            amount = read_bare_amount(value.strip("$€£ ")) if side else None
            if side and amount and amount != tag.money.amount:
                is_whole_year = not side[1] and amount > 6 * tag.money.amount
                money = tag.money.model_validate(
                    tag.money.to_json()
                    | {"amount": amount, "per": "year" if is_whole_year else tag.money.per}
                    | ({"per": "month"} if side[1] else {})
                    | {"condition": "billed monthly" if side[1] else "billed annually"}
                )
                yield replace(tag, money=money, line=replace(tag.line, text=f'{name}="{value}"'))
