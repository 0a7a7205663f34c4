"""Which tab opens which panel."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import islice

from lxml.html import HtmlElement

from . import class_names

_POINTERS = (
    "aria-controls",
    "data-target",
    "data-bs-target",
    "href",
    "data-tab",
    "data-tab-target",
)
_SHARED_KEYS = ("data-w-tab", "data-tab", "data-id")
_NO_TABS = ("input", "script", "style", "template")
_MAX_TABS = 30
_MAX_LABEL_LENGTH = 80
_MAX_LABEL_PARTS = 12
_NEAR = 3
"""Panels are looked for so many elements up from their tabs, along, and down again."""


class Tabs:
    """Filled in as a page is walked, since tabs stand before their panels."""

    def __init__(self, root: HtmlElement) -> None:
        self._root = root
        self._tried: set[HtmlElement] = set()
        self.labels: set[HtmlElement] = set()
        self.label_of: dict[HtmlElement, HtmlElement] = {}
        """By panel."""

    def notice(self, element: HtmlElement) -> None:
        """Pairs the tabs of the strip that this element is, wraps or opens."""
        strips = [_unwrapped(element)]
        if element.getprevious() is None and (parent := element.getparent()) is not None:
            strips.append(parent)
            if element.tag in ("a", "button") and (outer := parent.getparent()) is not None:
                strips.append(outer)
        for strip in strips:
            if strip not in self._tried and element not in self.labels:
                self._tried.add(strip)
                self._pair(strip)

    def _pair(self, strip: HtmlElement) -> None:
        tabs = [child for child in islice(strip, 2 * _MAX_TABS) if child.tag not in _NO_TABS]
        if not 1 < len(tabs) <= _MAX_TABS or not all(map(_is_label, tabs)):
            return
        tabs = [tab for tab in tabs if tab.text_content().strip()]
        if len(tabs) < 2 or any(tab in self.label_of or _is_panel(tab) for tab in tabs):
            return
        panels = [self._named_panel(tab, strip) for tab in tabs]
        if all(panel is None for panel in panels):
            panels = _panels_in_order(strip, tabs)
        pairs = [
            (tab, panel) for tab, panel in zip(tabs, panels, strict=False) if panel is not None
        ]
        if len({panel for _, panel in pairs}) < len(pairs):  # one panel that a script refills
            pairs = [(tab, panel) for tab, panel in pairs if _is_selected(tab)]
        for tab, panel in pairs:
            if panel not in self.label_of:
                self.labels.add(tab)
                self.label_of[panel] = tab

    def _named_panel(self, tab: HtmlElement, strip: HtmlElement) -> HtmlElement | None:
        is_declared = any(map(declares_tabs, (strip.attrib, *(e.attrib for e in tab.iter()))))
        for part in tab.iter():
            names = [part.get(name, "").rpartition("#")[2] for name in _POINTERS]
            for name in (*names, f"labelled by {part.get('id')}"):
                panel = self._by_name.get(name)
                if panel is not None and (is_declared or _is_panel(panel)):
                    around = (strip, *strip.iterancestors())
                    if panel not in around and strip not in panel.iterancestors():
                        return panel
        return None

    @cached_property
    def _by_name(self) -> dict[str, HtmlElement]:
        found: dict[str, HtmlElement] = {}
        for element in self._root.iter():
            if name := element.get("id"):
                found.setdefault(name, element)
            if name := element.get("aria-labelledby"):
                found.setdefault(f"labelled by {name}", element)
        return found


def declares_tabs(attributes: Mapping[str, str]) -> bool:
    """Whether they say that their element is a tab, or a strip of tabs."""
    toggle = attributes.get("data-toggle") or attributes.get("data-bs-toggle")
    return attributes.get("role") in ("tab", "tablist") or toggle in ("tab", "pill")


@lru_cache(maxsize=8192)
def names_tabs(hints: str) -> bool:
    return bool(class_names.TAB.search(hints))


def _unwrapped(element: HtmlElement) -> HtmlElement:
    while len(element) and element[0].getnext() is None:
        element = element[0]
    return element


def _is_label(tab: HtmlElement) -> bool:
    """Short, and not a dot of a carousel."""
    if len(list(islice(tab.iter(), _MAX_LABEL_PARTS + 1))) > _MAX_LABEL_PARTS:
        return False
    text = " ".join(tab.text_content().split())
    return len(text) <= _MAX_LABEL_LENGTH and not (text.isdigit() and len(text) < 3)


def _is_selected(tab: HtmlElement) -> bool:
    return any(part.get("aria-selected") == "true" for part in tab.iter())


def _is_panel(element: HtmlElement) -> bool:
    if element.get("role") == "tabpanel" or "x-show" in element.attrib:
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}".lower()
    return bool(class_names.TAB_PANEL.search(names))


def _panels_in_order(strip: HtmlElement, tabs: list[HtmlElement]) -> list[HtmlElement | None]:
    """The nearest panels after the strip that are as many as its tabs."""
    for siblings in _groups_after(strip):
        panels = [e for e in islice(siblings, 2 * _MAX_TABS) if _is_panel(e)]
        if len(panels) == len(tabs) and len({panel.tag for panel in panels}) == 1:
            for key in _SHARED_KEYS:
                by_key = {panel.get(key): panel for panel in panels}
                if len(by_key) == len(tabs) and by_key.keys() == {tab.get(key) for tab in tabs}:
                    return [by_key[tab.get(key)] for tab in tabs]
            return list(panels)
    return []


def _groups_after(strip: HtmlElement) -> Iterator[Iterable[HtmlElement]]:
    for outer in (strip, *islice(strip.iterancestors(), _NEAR)):
        yield outer.itersiblings()
        holders = list(islice(outer.itersiblings(), _NEAR))
        for _ in range(_NEAR):
            yield from holders
            holders = [child for holder in holders for child in islice(holder, _NEAR)]
