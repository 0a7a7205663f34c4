"""Which text a visitor can see, at once or by opening a panel."""

import re
from functools import cached_property, lru_cache
from itertools import islice

from lxml.html import HtmlElement

from ...language.lexicon import every_lexicon
from . import class_names
from .cascade import Cascade
from .concealment import Concealment, concealment_of, has_hiding_class
from .inline import BLOCK_TAGS
from .stylesheet import Style

NEVER_SHOWN = frozenset(
    {"head", "script", "style", "template", "noscript", "svg", "iframe", "object", "canvas"}
    | {"audio", "video", "textarea", "datalist", "title"}
)
MAX_SPOKEN_WORDS = 6
"""A label for screen readers, such as "Sale price", is short. A message for machines is not."""
MAX_LABEL_LENGTH = 300
MIN_FALLBACK_LENGTH = 500

_WIDGET_DEPTH = 3
_MAX_PANEL_PARTS = 12
_TITLES = ("h2", "h3", "h4", "h5", "h6", "a", "button", "label", "dt", "strong")
_PANELS = ("tabpanel", "region")
_LETTER = re.compile(r"[^\W\d_]")
_BINDINGS = ("x-show", "v-show", "x-collapse", "ng-show", "aria-labelledby", "data-tab-content")
_STREAMED = re.compile(r"S:\w+")  # React moves these into place as they arrive
_POINTERS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "data-toggle")
_PAGE_PARTS = "boolean(descendant-or-self::main | .//h1 | descendant::img[10])"
_OF_AVAILABLE_OPTION = (
    "parent::label[normalize-space(text())][contains(../@class, 'product-form__input')]"
    "/preceding-sibling::*[1][@type='radio'][not(@disabled or contains(@class, 'disabled'))]"
)
_OPENERS = "descendant-or-self::*[self::button or @role='button' or @onclick or @aria-expanded]"


class VisibleText:
    def __init__(self, root: HtmlElement, cascade: Cascade) -> None:
        self._root, self._cascade = root, cascade
        self.targets = cascade.targets
        """Elements that may be hidden though they have no class, id or style."""

    @cached_property
    def _length(self) -> int:
        return _text_length(self._root)

    @cached_property
    def _controlled(self) -> set[str]:
        """The ids that a button or a link points at."""
        names: set[str] = set()
        for element in self._root.iter():
            for name, value in element.items():
                is_anchor = name == "href" and value.startswith("#") and element.tag == "a"
                if is_anchor or name in _POINTERS:
                    names.update(target.lstrip("#") for target in value.split())
        return names

    def sight_of(self, element: HtmlElement, hints: str, *, is_styled: bool) -> tuple[bool, Style]:
        """Whether a visitor can see the element, and its style.

        `is_styled` says that it has a `style` or a `hidden` attribute.
        """
        if hints:
            self._cascade.enter(element)
        if hints and _is_special(hints):
            if _is_unused_badge(element, hints):
                return False, {}
            if class_names.SCREEN_READER_ONLY.search(hints) and "not-sr-only" not in hints:
                is_label = len(element.text_content().split()) <= MAX_SPOKEN_WORDS
                return is_label or self._is_the_page(element), {"display": "block"}
            if class_names.ICON_FONT.search(hints):  # a word that is drawn as a picture
                return False, {}
        is_own = is_styled or has_hiding_class(hints)
        if not (
            is_own or self._cascade.may_alter(element, is_inline=element.tag not in BLOCK_TAGS)
        ):
            return True, {}
        styles = self._cascade.styles(element)
        style, how = styles.now, concealment_of(element, hints, styles, self._cascade)
        slides_open = how is Concealment.FOLDED and "height" in style.get("transition", "")
        is_seen = how is None or slides_open or self._can_appear(element, hints, how)
        if not is_seen and not is_own and element in self.targets:
            is_seen = _is_in_widget(element) or self._is_in_accordion(element)
        return is_seen, style

    def _can_appear(self, element: HtmlElement, hints: str, how: Concealment) -> bool:
        if self._is_the_page(element):
            return True
        if how is Concealment.ILLEGIBLE:
            return False
        return self._is_panel(element, hints) or (
            how is Concealment.FOLDED and (_follows_its_label(element) or _is_read_more(element))
        )

    def _is_in_accordion(self, element: HtmlElement) -> bool:
        """Whether it stands under one of several like titles, which a script may make open it."""
        earlier = islice(element.itersiblings(preceding=True), _MAX_PANEL_PARTS)
        title = next((e for e in earlier if e not in self.targets), None)
        if title is None or title.tag not in _TITLES:
            return False
        return any(map(_has_twin, (title, *islice(title.iterancestors(), 1))))

    def _is_the_page(self, element: HtmlElement) -> bool:
        """Whether it holds the page itself, and so is hidden only until scripts have run."""
        if element.tag in ("html", "body") or _STREAMED.fullmatch(element.get("id", "")):
            return True
        is_built = len(element) > 0 and element.xpath(_PAGE_PARTS)
        return bool(is_built) and 2 * _text_length(element) > self._length

    def _is_panel(self, element: HtmlElement, hints: str) -> bool:
        return bool(
            element.get("role") in _PANELS
            or element.get("hidden", "").lower() == "until-found"
            or any(name in element.attrib for name in _BINDINGS)
            or class_names.PANEL.search(hints)
            or (element.get("id") and element.get("id") in self._controlled)
        )


@lru_cache(maxsize=8192)  # a site has few lists of classes, on thousands of elements
def _is_special(hints: str) -> bool:
    return any(
        kind.search(hints)
        for kind in (
            class_names.SHOPIFY_BADGE,
            class_names.SCREEN_READER_ONLY,
            class_names.ICON_FONT,
        )
    )


def _is_unused_badge(element: HtmlElement, hints: str) -> bool:
    """Whether it is a "Sold out" or "Sale" badge that a Shopify theme has not switched on."""
    if badge := class_names.SHOPIFY_BADGE.search(hints):
        wanted = "price--on-sale" if badge[1] == "sale" else "price--sold-out"
        return not any(wanted in outer.get("class", "") for outer in element.iterancestors())
    return "visually-hidden" in hints and bool(element.xpath(_OF_AVAILABLE_OPTION))


def _is_in_widget(element: HtmlElement) -> bool:
    return any(
        class_names.WIDGET.search(f"{outer.tag} {_hints(outer)}") or outer.get("role") in _PANELS
        for outer in islice(element.iterancestors(), _WIDGET_DEPTH)
        if outer.tag not in ("html", "body")
    )


def _has_twin(element: HtmlElement) -> bool:
    near = (
        *islice(element.itersiblings(), _MAX_PANEL_PARTS),
        *islice(element.itersiblings(preceding=True), _MAX_PANEL_PARTS),
    )
    return any(e.tag == element.tag and e.get("class") == element.get("class") for e in near)


def _hints(element: HtmlElement) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}".lower()


def _follows_its_label(element: HtmlElement) -> bool:
    """Whether it comes after a button or a question, or is one of a set of panels."""
    parent = element.getparent()
    earlier = islice(element.itersiblings(preceding=True), 3)
    before = next((e for e in earlier if _LETTER.search(e.text_content())), None)  # not an icon
    if parent is None:
        return False
    in_set = class_names.PANEL.search(_hints(parent))
    if before is None:
        return bool(in_set) and not (parent.text or "").strip()
    is_twin = before.get("class") == element.get("class") and before.get("id") and element.get("id")
    if (in_set or is_twin) and element.get("class") and before.tag == element.tag:
        return True
    label = before.text_content().strip()
    if not 0 < len(label) <= MAX_LABEL_LENGTH or element.tag in ("span", "button", "a"):
        return False
    is_question = label.rstrip(" +").endswith(("?", "？", "؟"))
    opens = before.tag in ("dt", "summary") or bool(before.xpath(_OPENERS))
    is_short = len(parent) <= 3
    return is_question or (opens and is_short) or (bool(in_set) and before.tag != "p" and is_short)


def _is_read_more(element: HtmlElement) -> bool:
    after = element.getnext()
    if after is None or after.tag not in ("a", "button", "span"):
        return False
    label = after.text_content()
    return len(label) <= MAX_LABEL_LENGTH and every_lexicon().mentions("read_more", label)


def show_fallbacks(root: HtmlElement) -> None:
    """Makes shadow roots visible, and a `noscript` that holds most of the text."""
    for element in list(root.iter("noscript", "template")):
        if element.tag == "template":
            shown = "shadowrootmode" in element.attrib
        else:
            length = _text_length(element) if len(element) else 0
            shown = length > MIN_FALLBACK_LENGTH and 2 * length > _text_length(root)
        if shown:
            element.tag = "div"


def _text_length(element: HtmlElement) -> int:
    code = sum(len(inner.text or "") for inner in element.iter("script", "style"))
    return len(element.text_content()) - code
