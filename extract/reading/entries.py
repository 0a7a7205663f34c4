"""A reference page's outline: its headings, and the entries that stand under them.

An entry is a term of a definition list, such as a function's signature, or a line in bold that a
link can point to. It is a section of its own, though it has no heading.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...core.document import CODE_TAGS, Block, BlockKind, Document
from ...language.text import shorten, squash

MAX_TITLE_LENGTH = 120
MAX_BOLD_LINE_LENGTH = 300
LONG_LIST_LENGTH = 4000
"""In a longer definition list, a term is an entry even without an anchor."""
_BOLD_TAGS = ("b", "strong", "dfn", *CODE_TAGS)
_HEADINGS = (BlockKind.HEADING, BlockKind.QUESTION)
_LONG_PARAMETERS = re.compile(r"(?<=\w)\(.{60,}")
_TRAILING_LINKS = re.compile(r"(?:\s?(?:[¶§🔗]|\[source\])|\s#){1,3}$")


class Outlined(NamedTuple):
    block: Block
    trail: tuple[str, ...]
    """The titles of the headings and entries that the block is in, outermost first."""
    is_title: bool
    """The block is a heading, or names an entry."""


class _Entry(NamedTuple):
    title: str
    container: int
    """The element that holds the entry and its siblings."""


def outlined(blocks: Sequence[Block], document: Document) -> Iterator[Outlined]:
    """Each block, with its place in the outline."""
    lists = [_list_of_term(block, document) for block in blocks]
    long_lists = _long_lists(blocks, lists)
    entries: list[_Entry] = []
    headings: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    for number, (block, term_list) in enumerate(zip(blocks, lists, strict=True)):
        is_title = block.kind in _HEADINGS
        above = (*block.trail, block.text) if is_title else block.trail
        if above != headings:
            entries, headings, titles = [], above, tuple(map(_title, above))
        while entries and not _holds(entries[-1].container, block, document):
            entries.pop()
        container = -1
        if term_list >= 0 and not is_title:
            is_sibling = bool(entries) and entries[-1].container == term_list
            if is_sibling and lists[number - 1] == term_list:  # another name for the same entry
                is_title = True
            elif is_sibling or block.anchors or (term_list in long_lists and not entries):
                container = term_list
        elif not is_title and _is_bold_line(block, document):
            container = document.nodes[block.node].parent
        if container >= 0:
            entries = [entry for entry in entries if entry.container != container]
            entries.append(_Entry(_title(block.text.partition("\n")[0]), container))
            is_title = True
        yield Outlined(block, titles + tuple(entry.title for entry in entries), is_title)


def from_anchor(blocks: Sequence[Block], document: Document, name: str) -> list[Block]:
    """The blocks from an anchor to the end of its section, with its subsections."""
    found: list[Block] = []
    within: tuple[str, ...] = ()
    for block, trail, _ in outlined(blocks, document):
        if found and trail[: len(within)] != within:
            break
        if not found and name in dict(block.anchors):
            found, within = [block], trail
        elif found:
            found.append(block)
    return found


def _title(text: str) -> str:
    """Without permalinks, or a long list of parameters."""
    title = _TRAILING_LINKS.sub("", squash(text)).rstrip(";")
    return shorten(_LONG_PARAMETERS.sub("(…)", title), MAX_TITLE_LENGTH)


def _list_of_term(block: Block, document: Document) -> int:
    """The element around the `dt` that the block is in, or -1. A footnote's number is no term."""
    if block.node < 0:
        return -1
    node = document.nodes[block.node]
    if node.tag != "dt" and node.parent >= 0:
        node = document.nodes[node.parent]
    return node.parent if node.tag == "dt" and any(map(str.isalpha, block.text)) else -1


def _long_lists(blocks: Sequence[Block], lists: list[int]) -> set[int]:
    """Only definitions count, since a table of contents can be a list of terms alone."""
    lengths = (len(b.text) * (own < 0) for b, own in zip(blocks, lists, strict=True))
    starts: dict[int, int] = {}
    return {
        own
        for own, reached in zip(lists, accumulate(lengths), strict=True)
        if own >= 0 and reached - starts.setdefault(own, reached) > LONG_LIST_LENGTH
    }


def _is_bold_line(block: Block, document: Document) -> bool:
    """Whether the block has an anchor, is short, and is mostly bold or code from its start."""
    if not block.anchors or len(block.text) > MAX_BOLD_LINE_LENGTH or block.rows:
        return False
    bold = [span for span in block.spans if document.nodes[span.node].tag in _BOLD_TAGS]
    covered = {place for span in bold for place in range(span.start, span.end)}
    return 0 in covered and 2 * len(covered) > len(block.text)


def _holds(container: int, block: Block, document: Document) -> bool:
    node = block.node
    while node > container:  # a parent's number is lower than its children's
        node = document.nodes[node].parent
    return node == container
