"""The amounts that a page shows, each with its terms and the part that it plays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from ...core.document import BlockKind
from ...core.values import Money
from ...language.money import FoundMoney
from ..reading import class_names
from . import words
from .amounts import Amounts
from .layout import Layout, Line
from .terms import is_caveat, with_condition, with_terms

_DIGIT = re.compile(r"\d")
_OPERATOR = re.compile(r"(?:\+ ?|(?:^|\s)[-−]|\d ?[x×] ?)$")
_LAST_CLAUSE = re.compile(r"(?:[(（;|·•]|, )([^()（）;|·•,]*)$")
_OPENING_CLAUSE = re.compile(r"(\D{1,40}?)(?:[,;·]| ([^\W\d]{1,4}) \S{0,3}\d)")
_PERCENT_OFF = re.compile(r"\W*\d+ ?%")
_QUANTITIES = re.compile(r"\d ?[-–+]|[^\W\d_] \d")


class Role(Enum):
    PRICE = auto()
    FORMER = auto()
    ASIDE = auto()
    """A threshold, a saving, a surcharge or an instalment."""


@dataclass(slots=True, eq=False)
class PriceMention:
    line: Line
    money: Money
    role: Role
    node: int
    before: str
    """The text since the line's start or its last amount."""
    after: str
    is_hinted: bool
    """The page's code calls it a price."""
    is_bracketed: bool
    is_regular: bool
    """It is called the regular price, so a lower one beside it is the one that is paid."""
    cue: str = ""
    """The words that make it no price."""
    headers: tuple[str, ...] = ()
    """Of its section and column in a table."""


Mentions = dict[int, list[PriceMention]]
"""By the number of their line, in order."""


def read_mentions(layout: Layout, amounts: Amounts) -> Mentions:
    priced = {line.number for line in amounts}
    return {
        line.number: list(_mentions_on(layout, line, own, priced)) for line, own in amounts.items()
    }


def _mentions_on(
    layout: Layout, line: Line, amounts: list[FoundMoney], priced: set[int]
) -> Iterator[PriceMention]:
    text = line.text
    edges = [0, *(edge for found in amounts for edge in (found.start, found.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    opening = gaps[0] if words.has_letters(gaps[0]) else _label_above(layout, line, priced)
    closing = gaps[-1] + _terms_below(layout, line, priced)
    shares = [("", opening), *map(_shared_out, gaps[1:-1]), (closing, "")]
    for number, (money, start, _) in enumerate(amounts):
        before, after = gaps[number : number + 2]
        digit = _DIGIT.search(text, start)
        node = line.node_at(*digit.span()) if digit else line.node
        own = _own_nodes(layout, line, node, amounts)
        hints = class_names.STATE.sub("", layout.hints(own))
        money = with_terms(money, shares[number][1], shares[number + 1][0])
        label = "" if _is_named(layout, line, start) else before if number else opening
        is_struck = any(layout.nodes[inner].is_struck for inner in own)
        cue = _aside_cue(money, before, label, after, hints)
        if is_struck or class_names.FORMER_PRICE.search(hints) or words.ends_with(label, "former"):
            role = Role.FORMER
        elif cue:
            role = Role.ASIDE
        else:
            role = Role.PRICE
        yield PriceMention(
            line=line,
            money=_with_coded_terms(money, line, hints),
            role=role,
            node=node,
            cue=cue,
            before=before,
            after=after,
            is_hinted=bool(class_names.MONEY.search(layout.hints(layout.around(node, 4)))),
            is_bracketed=text.count("(", 0, start) > text.count(")", 0, start),
            is_regular=bool(
                words.mentions(before, "regular")
                or class_names.REGULAR_PRICE.search(hints)
                or _PERCENT_OFF.match(after)
            ),
        )


def _shared_out(between: str) -> tuple[str, str]:
    """The words between two amounts: those about the first, and those that introduce the second."""
    label = between.strip().removeprefix("/")
    if between.startswith(" / ") and not words.starts_with(label, "period", "unit"):
        return "", label  # "small $8 / large $10"
    if last_clause := _LAST_CLAUSE.search(between):
        return between[: last_clause.start()], last_clause[1]
    if words.ends_with(between, "from") or between.rstrip().endswith(":"):
        return between, between
    if words.ends_with(between, "link"):
        return between.rstrip().rpartition(" ")[0], ""
    return re.sub(r"(?<=\w) [/+] ?$", "", between), ""


def _aside_cue(money: Money, before: str, label: str, after: str, hints: str) -> str:
    """What shows the amount to be a threshold, a saving, a surcharge or an instalment."""
    if found := class_names.SIDE_AMOUNT.search(hints) or _OPERATOR.search(before):
        return found[0].strip()
    last_words = " ".join(words.pattern("from").sub("", label.lower()).split()[-2:])
    is_close = words.mentions(last_words, "aside") and not words.label("tax", label)
    is_close = is_close and not _DIGIT.search(last_words.rpartition(" ")[2])  # "Cut, under 12"
    if is_close or words.ends_with(label, "aside") or words.starts_with(label, "add_on"):
        return label.strip()[-40:]
    if words.starts_with(money.unit, "extra"):  # "per additional guest"
        return money.unit
    is_credit = money.per == "month" and words.mentions(after[:60], "credit")
    if is_credit or words.starts_with(re.split(" [-–] ", after[:40])[0], "aside_after"):
        return after.strip()[:40]
    return ""


def _with_coded_terms(money: Money, line: Line, hints: str) -> Money:
    """Terms that only an element's class or a table's first column gives."""
    if not money.tax and (tax := class_names.TAX.search(hints)):
        money = money.replace(tax="included" if tax[1] else "excluded")
    label = line.row_label
    if (
        line.cell
        and line.cell.row
        and label.isdecimal()
        and words.mentions(line.block.rows[0][0], "condition")
    ):
        return with_condition(money, f"{line.block.rows[0][0]}: {label}")
    if not money.condition and _QUANTITIES.search(label) and words.is_terms(label):
        money = money.replace(condition=label)
    return money


def _is_named(layout: Layout, line: Line, start: int) -> bool:
    """The page's code calls the words before the amount a name, whatever they are."""
    whole = (s.node for s in line.spans if s.start == 0 and start - 1 <= s.end <= start)
    return bool(class_names.NAME.search(layout.hints(list(whole))))


def _label_above(layout: Layout, line: Line, priced: set[int]) -> str:
    if line.row_label:
        return line.row_label
    above = layout.lines[line.number - 1]
    if not line.number or above.number in priced or len(above.text) > 30:
        return ""
    is_pair = len(layout.extent(layout.common(line.node, above.node))) == 2
    introduces = words.is_one_of(above.text, "former", "aside") or words.ends_with(
        above.text, "from"
    )
    introduces = introduces and not above.is_heading
    is_condition = is_pair and not above.is_heading and words.is_terms(above.text)
    return above.text if introduces or is_condition else ""


def _terms_below(layout: Layout, line: Line, priced: set[int]) -> str:
    terms = ""
    for below in layout.lines[line.number + 1 : line.number + 3]:
        is_basis = below.text.startswith("/") or words.mentions(below.text, "billing", "tax")
        is_basis = is_basis or (is_caveat(below.text) and below.block.kind is not BlockKind.ITEM)
        is_basis = is_basis or words.starts_with(below.text, "per_unit")
        if words.starts_with(below.text, "action", "buy"):
            break
        is_terms = words.is_terms(below.text) and not words.mentions(below.text, "condition")
        is_apart = below.number in priced or below.cell != line.cell or len(below.text) > 60
        runs_on = below.text[0].islower() or below.text.startswith("/")
        heads_next = below.is_heading or (below.number + 1 in priced and not runs_on)
        if below.number in priced and below.cell == line.cell and not below.is_heading:
            return terms + _opening_billing(below.text)
        if is_apart or heads_next or _is_allowance(layout, below) or not (is_basis or is_terms):
            break
        terms += f"\n{below.text}"
    return terms


def _opening_billing(text: str) -> str:
    """In "billed annually, or $15 monthly", the first words are about the amount above."""
    opening = _OPENING_CLAUSE.match(text)
    if not opening or (opening[2] and not words.is_one_of(opening[2], "link")):
        return ""
    is_billing = words.mentions(opening[1], "billing") and words.is_terms(opening[1])
    return f"\n{opening[1]}" if is_billing else ""


def _is_allowance(layout: Layout, line: Line) -> bool:
    """In a plan's list of features, "1 user" is no term of its price."""
    is_counted = line.text[0].isdecimal() and words.mentions(line.text, "unit")
    return is_counted and any(layout.nodes[node].tag == "li" for node in layout.around(line.node))


def _own_nodes(layout: Layout, line: Line, node: int, amounts: list[FoundMoney]) -> list[int]:
    """The elements around an amount that hold no other."""
    shared = line.node_at(amounts[0].start, amounts[-1].end) if len(amounts) > 1 else -1
    return [inner for inner in layout.around(node) if inner > shared]
