"""A parsed page in little space: to pass between processes, and to hold by the thousand."""

import pickle
from dataclasses import dataclass
from typing import Self

from ...core.compression import compress, decompress
from ...core.document import Document
from ...core.page import Page
from .parse import parse
from .template import Fingerprints


@dataclass(frozen=True, slots=True)
class PackedDocument:
    """A compressed Document. It lasts for one run, and is never stored."""

    url: str
    fingerprints: Fingerprints
    """So that a template can be learnt without unpacking."""
    content: bytes

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.url, Fingerprints.of(document), compress(pickle.dumps(document)))

    def unpack(self) -> Document:
        return pickle.loads(decompress(self.content))


def parse_packed(page: Page) -> PackedDocument:
    return PackedDocument.of(parse(page))
