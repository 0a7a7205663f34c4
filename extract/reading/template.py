"""The site's template: blocks that recur across pages in the same position."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from ...core.document import Block, BlockKind, Document, Region

MIN_PAGES = 3
MIN_SHARE = 0.3
MIN_RUN_LENGTH = 200
"""A shorter recurring run in the main text, such as a price and "Sold out", is the page's own."""


def learn_template(pages: Iterable[Document]) -> frozenset[int]:
    seen: Counter[int] = Counter()
    count = 0
    for page in pages:
        seen.update({block.fingerprint for block in page.blocks})
        count += 1
    least = max(MIN_PAGES, count * MIN_SHARE)
    return frozenset(fingerprint for fingerprint, times in seen.items() if times >= least)


def mark_template(document: Document, template: frozenset[int]) -> None:
    def recurs(block: Block) -> tuple[bool, bool]:
        return block.fingerprint in template, block.region is Region.MAIN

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
