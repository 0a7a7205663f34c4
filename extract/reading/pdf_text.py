"""The words of a PDF and where they stand, from PDFium."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ...core.document import Bookmark
from ...core.errors import Unreadable
from ...language.text import shorten, squash
from .pdf_ink import drawing_of
from .pdf_layout import LINE_END_HYPHEN, Piece, reading_order

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage, PdfTextPage

MAX_CHARACTERS = 50_000_000
MAX_BOOKMARKS = 20_000
_MAX_BOOKMARK_LENGTH = 120
_MAX_DRAWN_PAGES = 300
"""Drawing nearly triples the time, so a longer book is not searched for unseen words."""
_WORD = re.compile(rf"[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
_LATIN = re.compile("[!-ÿ€]")
_QUARTER = math.pi / 2


class PdfText(NamedTuple):
    title: str
    author: str
    pages: list[str]
    bookmarks: list[Bookmark]


def read_pdf(body: bytes, max_pages: int) -> PdfText:
    """Call it through `isolated`: PDFium is not thread-safe, and a file can exhaust memory."""
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        pdf = PdfDocument(body)
    except PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable("an encrypted PDF" if locked else "a broken PDF") from None
    if len(pdf) > max_pages:
        raise Unreadable(f"a PDF of more than {max_pages} pages")
    pages, length = [""] * len(pdf), 0
    for number in range(len(pdf)):
        with suppress(PdfiumError), closing(pdf[number]) as page:  # a broken page costs only itself
            pages[number] = _text_of(page, draws=len(pdf) <= _MAX_DRAWN_PAGES)
        if (length := length + len(pages[number])) > MAX_CHARACTERS:
            raise Unreadable(f"a PDF of more than {MAX_CHARACTERS:,} characters")
    title, author = (_decoded(partial(pdf.get_metadata_value, key)) for key in ("Title", "Author"))
    return PdfText(title, author, pages, list(_bookmarks(pdf)))


def _decoded(read: Callable[[], str]) -> str:
    """Empty for a string that is not valid UTF-16."""
    try:
        return squash(read())
    except UnicodeError:
        return ""


def _bookmarks(pdf: "PdfDocument") -> Iterator[Bookmark]:
    """Those that lead to a page of this file."""
    trail: tuple[str, ...] = ()
    for entry in islice(pdf.get_toc(), MAX_BOOKMARKS):
        trail = (*trail[: entry.level], shorten(_decoded(entry.get_title), _MAX_BOOKMARK_LENGTH))
        target = entry.get_dest()
        index = target.get_index() if target else None
        if index is not None and trail[-1]:
            yield Bookmark(trail, index + 1)


def _text_of(page: "PdfPage", *, draws: bool) -> str:
    """Text that runs in another direction, such as a margin note, follows the main text."""
    by_direction: dict[int, list[Piece]] = defaultdict(list)
    for turns, word in _words(page, draws):
        by_direction[turns].append(word)
    return "\n".join(map(reading_order, sorted(by_direction.values(), key=len, reverse=True)))


def _words(page: "PdfPage", draws: bool) -> Iterator[tuple[int, Piece]]:
    """The words that a reader can see, in drawing order, each turned upright by quarter turns."""
    from pypdfium2 import raw

    left, bottom, right, top = page.get_bbox()
    textpage, first, last = page.get_textpage(), raw.FS_RECTF(), raw.FS_RECTF()
    handle, count = textpage.raw, textpage.count_chars()
    text = textpage.get_text_range()
    if len(text) != count:  # PDFium has left characters out, so offsets would not be indexes
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(LINE_END_HYPHEN if code == 2 else chr(min(code, 0x10FFFF)) for code in codes)
    drawing = drawing_of(page) if draws and text.strip() else None
    for word in _WORD.finditer(text):
        raw.FPDFText_GetLooseCharBox(handle, word.start(), first)
        raw.FPDFText_GetLooseCharBox(handle, word.end() - 1, last)
        x0, x1 = min(first.left, last.left), max(first.right, last.right)
        y0, y1 = min(first.bottom, last.bottom), max(first.top, last.top)
        if not (left <= (x0 + x1) / 2 <= right and bottom <= (y0 + y1) / 2 <= top):
            continue
        if drawing and drawing.is_blank(x0, y0, x1, y1) and _can_be_drawn(textpage, word):
            continue
        turns = round(raw.FPDFText_GetCharAngle(handle, word.start()) / _QUARTER) % 4
        if not turns and first.bottom - last.top > -0.1 * (first.top - first.bottom):
            turns = 1  # upright letters from top to bottom, as in Japanese
        box = (
            (x0, x1, -y1, -y0),
            (-y1, -y0, -x1, -x0),
            (-x1, -x0, y0, y1),
            (y0, y1, x0, x1),
        )[turns]
        letters = word[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        yield turns, Piece(letters, *box, word.start())


def _can_be_drawn(textpage: "PdfTextPage", word: re.Match[str]) -> bool:
    """False if this machine may lack the letters. PDFium has Latin fonts of its own."""
    from pypdfium2 import raw

    font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(textpage.raw, word.start()))
    return bool(_LATIN.search(word[0])) or raw.FPDFFont_GetIsEmbedded(font) == 1
