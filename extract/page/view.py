"""One page in its site, as every extractor is given it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from ...core.document import BlockKind, Document, SiteContext
from ...core.isolation import Deadline
from ...core.urls import path_segments
from ...language.detection import language_by_common_words
from ...language.lexicon import Lexicon, lexicon_of

T = TypeVar("T")
MAX_SECONDS = 20
_SAMPLE_BLOCKS = 150


class PageView:
    def __init__(self, document: Document, context: SiteContext) -> None:
        self.document, self.context = document, context
        self.deadline = Deadline(MAX_SECONDS)
        """For finding the page's facts. It is checked after each claim and each shared step."""
        self._derived: dict[object, Any] = {}

    @cached_property
    def language(self) -> str:
        """By its common words, else as declared, else the site's. Themes declare "en" unasked."""
        declared = declared_language(self.document)
        if declared == "en" and "en" not in path_segments(self.document.url):
            declared = ""
        by_words = language_by_common_words(prose_sample(self.document))
        return by_words or declared or self.context.language

    @cached_property
    def lexicon(self) -> Lexicon:
        return page_lexicon(self.language, self.context)

    def shared(self, derive: "Callable[[PageView], T]") -> T:
        """`derive(self)`, worked out once however many extractors ask for it."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        self.deadline.check()
        return self._derived[derive]


def page_lexicon(language: str, context: SiteContext) -> Lexicon:
    """A page's words: its own language's, its site's, and English."""
    return lexicon_of(*dict.fromkeys(filter(None, ("en", context.language, language))))


def declared_language(document: Document) -> str:
    """Its two-letter code. Themes also write "zxx", which says that there is no language."""
    code = document.language.partition("-")[0]
    return code if len(code) == 2 else ""


def prose_sample(document: Document) -> str:
    """Text to tell the language by. The longest blocks come first, since menus are short."""
    blocks = (b for b in document.blocks[:_SAMPLE_BLOCKS] if b.kind is not BlockKind.CODE)
    prose = sorted((block.text for block in blocks), key=len, reverse=True)
    return " ".join(text[:400] for text in prose)
