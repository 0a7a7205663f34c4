"""PDFs as Documents."""

import re
from functools import partial
from zlib import crc32

from ...core.document import Block, BlockKind, Document
from ...core.errors import Unreadable
from ...core.isolation import OverLimit, isolated
from ...core.page import Page
from ...core.skips import Skip
from ...core.urls import path_segments
from ...language.text import squash
from .pdf_layout import LINE_END_HYPHEN
from .pdf_text import read_pdf

MAX_PAGES = 300
_SECONDS, _SECONDS_PER_MIB = 30, 10
_MEMORY = 400 * 2**20
_HEADER = re.compile(rb"(?:\xef\xbb\xbf|[\s\0])*%PDF-")
_HEADER_WITHIN = 1024


def is_pdf(page: Page) -> bool:
    """Readers accept other bytes before the header, such as a server's warning."""
    start = page.body[:_HEADER_WITHIN]
    is_declared = page.media_type == "application/pdf" or page.url.lower().endswith(".pdf")
    return bool(_HEADER.match(start)) or (is_declared and b"%PDF-" in start)


def parse_pdf(page: Page, max_pages: int = MAX_PAGES) -> Document:
    """Each page with text is one block, whose `level` is the page's number.

    The file is opened in another process, so that a bomb costs only that one.
    """
    try:
        pdf = isolated(
            partial(read_pdf, page.body, max_pages),
            seconds=_SECONDS + _SECONDS_PER_MIB * (len(page.body) // 2**20),
            memory=_MEMORY + 4 * len(page.body),
        )
    except OverLimit:
        raise Unreadable(Skip.PDF_BOMB) from None
    blocks = [
        Block(
            BlockKind.PARAGRAPH,
            text,
            trail=(f"Page {number}",),
            level=number,
            fingerprint=crc32(text.encode()),
        )
        for number, text in enumerate(map(_tidy, _dehyphenated(pdf.pages)), 1)
        if text
    ]
    if not blocks:
        raise Unreadable("a PDF without text, probably scanned")
    return Document(
        url=page.url,
        group=page.group,
        title=pdf.title or squash("".join(path_segments(page.url)[-1:])),
        meta={"author": pdf.author} if pdf.author else {},
        blocks=blocks,
        bookmarks=pdf.bookmarks,
    )


def _tidy(text: str) -> str:
    return "\n".join(filter(None, map(squash, text.split("\n"))))


def _dehyphenated(texts: list[str]) -> list[str]:
    """A hyphen at a line's end stays after a whole word, unless the document also joins the two."""
    texts = [text.replace(f"{LINE_END_HYPHEN}\n", LINE_END_HYPHEN) for text in texts]
    used = set(re.findall(rf"[\w{LINE_END_HYPHEN}]+", " ".join(texts).lower()))

    def mended(split: re.Match[str]) -> str:
        first, second = split[1].lower(), split[2].lower()
        is_compound = first + second not in used and first in used and len(first) > 3
        is_range = first[-1].isdigit() or second[0].isdigit()
        return f"{split[1]}{'-' if is_compound or is_range else ''}{split[2]}"

    split_word = re.compile(rf"\b(\w+){LINE_END_HYPHEN}(\w+)")
    return [split_word.sub(mended, text).replace(LINE_END_HYPHEN, "-") for text in texts]
