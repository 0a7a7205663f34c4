"""EPUB and DOCX files, which are both ZIP archives of XML."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree
from lxml.html import xhtml_to_html

from ..core.document import Document
from ..core.errors import Unreadable
from ..language.text import squash

MAX_UNPACKED_BYTES = 500 * 2**20
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # Word wraps a document in this when it has a password
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


@contextmanager
def opened(body: bytes, kind: str) -> Iterator[ZipFile]:
    if body.startswith(_OFFICE_CONTAINER):
        raise Unreadable(f"an encrypted {kind}, or one in an old Word format")
    try:
        with ZipFile(BytesIO(body)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Unreadable(f"larger than {MAX_UNPACKED_BYTES // 2**20} MiB when unpacked")
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise Unreadable(f"an encrypted {kind}")
            yield archive
    except (BadZipFile, KeyError, IndexError, OSError, ValueError, etree.XMLSyntaxError):
        raise Unreadable(f"a broken {kind}") from None


def _xml(archive: ZipFile, name: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    root = etree.fromstring(archive.read(name), parser)
    if root is None:
        raise ValueError(f"{name} is not XML")
    return root


def dublin_core(archive: ZipFile, name: str) -> Document:
    """The title, author and language in a metadata file."""
    root = _xml(archive, name)
    titles, authors, languages = (
        [text for found in root.iter(_DUBLIN_CORE + tag) if (text := squash(found.text or ""))]
        for tag in ("title", "creator", "language")
    )
    return Document(
        url="",
        title="".join(titles[:1]),
        language="".join(languages[:1]).lower(),
        meta={"author": ", ".join(authors)},
    )


def epub_chapters(archive: ZipFile) -> tuple[Document, Iterator[bytes]]:
    """The book's metadata, and the HTML of each chapter in reading order."""
    roots = _xml(archive, "META-INF/container.xml").iter("{*}rootfile")
    package_name = [root.get("full-path", "") for root in roots][0]  # noqa: RUF015
    package, folder = _xml(archive, package_name), posixpath.dirname(package_name)
    files = {item.get("id"): unquote(item.get("href", "")) for item in package.iter("{*}item")}
    spine = (files[entry.get("idref")] for entry in package.iter("{*}itemref"))
    names = [posixpath.normpath(posixpath.join(folder, name.partition("#")[0])) for name in spine]
    if "META-INF/encryption.xml" in archive.namelist():  # it may cover only fonts
        locked = _xml(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
        if {unquote(reference.get("URI", "")) for reference in locked} & set(names):
            raise Unreadable("an encrypted EPUB")
    return dublin_core(archive, package_name), (_as_html(archive, name) for name in names)


def _as_html(archive: ZipFile, name: str) -> bytes:
    """An HTML parser would take `<title/>` for an opening tag, and lose the chapter in it."""
    written = archive.read(name) if name in archive.namelist() else b""
    try:
        xhtml = etree.fromstring(written, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:  # many books are really HTML
        return re.sub(rb"<(title|script|style)\b[^>]*/>", b"", written).strip() or b"<p>"
    xhtml_to_html(xhtml)
    return etree.tostring(xhtml, method="html")
