"""Walking a page's elements into a flat list of blocks."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from sys import intern
from typing import NamedTuple
from unicodedata import normalize
from zlib import crc32

from lxml.html import HtmlElement

from ...core.document import CODE_TAGS, Block, BlockKind, Control, Node, Region, Span
from ...core.isolation import Deadline
from ...language.text import squash
from . import class_names, tables
from .cascade import Cascade
from .inline import are_apart
from .links import resolve
from .outline import QUESTION_LEVEL, add_trails, mark_labels
from .visibility import NEVER_SHOWN, VisibleText, show_fallbacks

MAX_SECONDS = 10
"""Of processor time. The largest real pages take under one."""
_ELEMENTS_PER_CHECK = 64
_BY_TAG = {
    "nav": Region.NAVIGATION,
    "aside": Region.ASIDE,
    "header": Region.HEADER,
    "footer": Region.FOOTER,
}
_BY_ROLE = {
    "navigation": Region.NAVIGATION,
    "complementary": Region.ASIDE,
    "banner": Region.HEADER,
    "contentinfo": Region.FOOTER,
}
_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font"}
    | {"i", "img", "input", "ins", "kbd", "mark", "meta", "nobr", "q", "s", "samp", "small"}
    | {"span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr", "link"}
)
_CONTROLS = ("input", "select", "option", "button", "form")
_HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
_BOXES = ("span", "a", "time", "small", "del", "s", "ins", "strong", "b")
"""Inline elements that sites often lay out apart from their neighbours."""
_BULKY = ("srcset", "data-srcset", "sizes")
_SPACE = re.compile(r"\s+")
_INVISIBLE = re.compile(
    "[\u00ad\u200b\ufeff\x00-\x08\x0e-\x1b\x7f\ue000-\uf8ff\U000e0000-\U000e007f]"
)
"""Soft hyphens, controls, icon glyphs, and tag characters, which can spell a hidden message."""


def opens_content(node: Node) -> bool:
    return node.tag in ("main", "article") or node.attributes.get("role") == "main"


def region_of(node: Node, outer: Region, in_content: bool) -> Region:
    if node.tag == "main":
        return Region.MAIN
    is_panel = class_names.WEBFLOW_PANEL.search(node.hints)
    if outer is not Region.MAIN or node.tag in ("html", "body") or is_panel:
        return outer
    region = _named(node.tag, node.hints, node.attributes.get("role", ""))
    # An article has a header and a footer of its own.
    return outer if in_content and region in (Region.HEADER, Region.FOOTER) else region


@lru_cache(maxsize=8192)
def _named(tag: str, hints: str, role: str) -> Region:
    hint = class_names.REGION.search(hints)
    by_name = _BY_TAG.get(hint[1] if hint and tag not in _BY_TAG else tag, Region.MAIN)
    return _BY_ROLE.get(role, by_name)


class _Place(NamedTuple):
    """What text inherits from the elements around it."""

    holder: int = -1
    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    region: Region = Region.MAIN
    in_content: bool = False
    position: int = 0
    """A checksum of the tags from the root down."""
    ordinal: int = 0


def read_blocks(
    root: HtmlElement, base: str, stylesheets: Mapping[str, str]
) -> tuple[list[Block], list[Node], list[Control]]:
    """`stylesheets` has the text of the linked ones, by URL."""
    deadline = Deadline(MAX_SECONDS)
    show_fallbacks(root)
    walk = _Walk(base, VisibleText(root, Cascade(root, base, stylesheets, deadline)), deadline)
    walk.element(root, -1, _Place())
    mark_labels(walk.blocks, walk.nodes)
    add_trails(walk.blocks, walk.nodes)
    return walk.blocks, walk.nodes, walk.controls


class _Walk:
    def __init__(self, base: str, visibility: VisibleText, deadline: Deadline) -> None:
        self.base, self.visibility, self.deadline = base, visibility, deadline
        self.elements = 0
        self.blocks: list[Block] = []
        self.nodes: list[Node] = []
        self.controls: list[Control] = []
        self.pieces: list[str] = []
        self.spans: list[Span] = []
        self.length = 0
        self.edge: list[Node] = []
        """The boxes that have closed or opened since the last text."""
        self.in_code = False
        self.counts: Counter[int] = Counter()
        self.anchors: list[str] = []
        """The anchors that are in no block yet."""
        self.anchors_reached = 0
        """How many of them stand before some of the text that is being gathered."""

    def element(self, element: HtmlElement, parent: int, outer: _Place) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in NEVER_SHOWN:
            return
        if tag == "br":
            self.line_break()
            return
        self.elements += 1
        if not self.elements % _ELEMENTS_PER_CHECK:
            self.deadline.check()
        node = self.node_for(element, tag, parent)
        is_styled = node.hints or "style" in node.attributes or "hidden" in node.attributes
        is_seen, style = self.visibility.sight_of(element, node.hints) if is_styled else (True, {})
        if not is_seen:
            if tag not in _INLINE or len(element) or element.text:
                self.gap(tag, outer)
            self.controls += [_control(e, parent) for e in element.iter(*_CONTROLS)]
            return
        number = len(self.nodes)
        self.nodes.append(node)
        if tag in _CONTROLS:
            self.controls.append(_control(element, number))
        if tag in _INLINE:
            self.anchors += _anchor_names(node)
            self.inline(element, number, outer, style.get("display") in ("block", "flex", "grid"))
            return
        self.flush(outer)
        self.anchors += _anchor_names(node)
        place = _inside(outer, node, number, self.ordinal(parent) if tag == "li" else outer.ordinal)
        if tag == "pre":
            self.code(element, place)
        elif tag == "table" and tables.holds_data(element):
            self.table(element, place)
        else:
            self.children(element, number, place)
            self.flush(place)

    def ordinal(self, parent: int) -> int:
        node = self.nodes[parent]
        if node.tag != "ol":
            return 0
        start = node.attributes.get("start", "").strip()[:6]
        self.counts[parent] += 1
        return self.counts[parent] + (int(start) - 1 if start.isdecimal() else 0)

    def gap(self, tag: str, place: _Place) -> None:
        """No quote may run across text that was left out."""
        if tag in _INLINE:
            self.line_break()
        else:
            self.flush(place)

    def node_for(self, element: HtmlElement, tag: str, parent: int) -> Node:
        attributes: dict[str, str] = {}
        hints = ""
        for name, value in element.items():
            if name == "class":
                hints = value
            elif name == "href":
                attributes["href"] = resolve(self.base, value)
            elif name not in _BULKY and not value.startswith("data:"):
                attributes[intern(name)] = value  # interned, so that a pickle holds it once
        if hints or "id" in attributes:
            hints = _hints(hints, attributes.get("id", ""))
        return Node(parent, intern(tag), hints, attributes)

    def children(self, element: HtmlElement, number: int, place: _Place) -> None:
        if text := element.text:
            self.text(text)
        for child in element:
            self.element(child, number, place)
            if text := child.tail:
                self.text(text)

    def inline(self, element: HtmlElement, number: int, place: _Place, is_apart: bool) -> None:
        node, in_code = self.nodes[number], self.in_code
        edge = [node] if node.tag in _BOXES and not in_code else []
        if is_apart and not in_code:
            self.space()
        self.edge += edge
        self.in_code = in_code or node.tag in CODE_TAGS
        start, blocks, piece = self.length, len(self.blocks), len(self.pieces)
        self.children(element, number, place)
        if self.length > start and blocks == len(self.blocks):
            start += self.pieces[piece] == " "
            self.spans.append(Span(start, self.length, number))
        self.in_code = in_code
        self.edge += edge
        if is_apart and not in_code:
            self.space()

    def space(self) -> None:
        if self.pieces and not self.pieces[-1][-1].isdigit():  # cents may follow
            self.text(" ")

    def text(self, text: str) -> None:
        is_first = not self.pieces or self.pieces[-1][-1] in " \n"
        if text.isspace():
            text = "" if is_first else " "
        else:
            if "  " in text or not text.isprintable():
                text = _SPACE.sub(" ", _INVISIBLE.sub("", text))
            text = normalize("NFC", text.lstrip() if is_first else text)
        if not text:
            return
        if self.edge and not is_first and are_apart(self.pieces[-1], text, _differ(self.edge)):
            self.pieces.append(" ")
            self.length += 1
        self.pieces.append(text)
        self.length += len(text)
        self.edge = []
        if text != " ":
            self.anchors_reached = len(self.anchors)

    def line_break(self) -> None:
        if self.pieces and self.pieces[-1][-1] in " \n":
            self.pieces[-1] = self.pieces[-1][:-1] + "\n"
        elif self.pieces:
            self.pieces.append("\n")
            self.length += 1

    def flush(self, place: _Place) -> None:
        if self.pieces:
            text = "".join(self.pieces).rstrip()
            spans = tuple(Span(a, min(b, len(text)), n) for a, b, n in self.spans if a < len(text))
            self.pieces, self.spans, self.length = [], [], 0
            self.add(place, text, spans)

    def add(self, place: _Place, text: str, spans: tuple[Span, ...] = ()) -> None:
        if text:
            block = Block(place.kind, text, place.holder, place.region, (), place.level, spans)
            block.fingerprint = place.position << 32 | crc32(text.encode())
            block.ordinal = place.ordinal
            block.anchors = self.take_anchors(place) if self.anchors else ()
            self.blocks.append(block)

    def take_anchors(self, place: _Place) -> tuple[tuple[str, int], ...]:
        """An anchor after a paragraph's last word leads to the next block, but not a title's."""
        is_paragraph = place.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM)
        is_term = place.holder >= 0 and self.nodes[place.holder].tag == "dt"
        count = self.anchors_reached if is_paragraph and not is_term else len(self.anchors)
        taken, self.anchors, self.anchors_reached = self.anchors[:count], self.anchors[count:], 0
        return tuple((name, 0) for name in taken)

    def code(self, pre: HtmlElement, place: _Place) -> None:
        holder, inner = place.holder, pre.find("code")
        if inner is not None:  # its class names the language
            self.nodes.append(self.node_for(inner, "code", holder))
            holder = len(self.nodes) - 1
        text = self.verbatim(pre).replace("\r\n", "\n").strip("\n").rstrip()
        self.add(place._replace(kind=BlockKind.CODE, holder=holder), text)

    def verbatim(self, element: HtmlElement) -> str:
        text = element.text or ""
        for child in element:
            hints = child.get("class", "").lower()
            is_code = child.tag not in (
                *NEVER_SHOWN,
                "button",
            ) and not class_names.LINE_NUMBERS.search(hints)
            if child.tag == "br":
                text += "\n"
            elif is_code and self.visibility.sight_of(child, "")[0]:
                text += self.verbatim(child)
                # Some highlighters make each line an element, with no line break between them.
                if child.tag in ("div", "p") and not (text.endswith("\n") or child.tail):
                    text += "\n"
            text += child.tail or ""
        return text

    def table(self, table: HtmlElement, place: _Place) -> None:
        for caption in table.iterchildren("caption"):
            self.element(caption, place.holder, place)
        anchors: dict[int, list[str]] = {}
        rows = [[self.cell(cell, place, anchors) for cell in row] for row in tables.rows_of(table)]
        laid = tables.lay_out(rows)
        if laid.text:
            self.add(place._replace(kind=BlockKind.TABLE), laid.text, laid.spans)
            in_rows = ((name, c.row) for c in laid.cells for name in anchors.get(c.node, ()))
            self.blocks[-1].anchors += tuple(in_rows)
            self.blocks[-1].rows, self.blocks[-1].cells = laid.rows, laid.cells

    def cell(
        self, element: HtmlElement, place: _Place, anchors: dict[int, list[str]]
    ) -> tables.CellContent:
        """Adds the cell's anchors to `anchors`, under its node."""
        first, node = len(self.blocks), len(self.nodes)
        row = element.getparent()
        if row is not None and element.getprevious() is None and (name := row.get("id")):
            self.anchors.append(name)
        self.element(element, place.holder, place)
        blocks = self.blocks[first:]
        del self.blocks[first:]
        anchors[node] = [name for block in blocks for name, _ in block.anchors]
        return tables.content_of(element, node, blocks)


@lru_cache(maxsize=8192)
def _hints(classes: str, id_: str) -> str:
    return " ".join(f"{classes} {id_}".lower().split())


def _anchor_names(node: Node) -> list[str]:
    """What a URL's fragment can call the element."""
    names = (node.attributes.get("id"), node.attributes.get("name") if node.tag == "a" else "")
    return [name for name in names if name]


def _control(element: HtmlElement, node: int) -> Control:
    label = squash(element.text_content()) if element.tag in ("option", "button") else ""
    return Control(str(element.tag), dict(element.items()), label, node)


def _inside(outer: _Place, node: Node, number: int, ordinal: int) -> _Place:
    kind, level = outer.kind, outer.level
    if node.tag in _HEADINGS and kind is not BlockKind.QUESTION:
        kind, level = BlockKind.HEADING, _HEADINGS[node.tag]
    elif node.tag == "summary":
        kind, level = BlockKind.QUESTION, QUESTION_LEVEL
    elif node.tag == "li":
        kind, level = BlockKind.ITEM, level + 1 if kind is BlockKind.ITEM else 1
    return _Place(
        holder=number,
        kind=kind,
        level=level,
        region=region_of(node, outer.region, outer.in_content),
        in_content=outer.in_content or opens_content(node),
        position=crc32(node.tag.encode(), outer.position),
        ordinal=ordinal,
    )


def _differ(edge: list[Node]) -> bool:
    """Whether two links, or two elements with classes of their own, meet here."""
    first, last = edge[0], edge[-1]
    are_links = sum(node.tag == "a" for node in edge) > 1
    return are_links or bool(first.hints and last.hints and first.hints != last.hints)
