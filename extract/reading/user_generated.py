"""Text that the site shows but did not write: reviews, comments and testimonials."""

import re

from ...core.document import Block, Document

_NAMES = re.compile(r"testimonial|(?<!p)review|comment(?!s?-(?:open|closed))")
_LEVELS = 4


def is_user_generated(document: Document, block: Block) -> bool:
    quoted = block.node >= 0 and document.nodes[block.node].tag == "blockquote"
    return quoted or bool(_NAMES.search(document.hints_around(block, _LEVELS)))
