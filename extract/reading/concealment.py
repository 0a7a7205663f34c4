"""The ways in which CSS keeps text from the eye."""

import re
from enum import Enum, auto
from functools import lru_cache

from lxml.html import HtmlElement

from . import class_names
from .cascade import Cascade, Styles
from .stylesheet import Style, inline_style

FAR_PIXELS = 999
_CONCEALING = frozenset(
    {"visibility", "overflow", "opacity", "font-size", "color", "position", "clip", "clip-path"}
    | {"text-indent", "margin-left", "margin-top"}
)
_UNSTYLED_TAGS = ("b", "strong", "i", "em", "br")
_LENGTH = re.compile(r"(-?\d*\.?\d+)(px|pt|r?em|%|vw|vh|)")
_PIXELS = {"em": 16, "rem": 16, "vw": 5, "vh": 5, "%": 0.16}
_NO_AREA = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)")
_RGB = re.compile(r"rgba?\(\s*(\d+)[ ,]+(\d+)[ ,]+(\d+)(?:[ ,/]+1(?:\.0*)?)?\s*\)")
_HEX = re.compile(r"#(?:[\da-f]{3}){1,2}")
_CLEAR = re.compile(r"transparent|rgba\([\d, ]{5,20},\s*0(?:\.0*)?\)")
_NAMED = {"white": "#ffffff", "black": "#000000"}
_WHITE = (255, 255, 255)
_SAME_COLOUR = 12  # the sum of differences in red, green and blue that no eye notices


class Concealment(Enum):
    FOLDED = auto()
    """Not laid out, or of no size, as a closed panel is."""
    DISPLACED = auto()
    """Off the screen, or see-through."""
    ILLEGIBLE = auto()
    """Too small, or in the colour of its background. No panel is closed this way."""


def concealment_of(
    element: HtmlElement, hints: str, styles: Styles, sheet: Cascade
) -> Concealment | None:
    if element.get("hidden") is not None:
        return Concealment.FOLDED
    if hints and has_hiding_class(hints) and not _is_shown_anyway(element, hints, styles):
        return Concealment.FOLDED
    style, possible, _ = styles
    how = _by_style(element, hints, style, sheet) if _may_conceal(style) else None
    if how and possible:  # another state or screen may undo it, unless the element insists
        own = inline_style(element.get("style", ""))
        if any(not _by_style(element, hints, style | other | own, sheet) for other in possible):
            return None
    return how


def _may_conceal(style: Style) -> bool:
    """A quick test that clears most elements."""
    return style.get("display") == "none" or not _CONCEALING.isdisjoint(style)


def _is_shown_anyway(element: HtmlElement, hints: str, styles: Styles) -> bool:
    """Whether a style or a screen size overrides a class such as `hidden`."""
    is_responsive = class_names.SHOWN_ON_SOME_SCREENS.search(hints)
    if is_responsive or "display" in inline_style(element.get("style", "")):
        return True
    return any(
        rule.style.get("display", "none") != "none"
        and any(has_hiding_class(name[1:].lower()) for name in rule.path[0].names)
        and all(name[1:].lower() in hints for name in rule.path[0].names if name[0] in ".#")
        for rule in styles.rules
    )


@lru_cache(maxsize=8192)
def has_hiding_class(hints: str) -> bool:
    return bool(class_names.HIDDEN.search(hints))


def _by_style(element: HtmlElement, hints: str, style: Style, sheet: Cascade) -> Concealment | None:
    if style.get("display") == "none":
        return Concealment.FOLDED
    if style.get("visibility") in ("hidden", "collapse") and not _awaits_script(
        element, hints, style
    ):
        return Concealment.FOLDED
    if style.get("overflow") in ("hidden", "clip") and _has_no_size(style) and _is_prose(element):
        return Concealment.FOLDED
    if _is_off_screen(style):
        return Concealment.DISPLACED
    is_clear = _is_at_most(style.get("opacity"), 0.05)
    if is_clear and not _awaits_script(element, hints, style):
        return Concealment.DISPLACED
    if _is_at_most(style.get("font-size"), 2) or _blends_in(element, style, sheet):
        return Concealment.ILLEGIBLE if _passes_style_on(element) else None
    return None


def _pixels(value: str | None) -> float | None:
    length = _LENGTH.fullmatch(value) if value else None
    return float(length[1]) * _PIXELS.get(length[2], 1) if length else None


def _is_at_most(value: str | None, most: float) -> bool:
    return (pixels := _pixels(value)) is not None and pixels <= most


def _has_no_size(style: Style) -> bool:
    return any(_is_at_most(style.get(n), 1) for n in ("height", "width", "max-height", "max-width"))


def _is_off_screen(style: Style) -> bool:
    sides = ["text-indent", "margin-left", "margin-top"]
    if style.get("position") in ("absolute", "fixed", "relative"):
        sides += ["left", "right", "top"]
    return any(_is_at_most(style[side], -FAR_PIXELS) for side in sides if side in style) or any(
        _NO_AREA.fullmatch(style[name]) for name in ("clip", "clip-path") if name in style
    )


def _awaits_script(element: HtmlElement, hints: str, style: Style) -> bool:
    """Whether the element only starts unseen, to fade in or be laid out by a script."""
    return (
        any(name in style for name in ("transform", "transition", "animation", "will-change"))
        or bool(class_names.ANIMATED.search(hints))
        or any(name.startswith("data-") for name in element.attrib)
        or not _is_prose(element)
    )


def _is_prose(element: HtmlElement) -> bool:
    return next(element.iter("img", "iframe", "video", "h1", "table", "button"), None) is None


def _passes_style_on(element: HtmlElement) -> bool:
    """Whether nothing inside the element could have a size or a colour of its own."""
    inside = list(element.iterdescendants())
    if not element.get("style"):  # the sheet that styles it may also style its children by tag
        return all(inner.tag in _UNSTYLED_TAGS and not inner.attrib for inner in inside)
    return _is_prose(element) and not any(
        inner.get("class") or inner.get("style") or inner.tag in ("li", "td") for inner in inside
    )


def _blends_in(element: HtmlElement, style: Style, sheet: Cascade) -> bool:
    colour = style.get("color")
    if not colour or element.tag in ("a", "button", "input"):
        return False
    if _CLEAR.fullmatch(colour):  # a gradient shows through the letters of some headings
        return not _paint(style) and (sheet.is_complete or not element.get("class"))
    ink = _rgb(colour)
    paper = _background(element, style, sheet) if ink else None
    if not ink or not paper:
        return False
    return sum(abs(a - b) for a, b in zip(ink, paper, strict=True)) <= _SAME_COLOUR


def _background(element: HtmlElement, style: Style, sheet: Cascade) -> tuple[int, ...] | None:
    """The colour behind an element, if nothing that is unknown here could change it."""
    for outer in (element, *element.iterancestors()):
        now, possible, _ = Styles(style, [], []) if outer is element else sheet.styles(outer)
        if paint := _paint(now) or outer.get("bgcolor", "").lower():
            return _rgb(paint)
        is_page = outer.tag in ("html", "body")
        is_named = outer is not element and not is_page and outer.get("class")
        if is_named or "position" in now or any(map(_paint, possible)) or outer.get("background"):
            return None
        if not sheet.is_complete:
            return None
    return _WHITE


def _paint(style: Style) -> str:
    paints = (
        style.get(name, "") for name in ("background-image", "background", "background-color")
    )
    return next((paint for paint in paints if paint not in ("", "none", "transparent")), "")


def _rgb(colour: str) -> tuple[int, ...] | None:
    colour = _NAMED.get(colour, colour)
    if _HEX.fullmatch(colour):
        digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
        return tuple(bytes.fromhex(digits))
    parts = _RGB.fullmatch(colour)
    return tuple(int(part[:3]) for part in parts.groups()) if parts else None
