"""Choosing the main content of a page that has no site around it to show a template."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
import trafilatura

from ...core.document import Block, BlockKind, Document, Region
from ...core.page import Page, PageType
from ..reading.parse import html_tree, utf8_html
from .evidence import Neighbourhood, Numbers, evidence_of
from .trees import trained_trees

LENIENCY = 0.8
"""Losing a fact is worse than keeping a stray line."""
MIN_LENGTH = 600
"""A page with less text than this in its main region has too little to choose from."""
MIN_PROSE_LENGTH = 40
MAX_GAP = 2
MAX_HOLE = 8
MAX_BLOCKS_TO_PRICE = 12
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€£¥₹]")
_READ_WHOLE = (PageType.CONTACT, PageType.PRICING, PageType.POLICY, PageType.FAQ)
"""On these, the shortest line may be the one that is wanted."""
_HEADINGS = (BlockKind.HEADING, BlockKind.QUESTION)
_EXACT = (BlockKind.CODE, BlockKind.TABLE)


def choose(blocks: list[Block], likelihoods: Numbers, page_type: PageType) -> list[bool]:
    in_main = [block.region is Region.MAIN for block in blocks]
    sizes = np.array([len(block.text) for block in blocks])
    kept: list[bool] = (likelihoods >= LENIENCY * _cut(sizes, likelihoods)).tolist()
    if sizes[in_main].sum() < MIN_LENGTH:
        is_amiss = sizes[kept].sum() > MIN_LENGTH  # the page's text is in an `aside` or a `header`
        regions = (Region.MAIN, _region_of_text(blocks))
        pairs = zip(blocks, kept, strict=True)
        kept = [block.region in regions or (keep and is_amiss) for block, keep in pairs]
    elif page_type in _READ_WHOLE:
        first = next(iter(_lead(blocks)), 0)
        last = len(blocks) if page_type is PageType.CONTACT else np.flatnonzero(kept)[-1]
        kept = [keep or (in_main[n] and first <= n <= last) for n, keep in enumerate(kept)]
    for number in (*_lead(blocks), *_gaps(blocks, kept), *_priced_holes(blocks, kept)):
        kept[number] = True
    for number in range(len(blocks) - 2, -1, -1):  # text keeps the headings above it
        block, below = blocks[number], blocks[number + 1]
        if block.kind in _HEADINGS and kept[number + 1] and block.text in below.trail:
            kept[number] = True
    return kept


def _region_of_text(blocks: list[Block]) -> Region:
    """The main region, unless it is nearly empty and a theme has put a short article elsewhere."""
    main = sum(len(block.text) for block in blocks if block.region is Region.MAIN)
    titled = {b.region for b in blocks if b.kind is BlockKind.HEADING and b.level == 1}
    prose: Counter[Region] = Counter()
    for block in blocks:
        if len(block.text) >= MIN_PROSE_LENGTH and block.region in (Region.ASIDE, *titled):
            prose[block.region] += len(block.text)
    region, length = prose.most_common(1)[0] if prose else (Region.MAIN, 0)
    return region if 2 * main < length < 2 * MIN_LENGTH else Region.MAIN


def _cut(sizes: Numbers, likelihoods: Numbers) -> float:
    """The least likelihood to keep, for the best expected balance of precision and recall."""
    order = np.argsort(-likelihoods)
    right = (likelihoods * sizes)[order].cumsum()
    return float(likelihoods[order[np.argmax(right / (sizes[order].cumsum() + right[-1]))]])


def _lead(blocks: list[Block]) -> list[int]:
    """The title, and the first price under it."""
    titles = [n for n, b in enumerate(blocks) if b.kind is BlockKind.HEADING and b.level == 1]
    titles = [n for n in titles if blocks[n].region is Region.MAIN][:1] or titles[:1]
    below = (n for t in titles for n in range(t + 1, min(t + MAX_BLOCKS_TO_PRICE, len(blocks))))
    prices = [n for n in below if blocks[n].region is Region.MAIN and _PRICE.search(blocks[n].text)]
    return titles + prices[:1]


def _gaps(blocks: list[Block], kept: list[bool]) -> list[int]:
    """Code and tables beside kept text, and items that would leave a hole in a kept list."""
    found = []
    for number, block in enumerate(blocks):
        before = range(max(number - MAX_GAP, 0), number)
        after = range(number + 1, min(number + 1 + MAX_GAP, len(blocks)))
        if block.kind in _EXACT and block.region is Region.MAIN:
            is_gap = any(kept[n] for n in (*before, *after))
        else:
            is_gap = block.kind is BlockKind.ITEM and all(
                any(kept[n] and blocks[n].kind is BlockKind.ITEM for n in side)
                for side in (before, after)
            )
        if is_gap:
            found.append(number)
    return found


def _priced_holes(blocks: list[Block], kept: list[bool]) -> list[int]:
    """A few lines with a price between kept ones, such as the head of a plan's card."""
    holes = (range(before + 1, after) for before, after in pairwise(np.flatnonzero(kept)))
    return [
        number
        for hole in holes
        if len(hole) <= MAX_HOLE and any(_PRICE.search(blocks[n].text) for n in hole)
        for number in hole
        if blocks[number].region is Region.MAIN
    ]


def mark_boilerplate(document: Document, page: Page) -> None:
    if document.nodes and document.blocks:  # a PDF has no menus
        likelihoods = trained_trees().likelihoods(page_evidence(document, page))
        kept = choose(document.blocks, likelihoods, document.type)
        for block, keep in zip(document.blocks, kept, strict=True):
            block.template = not keep


def page_evidence(document: Document, page: Page) -> Numbers:
    """The blocks' features. Trafilatura's choice is only one, as it drops prices and lists."""
    article = trafilatura.extract(html_tree(utf8_html(page)), include_comments=False) or ""
    return evidence_of(document, Neighbourhood(document), article)
