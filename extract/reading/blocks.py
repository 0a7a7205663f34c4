"""Walking a page's elements into a flat list of blocks."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from sys import intern
from typing import NamedTuple
from zlib import crc32

from lxml.html import HtmlElement

from ...core.document import CODE_TAGS, Block, BlockKind, Control, Node, Region, Span
from ...core.isolation import Deadline
from ...language.text import printable, squash
from . import class_names, icons, tables
from .cascade import Cascade
from .dialogs import is_interruption, names_dialog
from .inline import (
    BLOCK_DISPLAYS,
    BLOCK_TAGS,
    INLINE_TAGS,
    TextRun,
    decimal_point,
    holds_cents,
    is_in_sentence,
    is_next_tile,
    is_set_apart,
    write_as_superscript,
)
from .links import resolve
from .outline import (
    QUESTION_LEVEL,
    add_trails,
    end_unclosed_header,
    mark_labels,
    opens_content,
    region_of,
)
from .placeholders import counter_text
from .stylesheet import Style, is_struck
from .tabs import Tabs, declares_tabs, names_tabs
from .visibility import NEVER_SHOWN, VisibleText, show_fallbacks

MAX_SECONDS = 10
"""Of processor time. A large real page takes a few tenths of one."""
_ELEMENTS_PER_CHECK = 64
_SPECIAL_ATTRIBUTES = frozenset({"role", "aria-modal", "style", "data-toggle", "data-bs-toggle"})
_RUBY_READINGS = ("rt", "rtc", "rp")
_WITHOUT_NODE = NEVER_SHOWN | {"br", *_RUBY_READINGS}
_MAX_FIGURE_LENGTH = 12
_CONTROLS = ("input", "select", "option", "button", "form")
_HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
_BULKY = ("srcset", "data-srcset", "sizes")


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
    visibility = VisibleText(root, Cascade(root, base, stylesheets, deadline))
    walk = _Walk(base, visibility, Tabs(root), deadline)
    walk.element(root, -1, _Place())
    end_unclosed_header(walk.blocks)
    mark_labels(walk.blocks, walk.nodes)
    add_trails(walk.blocks, walk.nodes, walk.panels)
    return walk.blocks, walk.nodes, walk.controls


class _Walk:
    def __init__(self, base: str, visibility: VisibleText, tabs: Tabs, deadline: Deadline) -> None:
        self.base, self.visibility, self.tabs, self.deadline = base, visibility, tabs, deadline
        self.elements = 0
        self.blocks: list[Block] = []
        self.nodes: list[Node] = []
        self.controls: list[Control] = []
        self.run = TextRun()
        self.in_code = False
        self.panels: dict[int, int] = {}
        """The panel that each tab's label heads, by their nodes."""
        self.counts: Counter[int] = Counter()
        self.anchors: list[str] = []
        """The anchors that are in no block yet."""
        self.anchors_reached = 0
        """How many of them stand before some of the text that is being gathered."""

    def element(self, element: HtmlElement, parent: int, outer: _Place) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in _WITHOUT_NODE:
            self.without_node(element)
            return
        self.elements += 1
        if not self.elements % _ELEMENTS_PER_CHECK:
            self.deadline.check()
        node = self.node_for(element, tag, parent)
        _, _, hints, attributes = node
        is_special = _has_special_name(hints) or not _SPECIAL_ATTRIBUTES.isdisjoint(attributes)
        if is_special and (names_tabs(hints) or declares_tabs(attributes)):
            self.tabs.notice(element)
        style = self.style_if_shown(element, node, is_special or tag == "dialog")
        if style is None:
            self.leave_out(element, parent, outer)
            return
        if style and is_struck(style):
            node = node._replace(hints=f"{hints} line-through".lstrip())
        number = len(self.nodes)
        self.nodes.append(node)
        if tag in _CONTROLS:
            self.controls.append(_control(element, number))
        if not len(element) and len(text := element.text or "") <= _MAX_FIGURE_LENGTH:
            self.leaf(element, node, text)
        is_inline = tag in INLINE_TAGS
        if not is_inline and (style or tag not in BLOCK_TAGS):
            is_inline = is_in_sentence(element, style, bool(self.run.pieces))
        if (is_special or style or tag in ("sup", "small")) and is_set_apart(node, style):
            is_inline = (not self.in_code and self.raised(element, node, is_inline)) or is_inline
        if is_inline and element not in self.tabs.label_of:
            if attributes:
                self.anchors += _anchor_names(node)
            self.inline(element, number, outer, style)
        else:
            self.block(element, number, outer)

    def without_node(self, element: HtmlElement) -> None:
        if element.tag == "br":
            self.run.line_break()
        elif element.tag == "svg":
            self.icon(element)
        elif element.tag in _RUBY_READINGS:
            for base in element.iter("rb"):  # the parser does not know that `rt` needs no end tag
                self.text(base.text or "")

    def style_if_shown(self, element: HtmlElement, node: Node, may_be_dialog: bool) -> Style | None:
        """None for an element whose text is left out here."""
        _, tag, hints, attributes = node
        if element in self.tabs.labels:  # it is read with its panel
            return None
        if may_be_dialog and tag not in INLINE_TAGS and is_interruption(element, hints, attributes):
            return None
        is_styled = "style" in attributes or "hidden" in attributes
        if not (hints or is_styled or element in self.visibility.targets):
            return {}
        is_seen, style = self.visibility.sight_of(element, hints, is_styled=is_styled)
        if not is_seen and class_names.ICON_FONT.search(hints):
            self.icon(element)
        return style if is_seen or element in self.tabs.label_of else None

    def leaf(self, element: HtmlElement, node: Node, text: str) -> None:
        """An element with no other inside it, and little text, may be an icon or a counter."""
        if "0" in text or "data-to-value" in node.attributes:
            if (shown := counter_text(element, text)) != text:
                element.text = shown
        elif node.tag in icons.ICON_TAGS and not printable(text).strip():
            self.icon(element)

    def icon(self, element: HtmlElement) -> None:
        mark, opens_line = icons.mark_in_text(element)
        if mark and opens_line:
            self.run.prefix = f"{mark} "
        elif mark:
            self.text(f" {mark} ")

    def raised(self, element: HtmlElement, node: Node, is_inline: bool) -> bool:
        """Joins cents to their price, and raises the digits of a power. True for cents."""
        before = "".join(self.run.pieces[-8:]) if is_inline or holds_cents(node.hints) else ""
        box = self.figure_before(node) if not before and holds_cents(node.hints) else None
        point = decimal_point(box.text if box else before, element)
        if point is None:
            if node.tag == "sup" and before[-1:].isdecimal():
                write_as_superscript(element)
            return False
        if box:
            self.run.resume(self.blocks.pop())
            self.anchors[:0] = [name for name, _ in box.anchors]
        self.run.join(point)
        return True

    def figure_before(self, node: Node) -> Block | None:
        """The last block, if it is a short one right beside the element."""
        last = self.blocks[-1] if self.blocks and node.tag != "td" else None
        is_near = last and last.node >= self.nodes[node.parent].parent
        return last if last and is_near and len(last.text) <= _MAX_FIGURE_LENGTH else None

    def block(self, element: HtmlElement, number: int, outer: _Place) -> None:
        node = self.nodes[number]
        self.flush(outer)
        if node.attributes:
            self.anchors += _anchor_names(node)
        ordinal = self.ordinal(node.parent) if node.tag == "li" else outer.ordinal
        place = _inside(outer, node, number, ordinal)
        if (label := self.tabs.label_of.get(element)) is not None:
            self.tab_label(label, element, place)
        if node.tag == "pre":
            self.code(element, place)
        elif node.tag == "table" and (slots := tables.slots_of(element)):
            self.table(element, slots, place)
        else:
            self.children(element, number, place)
            self.flush(place)
        if self.run.prefix and node.tag in ("li", "td", "dd"):  # the icon's own text was hidden
            self.run.prefix = ""

    def tab_label(self, label: HtmlElement, panel: HtmlElement, place: _Place) -> None:
        """The label becomes the heading of its panel, unless the panel starts with those words."""
        first, node = len(self.blocks), len(self.nodes)
        self.tabs.labels.discard(label)
        self.element(label, place.holder, place)
        self.flush(place)
        self.tabs.labels.add(label)
        text, spans, _ = tables.content_of(node, self.blocks[first:])
        self.anchors[:0] = [name for block in self.blocks[first:] for name, _ in block.anchors]
        del self.blocks[first:]
        opening = next(filter(None, (squash(str(piece)) for piece in panel.itertext())), "")
        if text and text.casefold() != opening.casefold():
            if self.blocks and self.blocks[-1].text == text:  # its copy for small screens
                self.blocks.pop()
            heading = place._replace(kind=BlockKind.HEADING, holder=node, ordinal=0)
            self.add(heading, text.replace("\n", " "), tuple(s for s in spans if s.node >= node))
            self.panels[node] = place.holder

    def ordinal(self, parent: int) -> int:
        node = self.nodes[parent]
        if node.tag != "ol":
            return 0
        start = node.attributes.get("start", "").strip()[:6]
        self.counts[parent] += 1
        return self.counts[parent] + (int(start) - 1 if start.isdecimal() else 0)

    def leave_out(self, element: HtmlElement, parent: int, place: _Place) -> None:
        """Its controls are kept, and no quote may run across the gap."""
        if element.tag not in INLINE_TAGS:
            self.flush(place)
        elif len(element) or element.text:
            self.run.line_break()
        self.controls += [_control(e, parent) for e in element.iter(*_CONTROLS)]

    def node_for(self, element: HtmlElement, tag: str, parent: int) -> Node:
        attributes: dict[str, str] = {}
        hints = ""
        for name, value in element.items():
            if name == "class":
                hints = value
            elif name == "href":
                attributes["href"] = resolve(self.base, value)
            elif name not in _BULKY and not value.startswith("data:"):
                # Interned, so that a pickle holds each name once.
                attributes[intern(name)] = value if value.isprintable() else printable(value)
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

    def inline(self, element: HtmlElement, number: int, place: _Place, style: Style) -> None:
        node, in_code, run = self.nodes[number], self.in_code, self.run
        is_apart = style.get("display") in BLOCK_DISPLAYS
        if node.tag == "a" and is_next_tile(element):
            run.line_break()
        if not in_code:
            run.edge(node, is_apart)
        self.in_code = in_code or node.tag in CODE_TAGS
        start, blocks, piece = run.length, len(self.blocks), len(run.pieces)
        self.children(element, number, place)
        if run.length > start and blocks == len(self.blocks):
            start += run.pieces[piece : piece + 1] == [" "]
            run.spans.append(Span(start, run.length, number))
        self.in_code = in_code
        if not in_code:
            run.edge(node, is_apart)

    def text(self, text: str) -> None:
        if self.run.add(text) and self.anchors:
            self.anchors_reached = len(self.anchors)

    def flush(self, place: _Place) -> None:
        if self.run.pieces:
            self.add(place, *self.run.take())

    def add(self, place: _Place, text: str, spans: tuple[Span, ...] = ()) -> None:
        if text:
            block = Block(place.kind, text, place.holder, place.region, (), place.level, spans)
            block.fingerprint = place.position << 32 | crc32(text.encode())
            block.ordinal = place.ordinal
            block.anchors = self.take_anchors(place) if self.anchors else ()
            self.blocks.append(block)

    def take_anchors(self, place: _Place) -> tuple[tuple[str, int], ...]:
        """The anchors of a block. One after a paragraph's last word is left for the next block."""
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
        text = printable(self.verbatim(pre)).replace("\r\n", "\n").strip("\n").rstrip()
        self.add(place._replace(kind=BlockKind.CODE, holder=holder), text)

    def verbatim(self, element: HtmlElement) -> str:
        text = element.text or ""
        for child in element:
            hints = child.get("class", "").lower()
            is_chrome = child.tag == "button" or class_names.LINE_NUMBERS.search(hints)
            is_code = not is_chrome and child.tag not in NEVER_SHOWN
            if child.tag == "br":
                text += "\n"
            elif is_code and self.visibility.sight_of(child, "", is_styled=True)[0]:
                text += self.verbatim(child)
                # Some highlighters make each line an element, with no line break between them.
                if child.tag in ("div", "p") and not (text.endswith("\n") or child.tail):
                    text += "\n"
            text += child.tail or ""
        return text

    def table(self, table: HtmlElement, slots: list[tables.Slot], place: _Place) -> None:
        for caption in table.iterchildren("caption"):
            self.element(caption, place.holder, place)
        anchors: dict[int, list[str]] = {}
        laid = tables.lay_out(slots, [self.cell(slot.element, place, anchors) for slot in slots])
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
        if not blocks and len(self.nodes) > node:
            return tables.CellContent(icons.cell_value(element), [], node)
        return tables.content_of(node, blocks)


@lru_cache(maxsize=8192)
def _hints(classes: str, id_: str) -> str:
    return " ".join(f"{classes} {id_}".lower().split())


@lru_cache(maxsize=8192)
def _has_special_name(hints: str) -> bool:
    """Whether the element is named as a tab, a dialog or cents. Few are."""
    return names_tabs(hints) or names_dialog(hints) or holds_cents(hints)


def _anchor_names(node: Node) -> list[str]:
    """What a URL's fragment can call the element."""
    names = (node.attributes.get("id"), node.attributes.get("name") if node.tag == "a" else "")
    return [name for name in names if name]


def _control(element: HtmlElement, node: int) -> Control:
    label = squash(element.text_content()) if element.tag in ("option", "button") else ""
    attributes = {name: printable(value) for name, value in element.items()}
    return Control(str(element.tag), attributes, label, node)


def _inside(outer: _Place, node: Node, number: int, ordinal: int) -> _Place:
    kind, level = outer.kind, outer.level
    if node.tag in _HEADINGS and kind is not BlockKind.QUESTION:
        kind, level = BlockKind.HEADING, _HEADINGS[node.tag]
    elif node.tag == "summary":
        kind, level = BlockKind.QUESTION, QUESTION_LEVEL
    elif node.tag == "li":
        kind, level = BlockKind.ITEM, level + 1 if kind is BlockKind.ITEM else 1
    region = region_of(node, outer.region, outer.in_content)
    in_content = outer.in_content or opens_content(node)
    position = crc32(node.tag.encode(), outer.position)
    return _Place(number, kind, level, region, in_content, position, ordinal)
