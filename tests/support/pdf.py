"""Small PDFs."""


def drawn(*texts, matrix="1 0 0 1"):
    """A page's content, with each (x, y, text) drawn in the order given."""
    return "\n".join(f"BT /F 10 Tf {matrix} {x} {y} Tm ({text}) Tj ET" for x, y, text in texts)


def pdf(*pages, page_keys="", title="()", bookmarks=()):
    """One page for each text, which must be ASCII without parentheses, or come from `drawn`."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    first_mark = 4 + 2 * len(pages)
    outline = f"/Outlines << /First {first_mark} 0 R >>" if bookmarks else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {outline} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for text in pages:
        lines = " ".join(f"({line}) '" for line in text.split("\n"))
        stream = text if text.startswith("BT ") else f"BT /F 10 Tf 12 TL 40 800 Td {lines} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] {page_keys} "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    for count, (name, page) in enumerate(bookmarks, 1):
        following = f"/Next {first_mark + count} 0 R" if count < len(bookmarks) else ""
        objects.append(f"<< /Title ({name}) /Dest [{2 + 2 * page} 0 R /Fit] {following} >>")
    objects.append(f"<< /Title {title} >>")
    body, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    keys = f"/Size {size} /Root 1 0 R /Info {size - 1} 0 R"
    trailer = f"trailer\n<< {keys} >>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n{index}{trailer}".encode()
