"""Each kind of file as Documents. All but PDFs go through the reader of web pages."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree
from lxml.html import xhtml_to_html
from w3lib.encoding import html_to_unicode

from ..core.document import Block, BlockKind, Document
from ..core.errors import Unreadable
from ..core.page import Page
from ..extract.reading.parse import parse
from ..extract.reading.pdf import parse_pdf
from ..language.text import squash
from .sectioning import content_of
from .sources import Content, Unit

MAX_UNPACKED_BYTES = 500 * 2**20
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # Word wraps a document in this when it has a password
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
MAX_PDF_PAGES = 20_000
_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:).*?\n---\n", re.DOTALL)
_FIELD = re.compile(r"^(title|author):(.*)", re.IGNORECASE | re.MULTILINE)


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


def html_document(url: str, html: str) -> Document:
    return parse(Page(url, html.encode(), "text/html; charset=utf-8"))


def _decoded(page: Page) -> str:
    """With no charset named, a `meta` tag in a code sample would be taken for the file's own."""
    declared = page.content_type if "charset" in page.content_type else "text/plain; charset=utf-8"
    return "\n".join(map(str.rstrip, html_to_unicode(declared, page.body)[1].splitlines()))


def markdown_document(page: Page) -> Document:
    from markdown_it import MarkdownIt

    text = _decoded(page)
    front = _FRONT_MATTER.match(text)
    # Without raw HTML, because `List<String>` in a sentence would be lost as a tag.
    html = MarkdownIt(options_update={"html": False}).enable("table").render
    document = html_document(page.url, html(text[front.end() :] if front else text))
    if front:
        about = {name.lower(): value.strip(" \"'") for name, value in _FIELD.findall(front[0])}
        document.title, document.meta = about.get("title", ""), about
    return document


def text_document(page: Page) -> Document:
    text = _decoded(page)
    if "\0" in text:
        raise Unreadable("not text")
    paragraphs = filter(None, re.split(r"\n{2,}", text.strip("\n")))
    return Document(page.url, blocks=[Block(BlockKind.PARAGRAPH, own) for own in paragraphs])


def whole(document: Document) -> Content:
    return content_of(document, Unit.SECTION, [(0, document, document.blocks)])


def by_page(pdf: Document) -> Content:
    return content_of(pdf, Unit.PAGE, ((block.level, pdf, [block]) for block in pdf.blocks))


def _epub(page: Page) -> Content:
    with opened(page.body, "EPUB") as archive:
        about, chapters = epub_chapters(archive)
        documents = (parse(Page(page.url, html)) for html in chapters)
        places = ((number, d, d.blocks) for number, d in enumerate(documents, 1))
        return content_of(about, Unit.CHAPTER, places)


def _docx(page: Page) -> Content:
    import mammoth

    with opened(page.body, "DOCX") as archive:
        no_pictures = mammoth.images.img_element(lambda _: {})
        html = mammoth.convert_to_html(BytesIO(page.body), convert_image=no_pictures).value
        document = html_document(page.url, html)
        if "docProps/core.xml" in archive.namelist():
            about = dublin_core(archive, "docProps/core.xml")
            document.title, document.meta = about.title, about.meta
    return whole(document)


FORMATS: dict[str, Callable[[Page], Content]] = {
    "pdf": lambda page: by_page(parse_pdf(page, MAX_PDF_PAGES)),
    "epub": _epub,
    "docx": _docx,
    "html": lambda page: whole(parse(page)),
    "md": lambda page: whole(markdown_document(page)),
    "txt": lambda page: whole(text_document(page)),
}
