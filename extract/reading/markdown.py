"""Blocks as Markdown, and a document as sections under its headings."""

import re
from collections.abc import Iterable
from itertools import groupby, islice, pairwise

from ...core.document import CODE_TAGS, Block, BlockKind, Document, Node, Span
from ...core.markdown import escape, link, one_line
from ...core.page import Section
from . import class_names
from .user_generated import is_user_generated

_NO_LANGUAGE = ("default", "none", "plaintext")
_MAX_REPEATED_LENGTH = 60
"""A longer cell, such as a footnote, is written once in a row however many columns it spans."""
_PERMALINKS = ("¶", "#", "§", "🔗")
_NEAR = 4  # elements between a block and the list item, link or quotation that it is part of


def markdown_of(blocks: Iterable[Block], document: Document) -> str:
    parts: list[str] = []
    previous: Block | None = None
    for block in blocks:
        if previous and _is_option(previous, document) and _is_option(block, document):
            parts += [" / ", _inline(block, document)]
        else:
            if previous:
                parts.append("\n" if block.kind is previous.kind is BlockKind.ITEM else "\n\n")
            parts.append(_block(block, previous, document))
        previous = block
    return "".join(parts)


def _block(block: Block, previous: Block | None, document: Document) -> str:
    match block.kind:
        case BlockKind.CODE:
            fence = _fence(block.text, least=3)
            return f"{fence}{_language(block, document)}\n{block.text}\n{fence}"
        case BlockKind.TABLE:
            return _table(block, document)
        case BlockKind.HEADING | BlockKind.QUESTION:
            return _heading(block, document)
        case BlockKind.ITEM:
            return _item(block, previous, document)
        case _:
            text = _inline(block, document)
            is_quoted = _nearest("blockquote", block, document) >= 0
            return "> " + text.replace("\n", "\n> ") if is_quoted else text


def _is_option(block: Block, document: Document) -> bool:
    return block.node >= 0 and document.nodes[block.node].tag == "option"


def _nearest(tag: str, block: Block, document: Document) -> int:
    for number in islice(document.ancestors(block.node), _NEAR):
        if document.nodes[number].tag == tag:
            return number
    return -1


def _fence(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _language(block: Block, document: Document) -> str:
    for number in islice(document.ancestors(block.node), _NEAR):
        if found := class_names.CODE_LANGUAGE.search(document.nodes[number].hints):
            return "" if found[1] in _NO_LANGUAGE else found[1]
    return ""


def _heading(block: Block, document: Document) -> str:
    rank = block.level if block.kind is BlockKind.HEADING else min(len(block.trail) + 2, 6)
    words = _inline(block, document)
    card = _nearest("a", block, document)
    if card >= 0:  # a whole card is one link, which its heading stands for
        words = _marked(block.text, document.nodes[card], document.url) or words
    return f"{'#' * rank} {words}".replace("\n", " ")


def _item(block: Block, previous: Block | None, document: Document) -> str:
    """Indented far enough to nest under a numbered item too."""
    outer = (
        [document.nodes[n].tag for n in document.ancestors(block.node)] if block.level > 1 else []
    )
    lists = [tag for tag in outer if tag in ("ol", "ul")][1:]
    indent = "".join("    " if tag == "ol" else "  " for tag in lists) or "  " * (block.level - 1)
    marker = f"{block.ordinal}. " if block.ordinal else "- "
    hanging = indent + " " * len(marker)
    item = _nearest("li", block, document)
    # Nodes are numbered in order, so a block that is not before the item's start is inside it.
    start = hanging if previous and 0 <= item <= previous.node else ""
    return (start or indent + marker) + _inline(block, document).replace("\n", f"\n{hanging}")


def _table(block: Block, document: Document) -> str:
    lines = [[one_line(cell) for cell in row] for row in block.rows]
    spans = sorted(block.spans, reverse=True)
    starts = {(cell.row, cell.column) for cell in block.cells}
    for number, row in enumerate(block.rows):
        for column, (left, text) in enumerate(pairwise(row), 1):
            if len(text) > _MAX_REPEATED_LENGTH and text == left and (number, column) not in starts:
                lines[number][column] = ""
    for cell in block.cells:
        inside = []
        while spans and spans[-1].start < cell.end:
            inside.append(spans.pop())
        if document.nodes[cell.node].is_struck:
            inside.append(Span(cell.start, cell.end, cell.node))
        if inside:
            lines[cell.row][cell.column] = _run(block.text, cell.start, cell.end, inside, document)
    lines.insert(1, ["---"] * len(lines[0]))
    rows = (" | ".join(cell.replace("|", r"\|") for cell in line) for line in lines)
    return "\n".join(f"| {row} |" for row in rows)


def _inline(block: Block, document: Document) -> str:
    around = islice(document.ancestors(block.node), _NEAR)
    if any(document.nodes[number].is_struck for number in around):
        return f"~~{escape(block.text)}~~"
    if not block.spans:
        return escape(block.text)
    return _run(block.text, 0, len(block.text), block.spans, document)


def _run(text: str, done: int, end: int, spans: Iterable[Span], document: Document) -> str:
    parts = []
    for span in sorted(spans, key=lambda s: (s.start, -s.end, s.node)):
        words = text[span.start : span.end].strip()
        if span.start >= done and words:
            node = document.nodes[span.node]
            start = text.index(words, span.start)
            marked = _marked(words, node, document.url)
            if marked or (node.tag == "a" and words in _PERMALINKS):
                # A "!" before a link would make an image of it.
                before = escape(text[done:start])
                is_image = before.endswith("!") and marked.startswith("[")
                parts += [before[:-1] + r"\!" if is_image else before, marked]
                done = start + len(words)
    return "".join([*parts, escape(text[done:end])])


def _marked(words: str, node: Node, page_url: str) -> str:
    if node.tag in CODE_TAGS:
        fence, code = _fence(words, least=1), words.replace("\n", " ")
        return f"{fence} {code} {fence}" if "`" in code else f"`{code}`"
    if node.is_struck:
        return f"~~{escape(words)}~~"
    target = node.attributes.get("href", "") if node.tag == "a" else ""
    return link(words, target) if target.startswith("http") and target != page_url else ""


def sections_of(blocks: Iterable[Block], document: Document) -> tuple[Section, ...]:
    runs = ((trail, list(run)) for trail, run in groupby(blocks, section_trail))
    return tuple(
        Section(
            url=document.url,
            trail=trail,
            text="\n".join(block.text for block in run),
            markdown=markdown_of(run, document),
            borrowed=_borrowed_lines(run, document),
        )
        for trail, run in runs
    )


def _borrowed_lines(blocks: list[Block], document: Document) -> tuple[int, ...]:
    marks: list[bool] = []
    for block in blocks:
        marks += [is_user_generated(document, block)] * (block.text.count("\n") + 1)
    return tuple(line for line, marked in enumerate(marks) if marked)


def section_trail(block: Block) -> tuple[str, ...]:
    is_heading = block.kind in (BlockKind.HEADING, BlockKind.QUESTION)
    return (*block.trail, block.text) if is_heading else block.trail
