"""Word, OpenDocument and RTF files as HTML, with the numbers that their clauses show."""

from collections.abc import Iterator
from html import escape

import anydoc

from ..core.errors import Unreadable

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LAST_ROMAN = 3999


def office_html(body: bytes, named: str) -> str:
    """The content decides the format, since many a `.doc` is RTF or DOCX."""
    try:
        kind = anydoc.format_from_bytes(body) or anydoc.format_from_extension(named)
        document = anydoc.to_document(body, kind)
    except anydoc.EncryptedError:
        raise Unreadable(f"an encrypted {named.upper()}") from None
    except anydoc.ResourceLimitError:
        raise Unreadable("too large or too deeply nested when unpacked") from None
    except anydoc.ConvertError:
        raise Unreadable(f"a broken {named.upper()}") from None
    return _Writer(document).html()


class _Writer:
    def __init__(self, document: anydoc.Document) -> None:
        self._document = document
        self._notes = {note.id: number for number, note in enumerate(document.notes, 1)}

    def html(self) -> str:
        notes = (self._blocks(n.blocks, f"[{self._notes[n.id]}] ") for n in self._document.notes)
        return f"<body>{self._blocks(self._document.blocks)}{''.join(notes)}</body>"

    def _blocks(self, blocks: list[anydoc.Block], label: str = "") -> str:
        """The label goes before the first block's text."""
        return "".join(self._block(b, "" if n else label) for n, b in enumerate(blocks))

    def _block(self, block: anydoc.Block, label: str) -> str:
        if block.content is not None:
            tag = f"h{min(block.level, 6)}" if block.level else "p"
            return f"<{tag}>{escape(label)}{self._inlines(block.content)}</{tag}>"
        lead = f"<p>{escape(label)}</p>" if label else ""
        if block.list:
            return lead + "".join(self._list(block.list))
        if block.table:
            return lead + self._table(block.table)
        if block.blocks:
            return f"<blockquote>{self._blocks(block.blocks, label)}</blockquote>"
        return f"{lead}<pre>{escape(block.text or '')}</pre>"

    def _list(self, listed: anydoc.List) -> Iterator[str]:
        """A number is written into the text, so that "clause 4.2" can be searched for and cited."""
        for number, item in enumerate(listed.items, listed.start):
            if listed.marker == "bullet" and not item.marker_label:
                yield f"<ul><li>{self._blocks(item.blocks)}</li></ul>"
            else:
                label = item.marker_label or f"{_numeral(number, listed.marker)}."
                yield self._blocks(item.blocks, f"{label} ")

    def _table(self, table: anydoc.Table) -> str:
        rows = ("".join(self._cell(slot.cell) for slot in row if slot.cell) for row in table.grid)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    def _cell(self, cell: anydoc.Cell) -> str:
        spans = f'colspan="{cell.col_span}" rowspan="{cell.row_span}"'
        return f"<td {spans}>{self._blocks(cell.blocks)}</td>"

    def _inlines(self, inlines: list[anydoc.Inline]) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, inline: anydoc.Inline) -> str:
        if inline.kind == "line_break":
            return "<br>"
        if inline.kind == "checkbox":
            return "☒ " if inline.checked else "☐ "
        if inline.note_id in self._notes:
            return f"[{self._notes[inline.note_id]}]"
        if inline.target:
            return (
                f'<a href="{escape(inline.target.value)}">{self._inlines(inline.content or [])}</a>'
            )
        text, style = escape(inline.text or ""), inline.style
        tag = style and (("s" if style.strike else "") or ("code" if style.code else ""))
        return f"<{tag}>{text}</{tag}>" if tag else text


def _numeral(number: int, marker: str) -> str:
    text = str(number)
    if marker.endswith("alpha") and 0 < number <= _LAST_ROMAN:  # after z, Word counts aa, bb
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif marker.endswith("roman") and 0 < number <= _LAST_ROMAN:
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if marker.startswith("upper") else text
