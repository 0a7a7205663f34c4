"""ZIP archives of XML, which EPUB, DOCX and ODT files are."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from lxml import etree

from ..core.document import Document
from ..core.errors import Unreadable
from ..language.text import squash

MAX_UNPACKED_BYTES = 500 * 2**20
ARCHIVE_ERRORS = (
    *(BadZipFile, zlib.error, EOFError, NotImplementedError, OSError),
    *(KeyError, ValueError, etree.XMLSyntaxError),
)
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_FIRST_AUTHOR = "{urn:oasis:names:tc:opendocument:xmlns:meta:1.0}initial-creator"


@contextmanager
def opened(body: bytes, kind: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(BytesIO(body)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Unreadable(f"larger than {MAX_UNPACKED_BYTES // 2**20} MiB when unpacked")
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise Unreadable(f"an encrypted {kind}")
            yield archive
    except ARCHIVE_ERRORS:
        raise Unreadable(f"a broken {kind}") from None


def xml_in(archive: ZipFile, name: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    root = etree.fromstring(archive.read(name), parser)
    if root is None:
        raise ValueError(f"{name} is not XML")
    return root


def dublin_core(archive: ZipFile, name: str) -> Document:
    """The title, author and language in a metadata file."""
    root = xml_in(archive, name)

    def texts(tag: str) -> list[str]:
        return [text for found in root.iter(tag) if (text := squash(found.text or ""))]

    # In OpenDocument, `creator` is whoever saved the file last.
    authors = texts(_FIRST_AUTHOR) or texts(_DUBLIN_CORE + "creator")
    return Document(
        url="",
        title="".join(texts(_DUBLIN_CORE + "title")[:1]),
        language="".join(texts(_DUBLIN_CORE + "language")[:1]).lower(),
        meta={"author": ", ".join(authors)},
    )
