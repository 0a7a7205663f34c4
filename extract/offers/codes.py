"""The codes that identify a product: its SKU and its GTIN."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote, urlsplit

from ...language.text import fold, match_key
from ..reading import class_names
from . import words
from .layout import Layout, Line
from .offer import OfferField

_CODE = re.compile(r"[\s.:#：°º№\u200e\u200f–-]*([^\W_](?:[\w./-]{0,38}[^\W_])?)(?![\w./-]*\w)")
_LONG_CODE = re.compile(r"(?<![\w.,/-])[A-Z\d][A-Z\d./-]{4,20}\d[A-Z]*(?![\w,])")
_SKU_KEY = re.compile(r"""\b(?:product_?)?sku["']?\s*:\s*["']([^"'\\]{1,40})["']""", re.IGNORECASE)
_SKU_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product_sku")
_ACRONYMS = ("sku", "ugs", "asin", "ean", "gtin")
_MAX_LABELLED_LENGTH = 120
_NEAR_TITLE = 15


def plain_sku(written: str) -> str:
    is_placeholder = match_key(written) in ("", "na", "nd", "null", "none", "undefined", "0", "sku")
    return "" if is_placeholder or len(written) > 64 else written


def plain_gtin(written: str) -> str:
    """The digits, if their check digit holds."""
    digits = re.sub(r"[\s-]", "", fold(written))
    is_placeholder = len(set(digits)) == 1 or "123456789" in digits
    if is_placeholder or not digits.isdecimal() or len(digits) not in (8, 12, 13, 14):
        return ""
    total = sum(int(digit) * (3 if n % 2 else 1) for n, digit in enumerate(reversed(digits)))
    return "" if total % 10 else digits


def labelled(layout: Layout, lines: list[Line], topic: str) -> Iterator[tuple[str, Line]]:
    """Each code that follows one of the topic's labels, with the line that holds it."""
    for line in lines:
        if len(line.text) > _MAX_LABELLED_LENGTH:
            continue
        for label in words.pattern(topic).finditer(fold(line.text)):
            lead = line.text[: label.start()].rstrip()
            vague = is_vague(label[0])
            if vague and lead[-1:].isalpha():  # a "promo code" is not the product's
                continue
            holder, code = line, _CODE.match(line.text, label.end())
            if not lead and not code and line.number + 1 < len(layout.lines):
                holder = layout.lines[line.number + 1]
                code = _CODE.match(holder.text)
            if code and _is_code(code[1], vague):
                yield code[1], holder


def is_vague(label: str) -> bool:
    """A short, everyday word such as "code" or "ref"."""
    return label.isalpha() and len(label) < 11 and label not in _ACRONYMS


def _is_code(text: str, vague: bool) -> bool:
    digits = sum(map(str.isdecimal, text))
    is_likely = digits > 2 if vague else digits > 0 or text.isupper()
    return len(text) > 2 and bool(plain_sku(text)) and is_likely


def coded_sku(layout: Layout, is_own: Callable[[int], bool]) -> Iterator[OfferField]:
    """The one SKU that the product's own elements, or the page's scripts, carry."""
    document = layout.document
    in_attributes = {
        value.strip()
        for number, node in enumerate(layout.nodes)
        for name, value in node.attributes.items()
        if name in _SKU_ATTRIBUTES and is_own(number)
    }
    fields = (control.attributes for control in document.controls)
    in_fields = {a.get("value", "") for a in fields if a.get("name", "").lower() == "sku"}
    in_scripts = {sku for script in document.scripts for sku in _SKU_KEY.findall(script.text)}
    for found in (in_attributes, in_fields, in_scripts):
        skus = {sku for sku in found if _CODE.fullmatch(sku) and _is_code(sku, False)}
        if len(found) > 1:
            skus = {sku for sku in skus if sku in document.url}
        if len(skus) == 1:
            yield OfferField("sku", skus.pop())
            return


def shown_codes(layout: Layout, lines: list[Line], title: Line | None) -> Iterator[OfferField]:
    """`lines` are the product's own, nearest its title first."""
    for code, line in labelled(layout, lines, "gtin"):
        if gtin := plain_gtin(code):
            yield OfferField("gtin", gtin, line.text)
            break
    address = match_key(unquote("".join(urlsplit(layout.document.url)[2:4])))
    found = list(labelled(layout, lines, "sku")) or list(_hinted(layout, lines))
    found.sort(key=lambda pair: match_key(pair[0]) not in address)
    for code, line in found[:1] or list(_in_address(lines, title, address))[:1]:
        yield OfferField("sku", code, line.text)


def _hinted(layout: Layout, lines: list[Line]) -> Iterator[tuple[str, Line]]:
    """In a language with no lexicon, the shop's code still calls the element "sku"."""
    for line in lines:
        whole = (0, len(line.text), line.node)
        for start, end, node in (*line.spans, whole) if len(line.text) < 80 else ():
            code = line.text[start:end].rpartition(":")[2].strip()
            is_code = node >= 0 and _CODE.fullmatch(code) and _is_code(code, True)
            if is_code and class_names.SKU.search(layout.hints([node])):
                yield code, line


def _in_address(lines: list[Line], title: Line | None, address: str) -> Iterator[tuple[str, Line]]:
    """A long number that stands both near the title and in the URL."""
    for line in lines[: 2 * _NEAR_TITLE] if title else ():
        for code in _LONG_CODE.findall(line.text) if len(line.text) < 60 else ():
            is_long = sum(map(str.isdecimal, code)) >= 6
            if is_long and match_key(code) in address and title and code not in title.text:
                yield code, line
