"""Blocks as Markdown."""

import re
from collections.abc import Iterable

from ...core.document import STRUCK_TAGS, Block, BlockKind, Document, Node
from ...core.markdown import escape, link, one_line

_CODE_TAGS = ("code", "kbd", "samp", "tt")
_CODE_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#]+)")


def markdown_of(blocks: Iterable[Block], document: Document) -> str:
    parts: list[str] = []
    previous = None
    for block in blocks:
        if parts:
            parts.append("\n" if block.kind is previous is BlockKind.ITEM else "\n\n")
        parts.append(_block(block, document))
        previous = block.kind
    return "".join(parts)


def _block(block: Block, document: Document) -> str:
    match block.kind:
        case BlockKind.CODE:
            fence = _fence(block.text, least=3)
            hints = document.nodes[block.node].hints if block.node >= 0 else ""
            language = _CODE_LANGUAGE.search(hints)
            return f"{fence}{language[1] if language else ''}\n{block.text}\n{fence}"
        case BlockKind.TABLE:
            return _table(block.rows)
        case BlockKind.HEADING | BlockKind.QUESTION:
            rank = block.level if block.kind is BlockKind.HEADING else min(len(block.trail) + 2, 6)
            return f"{'#' * rank} {_inline(block, document)}".replace("\n", " ")
        case BlockKind.ITEM:
            indent = "  " * (block.level - 1)
            return f"{indent}- " + _inline(block, document).replace("\n", f"\n{indent}  ")
        case _:
            return _inline(block, document)


def _fence(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _table(rows: tuple[tuple[str, ...], ...]) -> str:
    lines = [[one_line(cell).replace("|", r"\|") for cell in row] for row in rows]
    lines.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _inline(block: Block, document: Document) -> str:
    parts, done = [], 0
    for span in sorted(block.spans, key=lambda s: (s.start, -s.end, s.node)):
        text = block.text[span.start : span.end]
        words = text.strip()
        if span.start >= done and words:
            marked = _marked(words, document.nodes[span.node], document.url)
            if marked:
                start = span.start + text.index(words)
                parts += [escape(block.text[done:start]), marked]
                done = start + len(words)
    return "".join([*parts, escape(block.text[done:])])


def _marked(words: str, node: Node, page_url: str) -> str:
    if node.tag in _CODE_TAGS:
        fence = _fence(words, least=1)
        return f"{fence} {words} {fence}" if "`" in words else f"`{words}`"
    if node.tag in STRUCK_TAGS:
        return f"~~{escape(words)}~~"
    target = node.attributes.get("href", "") if node.tag == "a" else ""
    return link(words, target) if target.startswith("http") and target != page_url else ""
