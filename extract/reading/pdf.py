"""PDFs as Documents."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from zlib import crc32

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from ...core.document import Block, BlockKind, Bookmark, Document
from ...core.errors import Unreadable
from ...core.page import Page
from ...core.urls import path_segments
from ...language.text import shorten, squash

MAX_PAGES = 300
MAX_BOOKMARKS = 20_000
_LINE_END_HYPHEN = "\ufffe"  # PDFium's mark where it joined a word that was split across lines
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents


def is_pdf(page: Page) -> bool:
    return page.body.startswith(b"%PDF-")


def parse_pdf(page: Page, max_pages: int = MAX_PAGES) -> Document:
    """Each page with text is one block, whose `level` is the page's number."""
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(page.body)) as pdf:
            if len(pdf) > max_pages:
                raise Unreadable(f"a PDF of more than {max_pages} pages")
            title, author = (squash(pdf.get_metadata_value(key)) for key in ("Title", "Author"))
            texts = [_text_of(sheet) for sheet in pdf]
            bookmarks = list(_bookmarks(pdf))
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY)
        raise Unreadable("an encrypted PDF" if locked else "a broken PDF") from None
    blocks = [
        Block(
            BlockKind.PARAGRAPH,
            text,
            trail=(f"Page {number}",),
            level=number,
            fingerprint=crc32(text.encode()),
        )
        for number, text in enumerate(_dehyphenated(texts), 1)
        if text
    ]
    if not blocks:
        raise Unreadable("a PDF without text, probably scanned")
    return Document(
        url=page.url,
        group=page.group,
        title=title or "".join(path_segments(page.url)[-1:]),
        meta={"author": author} if author else {},
        blocks=blocks,
        bookmarks=bookmarks,
    )


def _bookmarks(pdf: pypdfium2.PdfDocument) -> Iterator[Bookmark]:
    """Those that lead to a page of this file."""
    trail: tuple[str, ...] = ()
    for entry in islice(pdf.get_toc(), MAX_BOOKMARKS):
        trail = (*trail[: entry.level], _title_of(entry))
        target = entry.get_dest()
        index = target.get_index() if target else None
        if index is not None and trail[-1]:
            yield Bookmark(trail, index + 1)


def _title_of(entry: pypdfium2.PdfBookmark) -> str:
    try:
        return shorten(squash(entry.get_title()), 120)
    except UnicodeDecodeError:
        return ""


def _text_of(sheet: pypdfium2.PdfPage) -> str:
    with closing(sheet):
        text = sheet.get_textpage().get_text_range()
    return "\n".join(filter(None, map(squash, text.splitlines())))


def _dehyphenated(texts: list[str]) -> list[str]:
    """A hyphen at a line's end stays after a whole word, unless the document also joins the two."""
    used = set(re.findall(rf"[\w{_LINE_END_HYPHEN}]+", " ".join(texts).lower()))

    def mended(split: re.Match[str]) -> str:
        first, second = split[1].lower(), split[2].lower()
        is_compound = first + second not in used and first in used and len(first) > 3
        return f"{split[1]}{'-' if is_compound else ''}{split[2]}"

    split_word = re.compile(rf"\b(\w+){_LINE_END_HYPHEN}(\w+)")
    return [split_word.sub(mended, text).replace(_LINE_END_HYPHEN, "") for text in texts]
