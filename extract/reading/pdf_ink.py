"""Which words of a PDF's page leave no mark when it is drawn: white, unpainted or covered ones."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

_PIXELS = 1200
"""Along the longer side, or one for each point of a larger page."""
_MAX_POINTS = 4000
_MIN_CONTRAST = 8  # of 255, in red, green or blue
_SCAN_SHARE = 0.5


class Drawing:
    """A page as a viewer shows it. In greys, red letters on green would be lost."""

    def __init__(self, page: "PdfPage") -> None:
        page.set_rotation(0)  # so that pixels lie as the words' boxes do
        self._left, _, _, self._top = page.get_bbox()
        self._scale = max(1, _PIXELS / max(page.get_size()))
        bitmap = page.render(scale=self._scale)  # pyright: ignore[reportArgumentType]
        self._pixels, self._stride = bytes(bitmap.buffer), bitmap.stride
        self._channels = bitmap.n_channels
        self._width, self._height = bitmap.width, bitmap.height

    def is_blank(self, left: float, bottom: float, right: float, top: float) -> bool:
        """Whether a box of the page is all one colour."""
        columns = self._span(left - self._left, right - self._left, self._width)
        rows = self._span(self._top - top, self._top - bottom, self._height)
        return all(self._is_even(columns, rows, channel) for channel in range(3))

    def _is_even(self, columns: range, rows: range, channel: int) -> bool:
        middle, step = len(rows) // 2, self._channels
        levels: set[int] = set()
        for row in (*rows[middle:], *rows[:middle]):  # the middle one nearly always has ink
            start = row * self._stride + columns.start * step + channel
            levels.update(self._pixels[start : start + len(columns) * step : step])
            if levels and max(levels) - min(levels) >= _MIN_CONTRAST:
                return False
        return True

    def _span(self, start: float, end: float, size: int) -> range:
        return range(max(round(start * self._scale), 0), min(round(end * self._scale), size))


def drawing_of(page: "PdfPage") -> Drawing | None:
    """None for a page that is too large to draw, and for a scan, whose text is never painted."""
    width, height = page.get_size()
    if not 1 <= max(width, height) <= _MAX_POINTS or _pictured(page) > _SCAN_SHARE * width * height:
        return None
    return Drawing(page)


def _pictured(page: "PdfPage") -> float:
    """The area of the page's images."""
    from pypdfium2 import raw

    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
