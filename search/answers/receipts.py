"""A receipt: the question, and a digest of the facts that answered it.

It is all in the text, so issuing one needs no write and no secret. Anyone can forge one, and gains
only an answer that they could have asked for.
"""

import zlib
from base64 import b64decode, urlsafe_b64encode
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from ...core.answers import MAX_QUERY_LENGTH
from ...core.shape import compact_json

VERSION = "r1"
MAX_LENGTH = 6000
_DIGEST_SIZE = 8
_MAX_BYTES = 4096


class Receipt(NamedTuple):
    question: str
    facts: bytes
    evidence: bytes
    """Of all that a model was shown. While that is the same, the model need not be asked again."""

    def __str__(self) -> str:
        packed = zlib.compress(self.facts + self.evidence + self.question.encode(), 9)
        return f"{VERSION}_{urlsafe_b64encode(packed).decode().rstrip('=')}"


def fingerprint(site: str, parts: Iterable[str]) -> bytes:
    return sha256(compact_json([site, *sorted(set(parts))]).encode()).digest()[:_DIGEST_SIZE]


def read_receipt(text: str) -> Receipt | None:
    """None for anything but a whole receipt of a known version. zlib's checksum tells damage."""
    version, _, body = text.strip().partition("_")
    if version != VERSION or len(text) > MAX_LENGTH:
        return None
    unpacker = zlib.decompressobj()
    try:
        packed = b64decode(body + "=" * (-len(body) % 4), altchars="-_", validate=True)
        data = unpacker.decompress(packed, _MAX_BYTES)
        question = data[2 * _DIGEST_SIZE :].decode()
    except (ValueError, zlib.error):
        return None
    if (
        not unpacker.eof
        or unpacker.unused_data
        or not 0 < len(question.strip()) <= MAX_QUERY_LENGTH
    ):
        return None
    return Receipt(question, data[:_DIGEST_SIZE], data[_DIGEST_SIZE : 2 * _DIGEST_SIZE])
