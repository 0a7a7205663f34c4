"""EPUB books. A chapter that cannot be read is left out, and the rest are kept."""

import posixpath
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree
from lxml.html import xhtml_to_html

from ..core.document import Document
from ..core.errors import Unreadable
from ..core.page import Page
from .archives import ARCHIVE_ERRORS, dublin_core, opened, xml_in
from .sectioning import Placed, content_of
from .sources import Content, Unit
from .text_formats import read_html

_NOT_TEXT = ("image/", "audio/", "video/", "font/", "text/css", "application/pdf")
_SELF_CLOSED = re.compile(rb"<(title|script|style|textarea|iframe)\b[^>]*/>", re.IGNORECASE)


def read_epub(page: Page) -> Content:
    with opened(page.body, "EPUB") as archive:
        roots = xml_in(archive, "META-INF/container.xml").iter("{*}rootfile")
        package = next((root.get("full-path", "") for root in roots), "")
        spine = _spine(archive, package)
        if _encrypted(archive) & spine.keys():
            raise Unreadable("a book that is encrypted with DRM")
        lost: list[int] = []
        chapters = _chapters(archive, page.url, spine, lost)
        content = content_of(dublin_core(archive, package), Unit.CHAPTER, chapters)
    if lost and not content.parts:
        raise Unreadable("a broken EPUB")
    content.lost_chapters = tuple(lost)
    return content


def _spine(archive: ZipFile, package_name: str) -> dict[str, int]:
    """Each text file of the book once, with its first position in the reading order."""
    package, folder = xml_in(archive, package_name), posixpath.dirname(package_name)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    stored = {name.casefold(): name for name in archive.namelist()}
    exact = set(archive.namelist())
    positions: dict[str, int] = {}
    for position, entry in enumerate(package.iter("{*}itemref"), 1):
        item = items.get(entry.get("idref"))
        if item is not None and not item.get("media-type", "").lower().startswith(_NOT_TEXT):
            href = unquote(item.get("href", "").partition("#")[0])
            name = posixpath.normpath(posixpath.join(folder, href))
            # A book made on Windows or macOS may spell a name in another case.
            name = name if name in exact else stored.get(name.casefold(), name)
            positions.setdefault(name, position)
    return positions


def _encrypted(archive: ZipFile) -> set[str]:
    """The names of encrypted files. In a book without DRM they are fonts."""
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    references = xml_in(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _chapters(
    archive: ZipFile, url: str, spine: dict[str, int], lost: list[int]
) -> Iterator[Placed]:
    """Adds the positions of unreadable chapters to `lost`."""
    for name, position in spine.items():
        try:
            document = _chapter(url, archive.read(name))
        except (Unreadable, RecursionError, *ARCHIVE_ERRORS):
            lost.append(position)
        else:
            yield position, document, document.blocks


def _chapter(url: str, written: bytes) -> Document:
    """An HTML parser would take `<title/>` for an opening tag, and lose the chapter in it."""
    if b"\0" in written[:1024] and not written.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise Unreadable("not text")
    try:
        xhtml = etree.fromstring(written, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:  # many books are really HTML
        return read_html(Page(url, _SELF_CLOSED.sub(b"", written).strip() or b"<p>"))
    xhtml_to_html(xhtml)
    return read_html(Page(url, etree.tostring(xhtml, method="html")))
