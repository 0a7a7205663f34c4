"""Walking a page's elements into a flat list of blocks."""

import re
from typing import NamedTuple
from zlib import crc32

from lxml.html import HtmlElement

from ...core.document import Block, BlockKind, Control, Node, Region, Span
from ...language.text import squash
from . import tables
from .links import resolve
from .regions import opens_content, region_of
from .visibility import NEVER_SHOWN, is_planted

_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font"}
    | {"i", "img", "input", "ins", "kbd", "mark", "meta", "nobr", "q", "s", "samp", "small"}
    | {"span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr", "link"}
)
_CONTROLS = ("input", "select", "option", "button", "form")
_HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
_QUESTION_LEVEL = 7  # below every heading
_SPACE = re.compile(r"\s+")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff\x00-\x08\x0e-\x1b\x7f]")


class _Place(NamedTuple):
    """What text inherits from the elements around it."""

    node: int = -1
    holder: int = -1
    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    region: Region = Region.MAIN
    in_content: bool = False
    position: int = 0
    """A checksum of the tags from the root down."""


def read_blocks(root: HtmlElement, base: str) -> tuple[list[Block], list[Node], list[Control]]:
    walk = _Walk(base, {str(i) for i in root.xpath("//@aria-controls")})
    walk.element(root, _Place())
    _add_trails(walk.blocks)
    return walk.blocks, walk.nodes, walk.controls


class _Walk:
    def __init__(self, base: str, controlled: set[str]) -> None:
        self.base, self.controlled = base, controlled
        self.blocks: list[Block] = []
        self.nodes: list[Node] = []
        self.controls: list[Control] = []
        self.pieces: list[str] = []
        self.spans: list[Span] = []
        self.length = 0

    def element(self, element: HtmlElement, outer: _Place) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in NEVER_SHOWN:
            return
        if tag == "br":
            self.line_break()
            return
        node = self.node_for(element, tag, outer.node)
        if is_planted(node, self.nodes[outer.node] if self.nodes else None, self.controlled):
            self.flush(outer)  # so that no quote runs across the gap
            self.controls += [_control(e, outer.node) for e in element.iter(*_CONTROLS)]
            return
        self.nodes.append(node)
        if tag in _CONTROLS:
            self.controls.append(_control(element, len(self.nodes) - 1))
        if tag in _INLINE:
            self.inline(element, outer._replace(node=len(self.nodes) - 1))
            return
        self.flush(outer)
        place = _inside(outer, node, len(self.nodes) - 1)
        if tag == "pre":
            self.code(element, place)
        elif tag == "table" and tables.holds_data(element):
            self.table(element, place)
        else:
            self.children(element, place)
            self.flush(place)

    def node_for(self, element: HtmlElement, tag: str, parent: int) -> Node:
        attributes = dict(element.items())
        hints = f"{attributes.pop('class', '')} {attributes.get('id', '')}".lower().strip()
        if "href" in attributes:
            attributes["href"] = resolve(self.base, attributes["href"])
        return Node(parent, tag, hints, attributes)

    def children(self, element: HtmlElement, place: _Place) -> None:
        self.text(element.text)
        for child in element:
            self.element(child, place)
            self.text(child.tail)

    def inline(self, element: HtmlElement, place: _Place) -> None:
        start, blocks = self.length, len(self.blocks)
        self.children(element, place)
        if self.length > start and blocks == len(self.blocks):
            self.spans.append(Span(start, self.length, place.node))

    def text(self, text: str | None) -> None:
        if text:
            text = _SPACE.sub(" ", _INVISIBLE.sub("", text))
            if not self.pieces or self.pieces[-1][-1] in " \n":
                text = text.lstrip()
            if text:
                self.pieces.append(text)
                self.length += len(text)

    def line_break(self) -> None:
        if self.pieces and self.pieces[-1][-1] in " \n":
            self.pieces[-1] = self.pieces[-1][:-1] + "\n"
        elif self.pieces:
            self.pieces.append("\n")
            self.length += 1

    def flush(self, place: _Place) -> None:
        if self.pieces:
            text = "".join(self.pieces).rstrip()
            spans = tuple(s._replace(end=min(s.end, len(text))) for s in self.spans)
            self.pieces, self.spans, self.length = [], [], 0
            self.add(place, text, spans)

    def add(self, place: _Place, text: str, spans: tuple[Span, ...] = ()) -> None:
        if text:
            block = Block(place.kind, text, place.holder, place.region, (), place.level, spans)
            block.fingerprint = place.position << 32 | crc32(text.encode())
            self.blocks.append(block)

    def code(self, pre: HtmlElement, place: _Place) -> None:
        inner = pre.find("code")
        if inner is not None:  # its class names the language
            self.nodes.append(self.node_for(inner, "code", place.node))
        place = place._replace(kind=BlockKind.CODE, holder=len(self.nodes) - 1)
        self.add(place, _verbatim(pre).strip("\n").rstrip())

    def table(self, table: HtmlElement, place: _Place) -> None:
        for caption in table.iterchildren("caption"):
            self.element(caption, place)
        rows = [[self.cell(cell, place) for cell in row] for row in tables.rows_of(table)]
        laid = tables.lay_out(rows)
        if laid.text:
            self.add(place._replace(kind=BlockKind.TABLE), laid.text, laid.spans)
            self.blocks[-1].rows, self.blocks[-1].cells = laid.rows, laid.cells

    def cell(self, element: HtmlElement, place: _Place) -> tables.Content:
        first, node = len(self.blocks), len(self.nodes)
        self.element(element, place)
        blocks = self.blocks[first:]
        del self.blocks[first:]
        return tables.content_of(element, node, blocks)


def _control(element: HtmlElement, node: int) -> Control:
    label = squash(element.text_content()) if element.tag in ("option", "button") else ""
    return Control(str(element.tag), dict(element.items()), label, node)


def _inside(outer: _Place, node: Node, number: int) -> _Place:
    kind, level = outer.kind, outer.level
    if node.tag in _HEADINGS and kind is not BlockKind.QUESTION:
        kind, level = BlockKind.HEADING, _HEADINGS[node.tag]
    elif node.tag == "summary":
        kind, level = BlockKind.QUESTION, _QUESTION_LEVEL
    elif node.tag == "li":
        kind, level = BlockKind.ITEM, level + 1 if kind is BlockKind.ITEM else 1
    return _Place(
        node=number,
        holder=number,
        kind=kind,
        level=level,
        region=region_of(node, outer.region, outer.in_content),
        in_content=outer.in_content or opens_content(node),
        position=crc32(node.tag.encode(), outer.position),
    )


def _verbatim(element: HtmlElement) -> str:
    if element.tag == "br":
        return "\n"
    if element.tag in NEVER_SHOWN:
        return ""
    return (element.text or "") + "".join(_verbatim(c) + (c.tail or "") for c in element)


def _add_trails(blocks: list[Block]) -> None:
    """Each region has its own headings, so a footer does not fall under the last one above it."""
    above: dict[Region, list[Block]] = {}
    for block in blocks:
        headings = above.setdefault(block.region, [])
        is_heading = block.kind in (BlockKind.HEADING, BlockKind.QUESTION)
        while is_heading and headings and headings[-1].level >= block.level:
            headings.pop()
        block.trail = tuple(heading.text for heading in headings)
        if is_heading:
            headings.append(block)
