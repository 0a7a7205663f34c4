"""Ticks and crosses that are drawn as pictures, as text."""

import re
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from ...language.text import squash
from . import class_names

TICK, CROSS = "✓", "✗"
ICON_TAGS = ("i", "img", "span", "em", "input")
"""Elements that may be an icon when they hold no text."""
_MAX_LABEL_LENGTH = 40
_MAX_NAME_LENGTH = 100
_MAX_PARTS = 8
_MAX_LIGATURE = 12
_NEAR = 4
_BRIEF = re.compile(r"[^\d_]{1,16}")
_MAX_WRAPPERS = 4
_MAX_COLUMNS = 8
_CONTROLS = ("a", "button", "summary", "label")
_NAMING = frozenset(
    {"class", "data-icon", "data-lucide", "data-feather", "icon", "alt", "aria-label", "title"}
    | {"src", "data-src", "href", "xlink:href", "d", "points"}
)
_SHAPES = {
    # Heroicons and Feather are pasted into pages with no name.
    **dict.fromkeys(("M5 13l4 4L19 7", "m4.5 12.75 6 6 9-13.5", "20 6 9 17 4 12"), TICK),
    **dict.fromkeys(("M6 18L18 6M6 6l12 12", "M6 18 18 6M6 6l12 12"), CROSS),
}
_ONLY_NAMES_THE_PICTURE = re.compile(r"icon|check ?mark|^(?:check|tick|cross|close|x)$", re.I)
_PHOTOGRAPH = re.compile(r"\.(?:jpe?g|webp|avif)\b")
_DENIES = re.compile(r"no|not \w+|unavailable|excluded", re.IGNORECASE)


def cell_value(cell: HtmlElement) -> str:
    """What the icon in a table cell without text says: its label, else a tick or a cross."""
    if next(cell.iter(*_CONTROLS), None) is not None:
        return ""
    parts = list(islice(cell.iter(), _MAX_PARTS))
    label, mark = next(filter(None, map(_label, parts)), ""), _mark(cell)
    is_image = any(part.tag == "img" for part in parts)
    is_photo = is_image and not mark and (cell.getprevious() is None or not _BRIEF.fullmatch(label))
    if label and not is_photo and not _ONLY_NAMES_THE_PICTURE.search(label):
        return label
    return mark or _mark_named(" ".join(part.get("class", "") for part in parts), is_cell=True)


def mark_in_text(icon: HtmlElement) -> tuple[str, bool]:
    """The mark that an icon adds to the page's text, if any, and whether it opens its line.

    A tick counts only as a cell of a grid. A cross also counts in a list, whose entry it denies.
    """
    is_control = next(icon.iterancestors(*_CONTROLS), None) is not None
    if is_control or not (mark := _mark(icon)):
        return "", False
    box = icon
    for row in islice(icon.iterancestors(), _MAX_WRAPPERS):
        if _has_text(row, icon):
            return _mark_in_row(mark, icon, box, row)
        if row.tag in ("td", "th"):  # `cell_value` reads it
            break
        box = row
    return "", False


def _mark_in_row(
    mark: str, icon: HtmlElement, box: HtmlElement, row: HtmlElement
) -> tuple[str, bool]:
    """`row` is the nearest element with text around the icon, and `box` the icon's place in it."""
    is_cell = _is_grid_cell(box, row)
    if mark == TICK and not is_cell:
        return "", False
    rows = (
        row,
        *islice(row.itersiblings(), _NEAR),
        *islice(row.itersiblings(preceding=True), _NEAR),
    )
    others = (e for near in rows for e in islice(near.iter(*ICON_TAGS, "svg"), _MAX_COLUMNS))
    marks = {
        _mark(other)
        for other in others
        if other is not icon and len(other.text or "") <= _MAX_LIGATURE
    }
    closes = any("close" in name.lower() for name in _names(icon))  # as a panel's button does
    is_entry = row.tag in ("li", "td", "dd") or (is_cell and CROSS in marks)
    if TICK not in marks and (closes or not is_entry):
        return "", False
    return mark, not is_cell and box.getprevious() is None and not (row.text or "").strip()


def _has_text(element: HtmlElement, icon: HtmlElement) -> bool:
    return len(str(element.text_content()).strip()) > len(str(icon.text_content()).strip())


def _is_grid_cell(box: HtmlElement, row: HtmlElement) -> bool:
    """Whether it is one of several boxes in a row that starts with a label."""
    before = list(islice(box.itersiblings(preceding=True), _MAX_COLUMNS))
    has_label = any(other.text_content().strip() for other in before)
    starts_with_icon = next(row[0].iter("svg", "i", "img"), None) is not None
    is_list = starts_with_icon and not row[0].text_content().strip()
    return has_label and not is_list and (len(before) > 1 or box.getnext() is not None)


def _label(part: HtmlElement) -> str:
    own = part.text if part.tag == "title" else ""
    label = squash(part.get("aria-label") or part.get("alt") or part.get("title") or own or "")
    return label if len(label) <= _MAX_LABEL_LENGTH else ""


def _mark(icon: HtmlElement) -> str:
    box = next(icon.iter("input"), None)
    if box is not None and box.get("type") == "checkbox" and "disabled" in box.attrib:
        return TICK if "checked" in box.attrib else CROSS
    return _mark_of_names(_names(icon))


def _names(icon: HtmlElement) -> tuple[str, ...]:
    """Its classes, labels, files and shapes, and the word that an icon font draws."""
    names: list[str] = []
    for part in islice(icon.iter(), _MAX_PARTS) if len(icon) else (icon,):
        names += [value[-_MAX_NAME_LENGTH:] for name, value in part.items() if name in _NAMING]
        names.append(part.text or "")
    return tuple(names)


@lru_cache(maxsize=4096)
def _mark_of_names(names: tuple[str, ...]) -> str:
    for name in names:
        if name in _SHAPES or _DENIES.fullmatch(name):
            return _SHAPES.get(name, CROSS)
    words = " ".join(name.rpartition("/")[2] for name in names)
    return "" if _PHOTOGRAPH.search(words) else _mark_named(words, is_cell=False)


def _mark_named(names: str, *, is_cell: bool) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", names).lower()
    cross, tick = (
        (class_names.NO_CELL, class_names.YES_CELL)
        if is_cell
        else (class_names.CROSS_ICON, class_names.TICK_ICON)
    )
    return CROSS if cross.search(words) else TICK if tick.search(words) else ""
