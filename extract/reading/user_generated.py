"""Text that the site shows but did not write: reviews, comments and testimonials."""

from ...core.document import Block, Document
from . import class_names

_LEVELS = 4


def is_user_generated(document: Document, block: Block) -> bool:
    quoted = block.node >= 0 and document.nodes[block.node].tag == "blockquote"
    return quoted or bool(class_names.USER_GENERATED.search(document.hints_around(block, _LEVELS)))
