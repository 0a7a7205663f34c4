"""A document's text by heading."""

from collections.abc import Iterable
from itertools import groupby

from ...core.document import Block, BlockKind, Document
from ...core.page import Section
from .markdown import markdown_of


def sections_of(blocks: Iterable[Block], document: Document) -> tuple[Section, ...]:
    runs = ((trail, list(run)) for trail, run in groupby(blocks, section_trail))
    return tuple(
        Section(
            url=document.url,
            trail=trail,
            text="\n".join(block.text for block in run),
            markdown=markdown_of(run, document),
        )
        for trail, run in runs
    )


def section_trail(block: Block) -> tuple[str, ...]:
    is_heading = block.kind in (BlockKind.HEADING, BlockKind.QUESTION)
    return (*block.trail, block.text) if is_heading else block.trail
