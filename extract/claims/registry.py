"""Running the extractors: every module of this package that has a function `extract`."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ...core.claims import Claim
from ...core.document import Document, SiteContext
from .. import claims

Extractor = Callable[[Document, SiteContext], Iterable[Claim]]


@cache
def extractors() -> tuple[Extractor, ...]:
    names = sorted(found.name for found in iter_modules(claims.__path__))
    modules = (import_module(f"{claims.__name__}.{name}") for name in names)
    return tuple(module.extract for module in modules if hasattr(module, "extract"))


def claims_of(document: Document, context: SiteContext) -> tuple[Claim, ...]:
    found = (claim for extract in extractors() for claim in extract(document, context))
    return tuple(dict.fromkeys(found))
