"""Which text a visitor can see, at once or by opening a panel."""

import re

from ...core.document import Node

NEVER_SHOWN = frozenset(
    {"head", "script", "style", "template", "noscript", "svg", "iframe", "object", "canvas"}
    | {"audio", "video", "textarea", "datalist"}
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_PANEL = re.compile(r"accordion|collaps|toggle|faq|answer|panel|(?<![a-z])tabs?(?![a-z])")


def is_planted(node: Node, parent: Node | None, controlled: set[str]) -> bool:
    """Hidden, with no sign that a visitor can open it."""
    attributes = node.attributes
    if "hidden" not in attributes and not _HIDING_STYLE.search(attributes.get("style", "")):
        return False
    return not (
        node.tag in ("html", "body")  # hidden only until its scripts have run
        or attributes.get("id") in controlled
        or attributes.get("role") in ("tabpanel", "region")
        or _PANEL.search(node.hints)
        or (parent and _PANEL.search(parent.hints))
    )
