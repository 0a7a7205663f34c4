"""As much of a page's own CSS as decides whether text is seen. Linked sheets are not fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lxml.html import HtmlElement

MAX_RULES_PER_NAME = 200
_PROPERTIES = (
    "display|visibility|opacity|position|left|right|top|margin-left|margin-top|text-indent|clip"
    "|clip-path|width|height|max-height|max-width|overflow|font-size|color|background"
    "|background-color|background-image|transform|transition|animation|will-change"
)
_DECLARATION = re.compile(rf"(?:^|;)\s*({_PROPERTIES})\s*:([^;!]*)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BRACE = re.compile(r"([{}])")
_NAME = re.compile(r"[.#]?(?:[\w-]|\\.)+")
_SIMPLE = re.compile(r"(?:[\w.#\s-]|\\.)+")
_STATE = re.compile(r"(?<!\\)(?:\[[^\[\]]*\]|:[\w-]+(?:\([^()]*\))?)")
_COMBINATOR = re.compile(r"[\s>+~]+")
_PSEUDO_ELEMENT = re.compile(r"::|:before|:after")
_ALWAYS = re.compile(r"@layer\b.*|(?:@media)?\s*(?:(?:only\s+)?screen|all|)", re.DOTALL)
_NEVER = re.compile(r"@[\w-]*keyframes|(?:@media\s*)?(?:only\s+)?print\b")
_OPENS_VALUE = "$€£¥₹(¿¡"
_CLOSES = ".,:;!?%)€£"


Style = dict[str, str]


class Rule(NamedTuple):
    path: tuple[frozenset[str], ...]
    """The names (tag, .class, #id) that each step of the selector asks for, innermost first."""
    style: Style
    certain: bool
    """It depends on no state, screen size or other condition."""
    rank: tuple[int, int]


class Stylesheet:
    def __init__(self, root: HtmlElement) -> None:
        self.is_whole = not any("stylesheet" in e.get("rel", "").lower() for e in root.iter("link"))
        self._rules: dict[str, list[Rule]] = defaultdict(list)
        self._candidates: dict[tuple[str, ...], list[Rule]] = {}
        for element in root.iter("style"):
            media = element.get("media", "").strip().lower()
            if element.text and not _NEVER.match(media):
                scripted = next(element.iterancestors("noscript", "template"), None) is None
                for name, rule in _rules(element.text, scripted and bool(_ALWAYS.fullmatch(media))):
                    if len(self._rules[name]) < MAX_RULES_PER_NAME:
                        self._rules[name].append(rule)

    def styles(self, element: HtmlElement) -> tuple[Style, list[Style]]:
        """The element's style now, and those that another state or screen could give it."""
        own = declarations(element.get("style") or "")
        if not self._rules:
            return own, []
        names = _names(element)
        if names not in self._candidates:
            rules = [rule for name in names for rule in self._rules.get(name, ())]
            self._candidates[names] = sorted(rules, key=lambda rule: rule.rank)
        now: Style = {}
        possible = []
        for rule in self._candidates[names]:
            if rule.certain and rule.path[0].issubset(names) and _is_within(element, rule.path[1:]):
                now |= rule.style
            else:
                possible.append(rule.style)
        return now | own, possible


@lru_cache(maxsize=2048)
def declarations(css: str) -> Style:
    return {name: value.strip() for name, value in _DECLARATION.findall(css.lower())}


def _names(element: HtmlElement) -> tuple[str, ...]:
    return _split_names(element.tag, element.get("class", ""), element.get("id", ""))


@lru_cache(maxsize=8192)
def _split_names(tag: str, classes: str, id_: str) -> tuple[str, ...]:
    """In a fixed order, so that rules of equal rank are applied alike in every run."""
    return tuple(dict.fromkeys((tag, *(f".{name}" for name in classes.split()), f"#{id_}")))


def _is_within(element: HtmlElement, steps: tuple[frozenset[str], ...]) -> bool:
    around = map(_names, element.iterancestors())
    return all(any(step.issubset(names) for names in around) for step in steps)


@lru_cache(maxsize=128)  # a site repeats its style elements on every page
def _rules(css: str, certain: bool) -> list[tuple[str, Rule]]:
    found = []
    for selectors, body, always in _bodies(css):
        if style := declarations(body):
            for selector in selectors.split(","):
                found += _filed(selector.strip(), style, certain and always)
    return found


def _bodies(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it holds on every screen."""
    pieces = _BRACE.split(_COMMENT.sub("", css))
    heads: list[str] = []
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            heads.append(text.rpartition(";")[2].strip())
        elif heads:
            selectors, around = heads.pop(), heads[-4:]
            if not selectors.startswith("@") and not any(map(_NEVER.match, around)):
                yield selectors, text, all(map(_ALWAYS.fullmatch, around))


def _filed(selector: str, style: Style, certain: bool) -> list[tuple[str, Rule]]:
    """The rule, under a name that every element which it matches must have."""
    if _PSEUDO_ELEMENT.search(selector):
        return []
    steps = [
        [name.replace("\\", "") for name in _NAME.findall(step)]
        for step in reversed(_COMBINATOR.split(_STATE.sub("", selector)))
    ]
    name = next((name for name in steps[0] if name[0] in ".#"), "".join(steps[0][:1]))
    if not name.startswith((".", "#")) and name not in ("html", "body"):
        return []
    certain = certain and bool(_SIMPLE.fullmatch(selector))
    rank = selector.count("#"), selector.count(".")
    return [(name, Rule(tuple(map(frozenset, steps)), style, certain, rank))]


def are_apart(before: str, after: str, styled_apart: bool) -> bool:
    """Whether two pieces of text that touch at an element's edge are two words.

    Editors and animations also cut single words and numbers into elements, so the letters
    themselves must show a break, or else both pieces must be elements of different kinds.
    """
    last, first = before[-1], after[0]
    if first in _OPENS_VALUE:
        is_suffix = len(after.strip()) == 1 and last.isdigit()
        return (last.isalnum() or last in _CLOSES) and first != "(" and not is_suffix
    if not first.isalnum():
        return False
    if last in _CLOSES:
        is_number = first.isdigit() and (last in "€£" or not before[-2:-1].isalpha())
        return not is_number and (first.isupper() or first.isdigit())
    if not last.isalnum():
        return False
    if last.islower() and first.isupper():
        return len(before) > 1
    if last.isdigit() and first.isdigit():
        return styled_apart and not (before.isdigit() or after.strip().isdigit())
    if last.isdigit() and after[:2].istitle() and after[1:2].islower():
        return True
    return styled_apart and min(len(before), len(after.strip())) > 1
