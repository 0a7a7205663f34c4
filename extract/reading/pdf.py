"""PDFs as Documents."""

import threading
from contextlib import closing
from zlib import crc32

import pypdfium2

from ...core.document import Block, BlockKind, Document
from ...core.errors import Unreadable
from ...core.page import Page
from ...core.urls import path_segments
from ...language.text import squash

MAX_PAGES = 300
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents


def is_pdf(page: Page) -> bool:
    return page.body.startswith(b"%PDF-")


def parse_pdf(page: Page) -> Document:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(page.body)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise Unreadable(f"a PDF of more than {MAX_PAGES} pages")
            title = squash(pdf.get_metadata_value("Title"))
            texts = [sheet.get_textpage().get_text_bounded() for sheet in pdf]
    except pypdfium2.PdfiumError:
        raise Unreadable("an encrypted or broken PDF") from None
    blocks = [
        Block(BlockKind.PARAGRAPH, text, trail=(f"Page {n}",), fingerprint=crc32(text.encode()))
        for n, lines in enumerate(texts, 1)
        if (text := "\n".join(filter(None, map(squash, lines.splitlines()))))
    ]
    name = "".join(path_segments(page.url)[-1:])
    return Document(url=page.url, group=page.group, title=title or name, blocks=blocks)
