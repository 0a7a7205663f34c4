"""A receipt: the question with its phrasings, and a digest of the facts that answered it.

It is all in the text, so issuing one needs no write and no secret. Anyone can forge one, and gains
only an answer that they could have asked for.
"""

import zlib
from base64 import b64decode, urlsafe_b64encode
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from ...core.answers import MAX_PHRASING_LENGTH, MAX_PHRASINGS, MAX_QUERY_LENGTH
from ...core.shape import compact_json

VERSION = "r2"
_FIRST_VERSION = "r1"
MAX_LENGTH = 11_000
_DIGEST_SIZE = 8
_MAX_BYTES = 8192
_SEPARATOR = b"\xff"
"""Between the question and each phrasing. UTF-8 never has this byte."""


class Receipt(NamedTuple):
    question: str
    facts: bytes
    evidence: bytes
    """Of all that a model was shown. While that is the same, the model need not be asked again."""
    phrasings: tuple[str, ...] = ()
    is_first_version: bool = False

    def __str__(self) -> str:
        texts = _SEPARATOR.join(text.encode() for text in (self.question, *self.phrasings))
        packed = zlib.compress(self.facts + self.evidence + texts, 9)
        version = _FIRST_VERSION if self.is_first_version else VERSION
        return f"{version}_{urlsafe_b64encode(packed).decode().rstrip('=')}"


def fingerprint(site: str, parts: Iterable[str]) -> bytes:
    return sha256(compact_json([site, *sorted(set(parts))]).encode()).digest()[:_DIGEST_SIZE]


def read_receipt(text: str) -> Receipt | None:
    """None for anything but a whole receipt of a known version. zlib's checksum tells damage."""
    version, _, body = text.strip().partition("_")
    if version not in (VERSION, _FIRST_VERSION) or len(text) > MAX_LENGTH:
        return None
    unpacker = zlib.decompressobj()
    try:
        packed = b64decode(body + "=" * (-len(body) % 4), altchars="-_", validate=True)
        data = unpacker.decompress(packed, _MAX_BYTES)
        question, *phrasings = map(bytes.decode, data[2 * _DIGEST_SIZE :].split(_SEPARATOR))
    except (ValueError, zlib.error):
        return None
    if not unpacker.eof or unpacker.unused_data or not _could_be_asked(question, phrasings):
        return None
    facts, evidence = data[:_DIGEST_SIZE], data[_DIGEST_SIZE : 2 * _DIGEST_SIZE]
    return Receipt(question, facts, evidence, tuple(phrasings), version == _FIRST_VERSION)


def _could_be_asked(question: str, phrasings: list[str]) -> bool:
    return (
        0 < len(question.strip()) <= MAX_QUERY_LENGTH
        and len(phrasings) <= MAX_PHRASINGS
        and all(len(phrasing) <= MAX_PHRASING_LENGTH for phrasing in phrasings)
    )
