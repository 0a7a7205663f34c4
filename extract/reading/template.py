"""The site's template: blocks that recur across pages in the same position."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import NamedTuple, Self

from ...core.document import Block, BlockKind, Document, Region

MIN_PAGES = 3
MIN_SHARE = 0.3
MIN_RUN_LENGTH = 200
"""A shorter recurring run in the main text, such as a price and "Sold out", is the page's own."""
_MENU_LABEL = re.compile(r"[^\d@]{1,40}")
_FRAME = (Region.HEADER, Region.NAVIGATION, Region.FOOTER)
"""These need no share of the site: each language and section may have its own."""


class Fingerprints(NamedTuple):
    """The fingerprints of one page's blocks."""

    every: Sequence[int]
    framing: Sequence[int]
    own: int
    """One for all of its main text."""

    @classmethod
    def of(cls, document: Document) -> Self:
        blocks = document.blocks
        return cls(
            every=array("Q", {block.fingerprint for block in blocks}),
            framing=array("Q", {block.fingerprint for block in blocks if block.region in _FRAME}),
            own=hash(tuple(block.fingerprint for block in blocks if block.region is Region.MAIN)),
        )


def learn_template(pages: Iterable[Fingerprints]) -> frozenset[int]:
    # One page at several addresses does not make its own text recur.
    distinct = {page.own: page for page in pages}.values()
    seen = Counter(chain.from_iterable(page.every for page in distinct))
    framing = set(chain.from_iterable(page.framing for page in distinct))
    least = max(MIN_PAGES, len(distinct) * MIN_SHARE)
    return frozenset(
        fingerprint
        for fingerprint, times in seen.items()
        if times >= (MIN_PAGES if fingerprint in framing else least)
    )


def mark_template(document: Document, template: frozenset[int]) -> None:
    def recurs(block: Block) -> tuple[bool, bool]:
        is_menu = block.region is Region.NAVIGATION and _is_link(block, document)
        return is_menu or block.fingerprint in template, block.region is Region.MAIN

    runs = [(key, list(run)) for key, run in groupby(document.blocks, recurs)]
    own = [n for n, ((recurring, in_main), _) in enumerate(runs) if in_main and not recurring]
    for number, ((recurring, in_main), run) in enumerate(runs):
        amid_content = in_main and bool(own) and own[0] < number <= own[-1] + 1
        if not recurring or (amid_content and sum(len(b.text) for b in run) < MIN_RUN_LENGTH):
            continue
        if number + 1 in own:  # a shared heading over the page's own text stays with that text
            while run and run[-1].kind in (BlockKind.HEADING, BlockKind.QUESTION):
                run.pop()
        for block in run:
            block.template = True


def is_in_menu(block: Block, document: Document) -> bool:
    """Whether the block is a menu entry: in a `nav`, or a linked item in the header."""
    if block.region is Region.HEADER and block.kind is BlockKind.ITEM:
        return bool(_MENU_LABEL.fullmatch(block.text)) and _is_link(block, document)
    return block.region is Region.NAVIGATION


def _is_link(block: Block, document: Document) -> bool:
    whole = (span.node for span in block.spans if span.end - span.start == len(block.text))
    return any(document.nodes[node].tag == "a" for node in whole)
