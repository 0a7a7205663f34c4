"""Which of a page's CSS rules apply to an element."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from ...core.isolation import Deadline
from . import class_names
from .links import stylesheet_url
from .stylesheet import Rule, Sheet, Step, Style, inline_style, sheet_of

_Names = frozenset[str]
_Ranked = tuple[int, Rule]
"""The number of a rule's sheet, and the rule."""
_NEAR_SIBLINGS = 12


class Styles(NamedTuple):
    now: Style
    possible: list[Style]
    """What another state or screen could change."""
    rules: list[Rule]
    """All that name one of the element's classes or its id, the strongest first."""


_UNSTYLED = Styles({}, [], [])


class Cascade:
    def __init__(
        self, root: HtmlElement, base: str, linked: Mapping[str, str], deadline: Deadline
    ) -> None:
        """`linked` has the text of the linked style sheets that were fetched, by URL."""
        sheets = list(_sheets(root, base, linked))
        self.is_complete = None not in sheets
        """Whether all of the page's style sheets are known."""
        self._sheets = [sheet for sheet in sheets if sheet]
        self._known: _Names = frozenset().union(*(sheet.names for sheet in self._sheets))
        self._altering = frozenset().union(*(sheet.altering for sheet in self._sheets))
        self._displaying = frozenset().union(*(sheet.displaying for sheet in self._sheets))
        self._hidden_tags = [sheet.hidden_tags(deadline) for sheet in self._sheets]
        self._scopes: _Names = frozenset().union(*self._hidden_tags)
        self.targets: set[HtmlElement] = set()
        """The elements that a rule may hide by their tag. It grows as `enter` is called."""
        self._deadline = deadline
        self._rules: dict[_Names, tuple[list[Rule], bool]] = {}
        self._styles: dict[tuple[_Names, tuple[_Names, ...]], Styles] = {}
        self._target_styles: dict[tuple[_Names, tuple[_Names, ...], _Names], Styles] = {}
        self._tag_rules: dict[str, dict[str, list[_Ranked]]] = {}
        self._lineages: dict[HtmlElement, tuple[_Names, ...]] = {}
        self.enter(root)

    def enter(self, element: HtmlElement) -> None:
        """Finds the `targets` inside an element: for `.old p`, the paragraphs of `.old`."""
        for name in self._scopes & _names(element) if self._scopes else ():
            self._deadline.check()
            for by_scope in self._hidden_tags:
                for tag in by_scope.get(name, ()):
                    self.targets.update(element.iterdescendants(tag))

    def may_alter(self, element: HtmlElement, *, is_inline: bool) -> bool:
        """False if no rule can change how the element's text is read. It parses no rule."""
        if element in self.targets:
            return True
        if not self._known:
            return False
        names = _names(element)
        is_boxed = is_inline and not self._displaying.isdisjoint(names)
        return is_boxed or not self._altering.isdisjoint(names)

    def styles(self, element: HtmlElement) -> Styles:
        found = self._of_target(element) if element in self.targets else self._by_names(element)
        if own := element.get("style"):
            return Styles(found.now | inline_style(own), found.possible, found.rules)
        return found

    def _of_target(self, element: HtmlElement) -> Styles:
        """Rules for tags are many, so they count only for an element that one may hide.

        To a paragraph in `.old`, `.old .open` and `.open p` may come to apply, and so may
        `#more:checked ~ p` after `#more`. `.footer p` and `.open` may not.
        """
        names, ancestors = _names(element), self._lineage(element.getparent())
        siblings = islice(element.itersiblings("*", preceding=True), _NEAR_SIBLINGS)
        present = names.union(*ancestors, *map(_names, siblings))
        key = names, ancestors, present
        if key not in self._target_styles:
            self._deadline.check()
            by_name = self._rules_for_tag(element.tag)
            rules = self._rules_for(lambda sheet: names & sheet.names)
            rules += (rule for name in ("", *sorted(present)) for rule in by_name.get(name, ()))
            self._target_styles[key] = _resolve(_strongest_first(rules), names, ancestors)
        return self._target_styles[key]

    def _rules_for_tag(self, tag: str) -> dict[str, list[_Ranked]]:
        """By each class or id that they name. Under "" are those that may apply anywhere."""
        if tag not in self._tag_rules:
            by_name: dict[str, list[_Ranked]] = defaultdict(list)
            for number, rule in self._rules_for(lambda s: s.switches | (s.tags & {tag, "*"})):
                for name in [""] if _may_apply_anywhere(rule, tag) else rule.classes_and_ids:
                    by_name[name].append((number, rule))
            self._tag_rules[tag] = by_name
        return self._tag_rules[tag]

    def _by_names(self, element: HtmlElement) -> Styles:
        names = _names(element)
        if self._known.isdisjoint(names):
            return _UNSTYLED
        if names not in self._rules:
            rules = _strongest_first(self._rules_for(lambda sheet: names & sheet.names))
            self._rules[names] = rules, any(r.is_certain and len(r.path) > 1 for r in rules)
        rules, needs_ancestors = self._rules[names]
        key = names, self._lineage(element.getparent()) if needs_ancestors else ()
        if key not in self._styles:
            self._deadline.check()
            self._styles[key] = _resolve(rules, *key)
        return self._styles[key]

    def _rules_for(self, names_in: Callable[[Sheet], _Names]) -> list[_Ranked]:
        return [
            (number, rule)
            for number, sheet in enumerate(self._sheets)
            for name in sorted(names_in(sheet))
            for rule in sheet.rules_for(name, self._deadline)
        ]

    def _lineage(self, element: HtmlElement | None) -> tuple[_Names, ...]:
        """The names of an element and of each of its ancestors."""
        if element is None:
            return ()
        if element not in self._lineages:
            self._lineages[element] = tuple(map(_names, (element, *element.iterancestors())))
        return self._lineages[element]


def _sheets(root: HtmlElement, base: str, linked: Mapping[str, str]) -> Iterator[Sheet | None]:
    """In the page's order. None stands for a linked one that was not fetched."""
    for element in root.iter("style", "link"):
        url = stylesheet_url(element, base) if element.tag == "link" else ""
        css = linked.get(url) if url else element.text
        if css:
            is_inert = next(element.iterancestors("noscript", "template"), None) is not None
            yield sheet_of(css, "(scripting: none)" if is_inert else element.get("media", ""))
        elif url:
            yield None


def _strongest_first(rules: Iterable[_Ranked]) -> list[Rule]:
    ordered = sorted(rules, key=lambda each: (each[1].weight, each[0], each[1].order), reverse=True)
    return [rule for _, rule in ordered]


def _may_apply_anywhere(rule: Rule, tag: str) -> bool:
    """Whether it asks only for the tag and for classes that a script adds, as `.open p` does."""
    is_for_tag = tag in rule.path[0].names or rule.path[0].names == {"*"}
    return is_for_tag and all(map(class_names.SWITCH.search, rule.classes_and_ids))


def _resolve(rules: list[Rule], names: _Names, ancestors: tuple[_Names, ...]) -> Styles:
    now: Style = {}
    possible: dict[tuple[tuple[str, str], ...], Style] = {}
    for rule in rules:
        if rule.style.keys() <= now.keys():
            continue
        style = {name: value for name, value in rule.style.items() if name not in now}
        if rule.is_certain and rule.path[0].names <= names and _is_within(rule.path[1:], ancestors):
            now |= style
        else:
            possible[tuple(style.items())] = style
    return Styles(now, list(possible.values()), rules)


def _is_within(steps: tuple[Step, ...], ancestors: tuple[_Names, ...]) -> bool:
    """Each step takes the nearest ancestor that fits, which may miss a match but makes none up."""
    around = iter(ancestors)
    return all(
        step.names <= next(around, frozenset())
        if step.is_parent
        else any(step.names <= names for names in around)
        for step in steps
    )


def _names(element: HtmlElement) -> _Names:
    return _split_names(element.tag, element.get("class", ""), element.get("id", ""))


@lru_cache(maxsize=8192)
def _split_names(tag: str, classes: str, id_: str) -> _Names:
    return frozenset((tag, "*", f"#{id_}", *(f".{name}" for name in classes.split())))
