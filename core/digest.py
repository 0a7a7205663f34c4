"""Names for content."""

from hashlib import sha256


def digest(content: bytes | str) -> str:
    return sha256(content.encode() if isinstance(content, str) else content).hexdigest()[:32]
