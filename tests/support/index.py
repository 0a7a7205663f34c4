"""An index of chunks that a test makes up."""

from agentlayer.core.digest import digest
from agentlayer.search.index.files import IndexFile
from agentlayer.search.index.fts import Index


def index_of(folder, *parts, language="en"):
    """Each part is a list of chunks."""
    keyed = {digest(repr(part)): part.copy for part in parts}
    return Index(IndexFile(folder, digest(repr(parts)), language), lambda: keyed)
