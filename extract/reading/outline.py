"""Which blocks belong together: what each element holds, and what stands under each heading."""

from ...core.document import Block, BlockKind, Node, Region
from . import class_names

QUESTION_LEVEL = 7  # below every heading
MAX_LABEL_LENGTH = 300
_LABEL_DEPTH = 4


class Extents:
    """The run of blocks inside each element."""

    def __init__(self, blocks: list[Block], nodes: list[Node]) -> None:
        self._blocks, self._nodes = blocks, nodes
        self.starts, self.ends = [len(blocks)] * len(nodes), [0] * len(nodes)
        for number, block in enumerate(blocks):
            if block.node >= 0:
                self.starts[block.node] = min(self.starts[block.node], number)
                self.ends[block.node] = number + 1
        for node in range(len(nodes) - 1, 0, -1):
            parent = nodes[node].parent
            if self.ends[node]:
                self.starts[parent] = min(self.starts[parent], self.starts[node])
                self.ends[parent] = max(self.ends[parent], self.ends[node])

    def around(self, first: int, last: int) -> int:
        """The smallest element that holds both blocks, or -1."""
        node = self._blocks[first].node
        while node >= 0 and self.ends[node] <= last:
            node = self._nodes[node].parent
        return node

    def panel_end(self, label: int) -> int:
        """Where the element that holds a label and the block after it ends."""
        node = self.around(label, label + 1)
        return self.ends[node] if node >= 0 else len(self._blocks)


def mark_labels(blocks: list[Block], nodes: list[Node]) -> None:
    """The button of an accordion is a label, as a `summary` is."""
    for block in blocks:
        is_plain = block.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM)
        is_label = is_plain and block.region is Region.MAIN and len(block.text) <= MAX_LABEL_LENGTH
        if is_label and _opens_panel(block, nodes) and any(map(str.isalpha, block.text)):
            block.kind, block.level = BlockKind.QUESTION, QUESTION_LEVEL


def _opens_panel(block: Block, nodes: list[Node]) -> bool:
    number = block.node
    for _ in range(_LABEL_DEPTH):
        parent, tag, hints, attributes = nodes[number]
        if tag in ("button", "dt") or attributes.get("role") in ("button", "tab"):
            in_accordion = (
                tag != "dt"
                and class_names.ACCORDION.search(hints)
                and "aria-expanded" in attributes
            )
            return block.text[-1] in "?？؟" or bool(in_accordion)
        number = max(parent, 0)
    return False


def add_trails(blocks: list[Block], nodes: list[Node]) -> None:
    """Each region has its own headings, so a footer does not fall under the last one above it."""
    extents = Extents(blocks, nodes)
    above: dict[Region, list[Block]] = {}
    panel_end = 0
    for number, block in enumerate(blocks):
        headings = above.setdefault(block.region, [])
        if number >= panel_end and headings and headings[-1].kind is BlockKind.QUESTION:
            headings.pop()
        is_heading = block.kind in (BlockKind.HEADING, BlockKind.QUESTION)
        while is_heading and headings and headings[-1].level >= block.level:
            headings.pop()
        block.trail = tuple([heading.text for heading in headings])
        if is_heading:
            headings.append(block)
        if block.kind is BlockKind.QUESTION:
            panel_end = extents.panel_end(number)
