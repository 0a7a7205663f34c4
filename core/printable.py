"""Dropping the characters by which text could drive a terminal, or read otherwise than it looks."""

import re

UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f"  # controls, except the tab and the line feed
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # direction marks
    "\ud800-\udfff"  # halves of a surrogate pair
    "\U000e0000-\U000e01ef]"  # tags and selectors, which can spell a hidden message
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return text if text.isascii() and text.isprintable() else UNPRINTABLE.sub("", text)


def xml_text(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return _NOT_XML.sub("", text)
