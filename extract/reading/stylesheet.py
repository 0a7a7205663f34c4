"""CSS text as rules, with only the properties that decide how text is seen.

tinycss2 reads declarations and cssselect reads selectors. Both are slow, and a page uses few of a
site's rules, so a sheet is only cut at its braces. A rule is parsed when an element needs it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import cssselect
import tinycss2
from cssselect import parser as selectors
from tinycss2.ast import Declaration

from ...core.isolation import Deadline
from . import class_names

Style = dict[str, str]

_PROPERTY = re.compile(
    r"display|visibility|opacity|position|left|right|top|margin-(?:left|top)|text-indent"
    r"|clip(?:-path)?|(?:max-)?(?:width|height)|overflow|font-size|color|transform|transition"
    r"|background(?:-color|-image)?|animation|will-change|text-decoration(?:-line)?|vertical-align"
)
_HAS_PROPERTY = re.compile(rf"(?<![\w-])(?:{_PROPERTY.pattern})\s*:", re.IGNORECASE)
_MAY_HIDE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|(?:left|indent)\s*:\s*-\d{3}")
"""What counts in a rule for a bare tag. Opacity does not: such a rule starts an animation."""
_MAY_ALTER_TEXT = re.compile(
    r"display\s*:\s*none|visibility|clip|opacity\s*:\s*[0.]|line-through|vertical-align"
    r"|(?:left|right|top|indent)\s*:\s*-"
    r"|(?:width|height|font-size)\s*:\s*(?:0*\.[01]|[012](?![\d.]|r?em))"
    r"|color(?<!-color)\s*:\s*(?:#f|white|transparent|rgb)"
)
"""A quick test for declarations that may hide, strike or raise text."""
_BRACE_OR_SKIPPED = re.compile(
    r"""\{|\}|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|\\.""", re.DOTALL
)
_LAST_NAMES = re.compile(
    r"([.#](?:[\w-]|\\[\da-fA-F]{1,6} ?|\\.)++|\b(?:html|body)\b)"
    r"(?=(?:\([^()]{0,200}\)|\[[^\[\]]{0,200}\]|\\.|[^\s>+~,]){0,200}+\s*(?:,|$))"
)
"""The names in the last step of each selector of a list."""
_LAST_TAGS = re.compile(
    r"(?<![^\s>+~,])([a-z][a-z\d]{0,12}|\*)(?=(?:[.:\[][^\s>+~,]{0,200})?\s*(?:,|$))"
)
"""The tags in the last steps, as in `.old p` or `li.active`."""
_LAST_WITHOUT_TAG = re.compile(r"[^\s,][\s>+~]{1,20}(?::(?!:)|\[)[^\s>+~,]{0,200}\s*(?:,|$)")
"""A last step that fits any tag, as in `.tabs > :first-child` or `.tabs [data-open]`."""
_ARGUMENTS = re.compile(r"\([^()]*\)")
_EVERY_SCREEN = re.compile(r"@layer\b.*|(?:@media)?\s*(?:(?:only\s+)?screen|all|)", re.DOTALL)
_NO_SCREEN = re.compile(r"@[\w-]*keyframes.*|(?:@media\s*)?(?:only\s+)?print[^,]*", re.DOTALL)
_MAX_NESTING = 8
_MAX_ALTERNATIVES = 64


class Step(NamedTuple):
    """One compound selector, such as `p.note`."""

    names: frozenset[str]
    """Its tag or `*`, its `.class`es and its `#id`."""
    is_parent: bool = False
    """It must be the parent of the step before, and not just any ancestor."""


class Selector(NamedTuple):
    path: tuple[Step, ...]
    """The element itself, then those around it."""
    is_static: bool = True
    """It depends on no state, attribute or sibling."""


class Rule(NamedTuple):
    path: tuple[Step, ...]
    style: Style
    is_certain: bool
    """Wherever the path matches, it holds in every state and on every screen."""
    weight: tuple[bool, int, int, int]
    """Whether it is `!important`, then its specificity."""
    order: int

    @property
    def classes_and_ids(self) -> list[str]:
        """Those in its path, the nearest to the element first."""
        return [name for step in self.path for name in sorted(step.names) if name[0] in ".#"]


class _Source(NamedTuple):
    selectors: str
    body: str
    is_unconditional: bool
    order: int


class Sheet:
    def __init__(self, css: str, media: str) -> None:
        self._sources: dict[str, list[_Source]] = defaultdict(list)
        self._rules: dict[str, list[Rule]] = {}
        self.altering: set[str] = set()
        """The names with a rule that may hide, strike or raise text."""
        self.displaying: set[str] = set()
        """The names with a rule that may give an inline element a box."""
        self.tags: set[str] = set()
        """The tags that it has rules for, and `*`."""
        self._hiding: list[tuple[_Source, str]] = []
        self._hidden_tags: dict[str, set[str]] | None = None
        for source in _sources(css, media):
            body = source.body.lower()
            for tag in _last_tags(source.selectors):
                self.tags.add(tag)
                self._sources[tag].append(source)
                if source.is_unconditional and _MAY_HIDE.search(body):
                    self._hiding.append((source, tag))
            may_blend_in = "background" in body and body.count("color") > body.count("-color")
            may_alter_text = may_blend_in or _MAY_ALTER_TEXT.search(body)
            for name in set(_LAST_NAMES.findall(source.selectors)):
                plain = selectors.unescape_ident(name) if "\\" in name else name
                self._sources[plain].append(source)
                if may_alter_text:
                    self.altering.add(plain)
                if "display" in body:
                    self.displaying.add(plain)
        self.names = frozenset(self._sources.keys() - self.tags)
        """The classes and ids that it has rules for, and `html` and `body`."""
        self.switches = frozenset(filter(class_names.SWITCH.search, self.names))

    def hidden_tags(self, deadline: Deadline) -> dict[str, set[str]]:
        """The tags that a rule may hide inside a class or id, or else inside `html`."""
        if self._hidden_tags is None:
            found: dict[str, set[str]] = defaultdict(set)
            for source, tag in self._hiding:
                deadline.check()
                for rule in _rules(source, tag):
                    if rule.is_certain and rule.path[0].names == {tag}:
                        found[next(iter(rule.classes_and_ids), "html")].add(tag)
            self._hidden_tags = found
        return self._hidden_tags

    def rules_for(self, name: str, deadline: Deadline) -> list[Rule]:
        """The rules for elements with this class, id or tag."""
        if name not in self._rules:
            rules: list[Rule] = []
            for source in self._sources[name]:
                deadline.check()
                rules += _rules(source, name)
            self._rules[name] = rules
        return self._rules[name]


@lru_cache(maxsize=128)  # a site repeats its style sheets on every page
def sheet_of(css: str, media: str = "") -> Sheet:
    """`media` is the attribute of the `style` or `link` element."""
    return Sheet(css, f"@media {media.strip().lower()}")


def inline_style(css: str) -> Style:
    """The declarations of a `style` attribute."""
    normal, important = _declarations(css)
    return normal | important if important else normal


def is_struck(style: Style) -> bool:
    return "line-through" in style.get("text-decoration-line", style.get("text-decoration", ""))


@lru_cache(maxsize=8192)
def _declarations(css: str) -> tuple[Style, Style]:
    """The normal ones, and those marked `!important`."""
    styles: tuple[Style, Style] = ({}, {})
    for found in tinycss2.parse_blocks_contents(css.lower()) if _HAS_PROPERTY.search(css) else ():
        if isinstance(found, Declaration) and _PROPERTY.fullmatch(found.name):
            value = [token for token in found.value if token.type != "comment"]
            styles[found.important][found.name] = tinycss2.serialize(value).strip()
    return styles


def _last_tags(selector_list: str) -> set[str]:
    plain = _ARGUMENTS.sub("", selector_list).lower()
    tags = set(_LAST_TAGS.findall(plain)) - {"html", "body"}
    return tags | {"*"} if _LAST_WITHOUT_TAG.search(plain) else tags


def _sources(css: str, media: str) -> Iterator[_Source]:
    for order, (heads, body) in enumerate(_bodies(css)):
        conditions = [media, *(head.lower() for head in heads if head.startswith("@"))]
        nested = [head for head in heads if not head.startswith("@")]
        if nested and not any(map(_NO_SCREEN.fullmatch, conditions)):
            is_plain = len(nested) == 1 and all(map(_EVERY_SCREEN.fullmatch, conditions))
            own = nested[-1].replace("&", nested[0][:200]) if len(nested) > 1 else nested[0]
            yield _Source(own, body, is_plain, order)


def _bodies(css: str) -> Iterator[tuple[list[str], str]]:
    """Each run of declarations, with the selectors and at-rules around it."""
    heads: list[str] = []
    pieces: list[str] = []
    start = 0
    for token in _BRACE_OR_SKIPPED.finditer(css):
        kind = css[token.start()]
        if kind in "{}/":
            pieces.append(css[start : token.start()])
            start = token.end()
        if kind in "{}":
            text, pieces = "".join(pieces), []
            body, _, head = text.rpartition(";") if kind == "{" else (text, "", "")
            if 0 < len(heads) <= _MAX_NESTING and _HAS_PROPERTY.search(body):
                yield heads, body
            if kind == "{":
                heads.append(head.strip())
            elif heads:
                heads.pop()


def _rules(source: _Source, name: str) -> Iterator[Rule]:
    found = _selectors(source.selectors)
    if found is None:  # syntax that cssselect does not know, which may match
        found = [(Selector((Step(frozenset([name])),), is_static=False), (9, 0, 0))]
    for (path, is_static), specificity in found:
        if name in path[0].names:
            for important, style in enumerate(_declarations(source.body)):
                if style:
                    is_certain = is_static and source.is_unconditional
                    weight = (bool(important), *specificity)
                    yield Rule(path, style, is_certain, weight, source.order)


@lru_cache(maxsize=8192)
def _selectors(text: str) -> list[tuple[Selector, tuple[int, int, int]]] | None:
    try:
        return [
            (selector, parsed.specificity())
            for parsed in cssselect.parse(text)
            if not parsed.pseudo_element
            for selector in _expanded(parsed.parsed_tree)
        ]
    except (cssselect.SelectorError, RecursionError):
        return None


def _expanded(tree: selectors.Tree) -> list[Selector]:
    """One selector for each choice that `:is()` and `:where()` offer."""
    match tree:
        case selectors.Element(element=tag):
            return [Selector((Step(frozenset([(tag or "*").lower()])),))]
        case selectors.Class():
            return _narrowed(tree.selector, [_named(f".{tree.class_name}")])
        case selectors.Hash():
            return _narrowed(tree.selector, [_named(f"#{tree.id}")])
        case selectors.Matching() | selectors.SpecificityAdjustment():
            choices = [choice for inner in tree.selector_list for choice in _expanded(inner)]
            return _narrowed(tree.selector, choices)
        case selectors.CombinedSelector(combinator=combinator):
            return [
                Selector(
                    (*inner.path, Step(outer.path[0].names, combinator == ">"), *outer.path[1:]),
                    inner.is_static and outer.is_static and combinator in " >",
                )
                for inner in _expanded(tree.subselector)
                for outer in _expanded(tree.selector)
            ][:_MAX_ALTERNATIVES]
        case _:
            return [choice._replace(is_static=False) for choice in _expanded(tree.selector)]


def _named(name: str) -> Selector:
    return Selector((Step(frozenset([name])),))


def _narrowed(tree: selectors.Tree, choices: list[Selector]) -> list[Selector]:
    return [
        Selector(
            (Step(base.path[0].names | choice.path[0].names), *base.path[1:]),
            base.is_static and choice.is_static and len(choice.path) == 1,
        )
        for base in _expanded(tree)
        for choice in choices
    ][:_MAX_ALTERNATIVES]
