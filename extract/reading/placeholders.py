"""What a visitor sees in place of the source: formulas, masked addresses and counters."""

import re
from contextlib import suppress
from itertools import islice, takewhile

from lxml.html import HtmlElement

from ...language.text import squash
from . import class_names

_MAX_WRAPPERS = 3
_LAYOUTS = {
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "mfrac": "{}/{}",
    "mroot": "{}^(1/{})",
}
_MASKED_LINK = "/cdn-cgi/l/email-protection"
_ZERO = re.compile(r"\s*[$€£+]?(0+(?:[.,]0+)?)\s?[+%kKM]{0,2}\s*")
_TARGET = re.compile(
    r"data-(?:to|(?:to|end|final|number)-?value|target|purecounter-end"
    r"|count(?:er|up)?(?:-?(?:to|up|end|value|target|number))?)"
)
_VAGUE_TARGET = re.compile(r"data-(?:end|stop|num(?:ber)?|max|goal|val(?:ue)?|percent)")
"""It counts only on an element that is named as a figure."""
_FIGURE = re.compile(r"\d[\d.,]{0,14}")


def write_out_formulas(root: HtmlElement) -> None:
    """Each becomes a `code` element with its TeX, or else its MathML in one line.

    KaTeX, MathJax and MediaWiki put a drawn copy beside the MathML, which goes too.
    """
    for math in list(root.iter("math")):
        wrappers = [e for e in islice(math.iterancestors(), _MAX_WRAPPERS) if _is_wrapper(e)]
        _replace(wrappers[-1] if wrappers else math, _tex(math) or _in_one_line(math))
    for script in list(root.iter("script")):
        if script.get("type", "").startswith("math/tex"):
            for copy in list(takewhile(_is_wrapper, script.itersiblings(preceding=True))):
                _replace(copy, "")
            _replace(script, script.text or "")


def _is_wrapper(element: HtmlElement) -> bool:
    return bool(class_names.FORMULA.search(f"{element.tag} {element.get('class', '')}".lower()))


def _replace(element: HtmlElement, formula: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "code", squash(formula)


def _tex(math: HtmlElement) -> str:
    notes = (e.text for e in math.iter("annotation") if "tex" in e.get("encoding", "").lower())
    return next(filter(None, notes), math.get("alttext", ""))


def _in_one_line(element: HtmlElement) -> str:
    if element.tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = list(map(_in_one_line, element))
    layout = _LAYOUTS.get(element.tag, "")
    if parts and layout.count("{}") == len(parts):
        return layout.format(*(p if len(p) < 2 or p.isdecimal() else f"({p})" for p in parts))
    text = (element.text or "").strip() + (" " if element.tag in ("mtable", "mtr") else "").join(
        parts
    )
    return f"√({text})" if element.tag == "msqrt" else text


def unmask_addresses(root: HtmlElement) -> None:
    """Undoes Cloudflare's e-mail protection, which masks anything with an @."""
    for element in list(root.iter("a", "span", "template")):
        path, _, coded = element.get("href", "").partition("#")
        if text := _unmasked(element.get("data-cfemail", "")):
            element.clear(keep_tail=True)
            element.tag, element.text = "span", text
        elif path.endswith(_MASKED_LINK) and (address := _unmasked(coded)):
            element.set("href", f"mailto:{address}")


def _unmasked(coded: str) -> str:
    """From hexadecimal bytes, each XORed with the first."""
    with suppress(ValueError):
        key, *rest = bytes.fromhex(coded)
        return squash(bytes(byte ^ key for byte in rest).decode())
    return ""


def counter_text(element: HtmlElement, text: str) -> str:
    """For a counter that has yet to run: the figure that it stops at, or "" if that is not given.

    Any other text comes back as it is.
    """
    zero = _ZERO.fullmatch(text)
    if not zero:
        target = element.get("data-to-value", "")
        return target if _FIGURE.fullmatch(target) else text
    near = [element, *islice(element.iterancestors(), _MAX_WRAPPERS - 1)]
    counters = [e for e in near if class_names.COUNTER.search(e.get("class", "").lower())]
    is_figure = bool(counters or class_names.FIGURE.search(element.get("class", "").lower()))
    for holder in (element, *counters):
        for name, value in holder.items():
            is_target = _TARGET.fullmatch(name) or (is_figure and _VAGUE_TARGET.fullmatch(name))
            if is_target and _FIGURE.fullmatch(value):
                return text[: zero.start(1)] + value + text[zero.end(1) :]
    return "" if counters else text
