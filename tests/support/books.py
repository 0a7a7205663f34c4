"""Small EPUB, MOBI, DOCX and ODT files."""

import struct
from io import BytesIO
from zipfile import ZipFile

from agentlayer.library.requests import Search

DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


def zipped(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def epub(title, author, *chapters, extra=None):
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="part%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    package = (
        f'<package xmlns="http://www.idpf.org/2007/opf" {DUBLIN_CORE}><metadata>'
        f"<dc:title>{title}</dc:title><dc:creator>{author}</dc:creator></metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>"
    )
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
        "b/book.opf": package,
    }
    for number, body in enumerate(chapters):
        files[f"b/part {number}.xhtml"] = (
            f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head>'
            f"<body>{body}</body></html>"
        )
    return zipped(files | (extra or {}))


def mobi(title, html, encryption=0):
    """A Palm database of two records: the headers with the title, and the uncompressed text."""
    text, name = f"<html><body>{html}</body></html>".encode(), title.encode()
    header = bytearray(b"\xff" * 232)
    struct.pack_into(">4sIIIII", header, 0, b"MOBI", len(header), 2, 65001, 1, 6)
    struct.pack_into(">IIII", header, 64, 2, 16 + len(header), len(name), 9)
    struct.pack_into(">IIIII", header, 96, 0, 0, 0, 0, 0)
    struct.pack_into(">I", header, 224, 0)
    first = (
        struct.pack(">HHIHHHH", 1, 0, len(text), 1, 4096, encryption, 0) + header + name + b"\0\0"
    )
    database = b"book".ljust(60, b"\0") + b"BOOKMOBI" + struct.pack(">IIH", 0, 0, 2)
    return database + struct.pack(">IIIIH", 96, 0, 96 + len(first), 1, 0) + first + text


def odt(title, author, text):
    names = ("office", "text", "meta")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    body = f"<office:body><office:text><text:p>{text}</text:p></office:text></office:body>"
    about = f"<dc:title>{title}</dc:title><meta:initial-creator>{author}</meta:initial-creator>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
            "meta.xml": f"<office:meta {spaces} {DUBLIN_CORE}>{about}</office:meta>",
        }
    )


def docx(title, author, *paragraphs):
    """A paragraph is a text, or a level and a text for a clause numbered like 1., 1.1 and (a)."""
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = "<w:body>"
    for level, text in ((None, p) if isinstance(p, str) else p for p in paragraphs):
        clause = f'<w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr></w:pPr>'
        body += f"<w:p>{'' if level is None else clause}<w:r><w:t>{text}</w:t></w:r></w:p>"
    body += "</w:body>"
    forms = [
        ("decimal", "%1."),
        ("decimal", "%1.%2"),
        ("lowerLetter", "(%3)"),
        ("upperRoman", "%4."),
    ]
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{label}"/></w:lvl>'
        for n, (kind, label) in enumerate(forms)
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    about = f"<dc:title>{title}</dc:title><dc:creator>{author}</dc:creator>"
    return zipped(
        {
            "word/document.xml": f"<w:document {namespace}>{body}</w:document>",
            "word/numbering.xml": f"<w:numbering {namespace}>{numbering}</w:numbering>",
            "docProps/core.xml": f"<properties {DUBLIN_CORE}>{about}</properties>",
        }
    )


def titles(library, query):
    return {result.title for result in library.search(Search(query=query)).results}
