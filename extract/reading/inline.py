"""Text that runs on across inline elements, with its spaces, cents and powers."""

import re
from functools import lru_cache
from itertools import islice
from unicodedata import normalize

from lxml.html import HtmlElement

from ...core.document import Block, Node, Span
from ...language.money import may_hold_money
from ...language.text import printable
from . import class_names
from .stylesheet import Style

INLINE_TAGS = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font"}
    | {"i", "img", "input", "ins", "kbd", "mark", "meta", "nobr", "q", "s", "samp", "small"}
    | {"span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr", "link"}
    | {"acronym", "math", "rb", "ruby"}
)
BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"}
    | {"dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "html", "legend", "li"}
    | {"main", "marquee", "menu", "nav", "ol", "optgroup", "option", "p", "pre", "search"}
    | {"section", "select", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"}
)
BLOCK_DISPLAYS = ("block", "flex", "grid")
_BOXES = ("span", "a", "time", "small", "del", "s", "ins", "strong", "b")
"""Inline elements that sites often lay out apart from their neighbours."""
_HOLDS_TEXT = ("p", "h1", "h2", "h3", "h4", "h5", "h6")
_SPACE = re.compile(r"\s+")
_CENTS = re.compile(r"\s*([.,]?)\d\d(?![\d%]|[.,]\d)")
_WHOLE = re.compile(r"(?<![\d.,])\d{1,3}(?:([.,' ]?)\d{3}){0,3}(?= ?$)")
_POWER = re.compile(r"[-+−]?\d+")
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_RAISED = ("super", "top", "text-top")
_MAX_INLINE_PARTS = 12
_LONGEST_SIGN = 4
_MAX_WRAPPERS = 3
_OPENS_VALUE = "$€£¥₹(¿¡"
_CLOSES = ".,:;!?%)€£"


class TextRun:
    """The text of the block that is being gathered, with single spaces."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.spans: list[Span] = []
        self.length = 0
        self.prefix = ""
        """The mark of an icon, which waits for the text that it stands before."""
        self._edge: list[Node] = []
        """The boxes that have closed or opened since the last text."""
        self._is_joined = False

    def add(self, text: str) -> bool:
        """Whether it added more than a space."""
        is_first = not self.pieces or self.pieces[-1][-1] in " \n" or self._is_joined
        if text.isspace():
            text = "" if is_first else " "
        else:
            if "  " in text or not text.isprintable():
                text = _with_single_spaces(text)
            text = normalize("NFC", text.lstrip() if is_first else text)
        if not text:
            return False
        if self.prefix and text != " ":
            text, self.prefix = self.prefix + text.lstrip(), ""
        if self._edge and not is_first and _are_apart(self.pieces[-1], text, _differ(self._edge)):
            self.pieces.append(" ")
            self.length += 1
        self.pieces.append(text)
        self.length += len(text)
        self._edge, self._is_joined = [], False
        return text != " "

    def edge(self, node: Node, is_apart: bool) -> None:
        """An inline element opens or closes. `is_apart` says that CSS gives it a box."""
        if is_apart and self.pieces and not self.pieces[-1][-1].isdigit():  # cents may follow
            self.add(" ")
        if node.tag in _BOXES or node.tag not in INLINE_TAGS:
            self._edge.append(node)

    def line_break(self) -> None:
        if self.pieces and self.pieces[-1][-1] in " \n":
            self.pieces[-1] = self.pieces[-1][:-1] + "\n"
        elif self.pieces:
            self.pieces.append("\n")
            self.length += 1

    def join(self, point: str) -> None:
        """The next text follows the last word with only `point` between them."""
        last = self.pieces.pop()
        kept = last.removesuffix(" ")
        self.length -= len(last) - len(kept)
        self.spans = [span._replace(end=min(span.end, self.length)) for span in self.spans]
        self.pieces += filter(None, [kept + point])
        self.length += len(point)
        self._is_joined = True

    def resume(self, block: Block) -> None:
        """Goes on with the text of a block that had ended."""
        self.pieces, self.length = [block.text], len(block.text)
        self.spans = [*block.spans, Span(0, self.length, block.node)]

    def take(self) -> tuple[str, tuple[Span, ...]]:
        """The text and its spans. The run starts afresh."""
        text = "".join(self.pieces).rstrip()
        spans = tuple(Span(a, min(b, len(text)), n) for a, b, n in self.spans if a < len(text))
        self.pieces, self.spans, self.length = [], [], 0
        return text, spans


def _with_single_spaces(text: str) -> str:
    """The printable text. Splitting is several times faster than the pattern."""
    words = " ".join(text.split())
    if not words or not words.isprintable():
        return _SPACE.sub(" ", printable(text))
    return " " * text[0].isspace() + words + " " * text[-1].isspace()


def is_in_sentence(element: HtmlElement, style: Style, follows_text: bool) -> bool:
    """Whether an element that is not inline by its tag runs on with the text beside it.

    A browser lays out an unknown element inline. But sites also build cards from them, with CSS
    that may not be known here, so one with no text beside it stays a block.
    """
    tag, display = element.tag, style.get("display", "")
    is_inline_box = follows_text and tag == "div" and display.startswith("inline")
    if (tag in BLOCK_TAGS and not is_inline_box) or display in BLOCK_DISPLAYS:
        return False
    has_tail = bool((element.tail or "").strip())
    if tag in ("button", "label", "div"):
        runs_on = follows_text and has_tail
    else:
        parent, following = element.getparent(), element.getnext()
        in_text = parent is not None and parent.tag in _HOLDS_TEXT
        before_text = following is not None and following.tag in _BOXES
        runs_on = follows_text or has_tail or in_text or before_text
    inside = list(islice(element.iterdescendants(), _MAX_INLINE_PARTS)) if runs_on else []
    return (
        runs_on and len(inside) < _MAX_INLINE_PARTS and BLOCK_TAGS.isdisjoint(e.tag for e in inside)
    )


def is_next_tile(element: HtmlElement) -> bool:
    """Whether a link with a price follows another, as the rows of a list that CSS stacks do."""
    previous = element.getprevious()
    if previous is None or previous.tag != "a" or (previous.tail or "").strip():
        return False
    links = (element, previous)
    return all(len(link) and may_hold_money(link.text_content()) for link in links)


def _differ(edge: list[Node]) -> bool:
    """Whether two links, a title and its small print, or two classes meet here."""
    first, last = edge[0], edge[-1]
    are_links = sum(node.tag == "a" for node in edge) > 1
    is_small_print = last.tag == "small" and first.tag != "small"
    return (
        are_links
        or is_small_print
        or bool(first.hints and last.hints and first.hints != last.hints)
    )


def _are_apart(before: str, after: str, styled_apart: bool) -> bool:
    """Whether two pieces of text that touch at an element's edge are two words.

    Editors and animations also cut single words and numbers into elements, so the letters
    themselves must show a break, or else both pieces must be elements of different kinds.
    """
    last, first = before[-1], after[0]
    if first in _OPENS_VALUE:
        is_suffix = len(after.strip()) == 1 and last.isdigit()
        return (last.isalnum() or last in _CLOSES) and first != "(" and not is_suffix
    if not first.isalnum():
        return False
    if last in _CLOSES:
        is_number = first.isdigit() and (last in "€£" or not before[-2:-1].isalpha())
        return not is_number and (first.isupper() or first.isdigit())
    if not last.isalnum():
        return False
    if last.islower() and first.isupper():
        return len(before) > 1
    if last.isdigit() and first.isdigit():
        return styled_apart and not (before.isdigit() or after.strip().isdigit())
    if last.isdigit() and after[:2].istitle() and after[1:2].islower():
        return True
    return styled_apart and min(len(before), len(after.strip())) > 1


def is_set_apart(node: Node, style: Style) -> bool:
    """Whether the element is raised, small, or named as a price's cents."""
    is_raised = node.tag in ("sup", "small") or style.get("vertical-align") in _RAISED
    return is_raised or holds_cents(node.hints)


@lru_cache(maxsize=8192)
def holds_cents(hints: str) -> bool:
    return bool(class_names.CENTS.search(hints))


def decimal_point(before: str, element: HtmlElement) -> str | None:
    """What joins an element that is set apart to the text before it, if it holds a price's cents.

    For "€ 47" and `<sup>95</sup>` it is ".", and for `<sup>,95</sup>` it is "".
    """
    whole = _WHOLE.search(before[-24:])
    text = element.text_content() if whole else ""
    cents = _CENTS.match(text)
    if not whole or not cents or next(element.iter("a"), None) is not None:
        return None
    rest, following = text[cents.end() :], element.getnext()
    if element.tag == "small" and rest[:2].strip().isalpha() and not may_hold_money(text):
        return None  # "€47 <small>12 months</small>"
    rest += element.tail or ("" if following is None else following.text or "")
    price = whole.string[max(whole.start() - _LONGEST_SIGN, 0) : whole.end()]
    if not may_hold_money(price + rest[: _LONGEST_SIGN + 1]) and not _is_in_price(element):
        return None
    return "" if cents[1] else "," if whole[1] == "." else "."


def _is_in_price(element: HtmlElement) -> bool:
    near = (element, *islice(element.iterancestors(), _MAX_WRAPPERS))
    return any(class_names.MONEY.search(outer.get("class", "").lower()) for outer in near)


def write_as_superscript(element: HtmlElement) -> None:
    """So that ten to the fifth does not read as 105."""
    for inner in element.iter():
        if inner.text and _POWER.fullmatch(text := inner.text.strip()):
            inner.text = text.translate(_SUPERSCRIPTS)
