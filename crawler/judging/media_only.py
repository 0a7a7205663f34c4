"""Pages of prices, a menu or hours that hold them only in an image or in another site's frame."""

import re

from lxml.html import HtmlElement

from ...core.document import Document
from ...core.page import SkippedPage
from ...core.skips import Skip
from ...core.urls import origin_of, path_of
from ...extract.page.names import page_name
from ...extract.reading import class_names
from ...extract.reading.links import base_url, resolve
from ...language.lexicon import every_lexicon
from ...language.money import may_hold_money

_TOPICS = ("page.pricing", "offer.menu", "hours.heading")
_MAX_NAME_WORDS = 4
_MAX_TEXT_LENGTH = 800
_MIN_WIDTH = 200
_PRICE_OR_TIME = re.compile(r"\d[.,:h]\d\d|\d ?(?:[ap]\.?m\b|uhr)|\d ?[-–] ?\d\d?\b", re.IGNORECASE)
_NO_CONTENT = re.compile(r"maps?\b|youtu|vimeo|captcha|googletagmanager|facebook|\.(?:svg|gif)\b")
_AROUND_CONTENT = ("header", "nav", "footer", "aside")


def unread_media(document: Document, root: HtmlElement) -> SkippedPage | None:
    """The image or frame, if the page's name promises such figures and its text has none."""
    if not any(map(_names_topic, (page_name(document.url), document.heading))):
        return None
    links = {link.text for link in document.links}
    text = "\n".join(block.text for block in document.content() if block.text not in links)
    if len(text) > _MAX_TEXT_LENGTH or may_hold_money(text) or _PRICE_OR_TIME.search(text):
        return None
    base, images = base_url(root, document.url), []
    for element in filter(_is_content, root.iter("iframe", "embed", "object", "img")):
        source = element.get("data-src") or element.get("src") or element.get("data")
        url = resolve(base, source) if source else ""
        if not url or _NO_CONTENT.search(url.lower()):
            continue
        if element.tag == "img" or path_of(url).lower().endswith((".jpg", ".jpeg", ".png")):
            images.append(url)
        elif origin_of(url) == origin_of(document.url):
            return None  # the crawl follows it
        else:
            return SkippedPage(url=url, reason=Skip.FRAME, may_exist=True)
    named = (url for url in images if _names_topic(page_name(url)))
    url = next(named, images[0]) if images else ""
    return SkippedPage(url=url, reason=Skip.IMAGE, may_exist=True) if url else None


def _names_topic(name: str) -> bool:
    is_short = len(re.findall(r"[^\W\d_]+", name)) <= _MAX_NAME_WORDS
    return is_short and any(every_lexicon().mentions(topic, name) for topic in _TOPICS)


def _is_content(element: HtmlElement) -> bool:
    width = element.get("width", "")
    is_small = width.isdecimal() and int(width[:5]) < _MIN_WIDTH
    is_logo = class_names.LOGO.search(" ".join(element.attrib.values()).lower())
    return not (is_small or is_logo) and next(element.iterancestors(*_AROUND_CONTENT), None) is None
