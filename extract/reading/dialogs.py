"""Dialogs that ask for consent or for an e-mail address. They are no part of the page's text."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from ...language.lexicon import every_lexicon
from ...language.money import may_hold_money
from . import class_names
from .stylesheet import inline_style
from .visibility import NEVER_SHOWN

_MAX_ELEMENTS = 300
_MAX_CONSENT_LENGTH = 3000
_MAX_NOTICE_LENGTH = 800
_MAX_SIGN_UP_FIELDS = 2
_MAX_SIGN_UP_LINKS = 1
_MAX_BUTTON_LENGTH = 40
_BUTTONS = ("button", "a", "input")
_TYPED = ("text", "email", "tel", "password", "date", "number")


def is_interruption(element: HtmlElement, hints: str, attributes: Mapping[str, str]) -> bool:
    """Whether the element is a dialog or banner that asks for consent or for an e-mail address.

    Other dialogs, such as a size guide or a notice of closure, are the site's own words.
    """
    style = attributes.get("style", "")
    is_pinned = "fixed" in style and inline_style(style).get("position") == "fixed"
    is_dialog = element.tag == "dialog" or "aria-modal" in attributes
    is_dialog = is_dialog or attributes.get("role") in ("dialog", "alertdialog")
    if not (is_dialog or is_pinned or names_dialog(hints)) or _holds_the_page(element, is_dialog):
        return False
    if class_names.CONSENT_TOOL.search(hints):
        return True
    text = _text_of(element)
    if every_lexicon().mentions("dialog.tracking", text):
        is_notice = is_dialog or class_names.CONSENT_NOTICE.search(hints)
        is_bare_notice = is_notice and len(text) <= _MAX_NOTICE_LENGTH and not may_hold_money(text)
        if is_bare_notice or _has_consent_button(element):
            return True
    floats = is_dialog or is_pinned or class_names.DIALOG.search(hints)
    return bool(floats and text) and _asks_to_sign_up(element, text)


def _holds_the_page(element: HtmlElement, is_dialog: bool) -> bool:
    parts = ("main", "article") if is_dialog else ("main", "article", "h1", "nav")
    is_frame = element.tag in ("html", "body", "header", "nav")
    return is_frame or next(element.iter(*parts), None) is not None


def _text_of(element: HtmlElement) -> str:
    """Empty for an element that is too large to be such a dialog."""
    parts = list(islice(element.iter(), _MAX_ELEMENTS + 1))
    texts = (f"{'' if e.tag in NEVER_SHOWN else e.text or ''} {e.tail or ''}" for e in parts)
    text = " ".join(" ".join(texts).split()) if len(parts) <= _MAX_ELEMENTS else ""
    return text if len(text) <= _MAX_CONSENT_LENGTH else ""


@lru_cache(maxsize=8192)
def names_dialog(hints: str) -> bool:
    kinds = (class_names.CONSENT_TOOL, class_names.CONSENT, class_names.DIALOG, class_names.PINNED)
    return any(kind.search(hints) for kind in kinds)


def _has_consent_button(element: HtmlElement) -> bool:
    lexicon = every_lexicon()
    buttons = (e for e in element.iter() if e.tag in _BUTTONS or _looks_like_a_button(e))
    labels = (str(button.get("value") or button.text_content()).strip() for button in buttons)
    return any(
        len(label) <= _MAX_BUTTON_LENGTH and lexicon.mentions("dialog.accept", label)
        for label in labels
    )


def _looks_like_a_button(element: HtmlElement) -> bool:
    names = f"{element.get('class', '')} {element.get('role', '')}".lower()
    return "onclick" in element.attrib or bool(class_names.BUTTON.search(names))


def _asks_to_sign_up(element: HtmlElement, text: str) -> bool:
    if len(text) > _MAX_NOTICE_LENGTH or next(element.iter("textarea"), None) is not None:
        return False
    fields = [field for field in element.iter("input") if field.get("type", "text") in _TYPED]
    wants_mail = any("mail" in " ".join(field.attrib.values()).lower() for field in fields)
    if wants_mail and len(fields) <= _MAX_SIGN_UP_FIELDS:
        return True
    is_bare = not fields and len(element.findall(".//a")) <= _MAX_SIGN_UP_LINKS
    return is_bare and every_lexicon().mentions("dialog.newsletter", text)
