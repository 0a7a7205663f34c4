"""Pages whose text is put in by their scripts."""

from enum import Enum, auto
from typing import cast

from lxml import etree
from lxml.html import HtmlElement

from ...core.document import Document
from ...language.lexicon import every_lexicon
from .markers import shown_text_length
from .soft_errors import offers_a_product, own_text_length

_MOUNTS = etree.XPath(
    "//*[self::app-root or @id='root' or @id='app' or @id='__next' or @id='__nuxt'"
    " or @id='___gatsby' or @id='svelte' or @id='q-app' or @data-reactroot or @ng-view or @ui-view]"
)
_UNCOMPILED = etree.XPath("boolean(//*[@ng-app or @v-cloak][contains(., '{{')])")
_SCRIPTS = etree.XPath(
    "boolean(//script[not(@type) or @type='module' or contains(@type, 'javascript')])"
)
_PLACEHOLDER_TEXT, _SHELL_TEXT, _THIN_TEXT, _FRAME_TEXT = 40, 60, 100, 600
_GALLERY_IMAGES = 4


class ScriptOnlyPage(Enum):
    BARE = auto()
    """It has nothing to keep until its scripts have run."""
    PARTLY_FILLED = auto()


def script_only_state(document: Document, root: HtmlElement) -> ScriptOnlyPage | None:
    """How much of the page waits for its scripts. None if it does not look script-built."""
    length = own_text_length(document)
    if length >= _FRAME_TEXT or not _SCRIPTS(root):
        return None
    texts = [block.text for block in document.blocks]
    if _has_empty_mount(root):
        is_bare = sum(map(len, texts)) < _SHELL_TEXT
    elif length < _THIN_TEXT and len(root.findall(".//img")) < _GALLERY_IMAGES:
        is_bare = all(every_lexicon().mentions("placeholder", text) for text in texts)
    else:
        return None
    return (
        ScriptOnlyPage.BARE
        if is_bare and not offers_a_product(document)
        else ScriptOnlyPage.PARTLY_FILLED
    )


def _has_empty_mount(root: HtmlElement) -> bool:
    """Whether the element that a framework fills is still empty."""
    mounts = cast(list[HtmlElement], _MOUNTS(root))[:5]
    return any(shown_text_length(m) < _PLACEHOLDER_TEXT for m in mounts) or bool(_UNCOMPILED(root))
