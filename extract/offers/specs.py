"""A product's specifications: tables of two columns, definition lists and labelled items."""

from collections.abc import Iterator

from ...core.document import BlockKind
from . import words
from .layout import Layout, Line
from .mentions import Mentions
from .offer import OfferField
from .tables import MAX_SPECS

_MAX_LABEL_LENGTH = 50
_MAX_VALUE_LENGTH = 200


def shown_specs(layout: Layout, lines: list[Line], mentions: Mentions) -> Iterator[OfferField]:
    specs: dict[str, OfferField] = {}
    for line in sorted(lines, key=lambda line: line.number):
        label, value = _pair(layout, line) if line.number not in mentions else ("", "")
        label = label.strip(" :")
        is_short = len(label) <= _MAX_LABEL_LENGTH and len(value) <= _MAX_VALUE_LENGTH
        if not (words.has_letters(label) and value and is_short) or label == value:
            continue
        if words.is_one_of(label, "brand"):
            specs.setdefault("", OfferField("brand", value, line.text))
        elif not words.is_one_of(label, "sku", "gtin", "stock_label", *words.LABELS):
            specs.setdefault(label, OfferField("specs", value, _quote(line), label))
    return iter(list(specs.values())[:MAX_SPECS])


def _pair(layout: Layout, line: Line) -> tuple[str, str]:
    if line.cell:
        is_pair = line.row_label and len(line.block.rows[0]) == 2
        is_head = not line.cell.row and layout.within(line.node, "th") is not None
        return (line.row_label, line.text) if is_pair and not is_head else ("", "")
    if line.number and layout.within(line.node, "dd") is not None:
        above = layout.lines[line.number - 1]
        is_term = layout.within(above.node, "dt") is not None
        return (above.text, line.text) if is_term and "?" not in above.text else ("", "")
    label, _, value = line.text.partition(": ")
    under_specs = any(words.mentions(heading, "specs") for heading in line.block.trail[-1:])
    is_listed = line.block.kind is BlockKind.ITEM and len(label.split()) <= 4
    return (label, value) if value and is_listed and under_specs else ("", "")


def _quote(line: Line) -> str:
    row = f"{line.row_label} | {line.text}"
    return row if line.cell and row in line.block.text else line.text
