"""The formats that the library reads, and the reader of each."""

import gzip
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..core.document import Document
from ..core.errors import Unreadable
from ..core.isolation import isolated
from ..core.page import Page
from ..extract.reading.pdf import parse_pdf
from .archives import dublin_core, opened
from .bookmarks import by_page
from .epub import read_epub
from .kindle import as_epub
from .office import office_html
from .sectioning import content_of
from .sources import Content, Unit, format_named
from .text_formats import html_document, markdown_document, read_html, text_document

MAX_FILE_BYTES = 500 * 2**20
MAX_PDF_PAGES = 20_000
NO_TEXT = "no text"
_OFFICE_SECONDS, _OFFICE_MEMORY = 60, 2**30
_OFFICE_METADATA = ("docProps/core.xml", "meta.xml")


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def format_of(path: Path) -> str:
    """The format that a file's name says. `changelog.gz` is text."""
    inner = unpacked_name(path)
    return format_named(inner.suffix) or ("txt" if inner != path else "")


def read_file(path: Path) -> Content:
    """Raises Unreadable for what the file holds, and OSError if it cannot be opened."""
    body = _bytes_of(path)
    if body.strip():
        content = FORMATS[format_of(path)](Page(unpacked_name(path).as_uri(), body))
        if content.parts:
            return content
    raise Unreadable(NO_TEXT)


def _bytes_of(path: Path) -> bytes:
    too_large = Unreadable(f"larger than {MAX_FILE_BYTES // 2**20} MiB")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise too_large
    if unpacked_name(path) == path:
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            if file.seek(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:  # seeking holds nothing in memory
                raise too_large
            file.seek(0)
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Unreadable("a broken gzip file") from None


def whole(document: Document) -> Content:
    return content_of(document, Unit.SECTION, [(0, document, document.blocks)])


def _office(named: str, page: Page) -> Content:
    convert = partial(office_html, page.body, named)
    html = isolated(convert, seconds=_OFFICE_SECONDS, memory=_OFFICE_MEMORY + 4 * len(page.body))
    document = html_document(page.url, html)
    with suppress(Unreadable), opened(page.body, named) as archive:  # DOC and RTF are no archives
        for name in set(_OFFICE_METADATA).intersection(archive.namelist()):
            about = dublin_core(archive, name)
            document = replace(
                document, title=about.title, meta=about.meta, language=about.language
            )
    return whole(document)


def _kindle(page: Page) -> Content:
    return read_epub(Page(page.url, as_epub(page.body)))


FORMATS: dict[str, Callable[[Page], Content]] = {
    "pdf": lambda page: by_page(parse_pdf(page, MAX_PDF_PAGES)),
    "epub": read_epub,
    "mobi": _kindle,
    "azw3": _kindle,
    **{name: partial(_office, name) for name in ("docx", "doc", "odt", "rtf")},
    "html": lambda page: whole(read_html(page)),
    "md": lambda page: whole(markdown_document(page)),
    "txt": lambda page: whole(text_document(page)),
}
