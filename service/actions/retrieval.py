"""The actions that search a site and answer from it."""

from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from ...core.actions import AVAILABILITY_NOTE, ActionEvidence
from ...core.answers import (
    ASK_WITH_PHRASINGS,
    MAX_QUERY_LENGTH,
    Answer,
    MissReason,
    Phrasings,
    ReceiptChecks,
    SearchResults,
)
from ...core.claims import EntityType
from ...core.entities import Knowledge
from ...core.shape import Input
from ...core.typed import AnyCase, Offset
from ...language.money import read_amount
from ...publish.items import item
from ...search.ranking.products import Filters, Order, ProductMatch, find_products
from ..answers import asking
from ..common.snapshot import Snapshot
from .action import Action, Call, PagedResult
from .facts import PublishedItem, has_some

MAX_RECEIPTS = 50
_CATEGORIES = 50
_DETAILS = ("specs", "variants")
"""Left to get_products, so that a page of results stays small."""
_OF_A_VARIANT = ("sku", "price", "availability", "url", "image")


def _typed_amount(value: object) -> object:
    """People write "1.200,50 €" as well as 1200.5."""
    if not isinstance(value, str) or "-" in value:
        return value
    amount = read_amount(value)
    return value if amount is None else amount


Kind = Annotated[
    Literal["section", "product", "service", "policy", "faq", "organisation", "location"], AnyCase
]
Price = Annotated[
    Annotated[Decimal, Field(ge=0)] | None,
    BeforeValidator(_typed_amount),
    WithJsonSchema({"type": "number", "minimum": 0}),
]


class SearchInput(Input):
    query: str = Field(min_length=1, max_length=MAX_QUERY_LENGTH, description="Words to look for.")
    phrasings: Phrasings
    limit: int = Field(default=5, ge=1, le=50, description="The most results to return.")
    kind: Kind | None = Field(
        default=None, description="Only results of this kind. A section is page text."
    )


class QuestionInput(Input):
    question: str = Field(
        min_length=1, max_length=MAX_QUERY_LENGTH, description="One question, in plain words."
    )
    phrasings: Phrasings


class ProductSearch(Input):
    query: str = Field(
        default="", max_length=MAX_QUERY_LENGTH, description="Words, a model number or a SKU."
    )
    min_price: Price = Field(default=None, description="The lowest price, in the site's currency.")
    max_price: Price = Field(default=None, description="The highest price, in the site's currency.")
    in_stock: bool | None = Field(
        default=None, description="Only products that are stated to be in stock, or not to be."
    )
    category: str = Field(default="", max_length=200, description="A category's name.")
    sort: Annotated[Order | None, AnyCase] = Field(
        default=None, description="`-price` is dearest first. Left out, best first."
    )
    limit: int = Field(default=10, ge=1, le=50, description="The most products to return.")
    offset: Offset = 0

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min_price and self.max_price is not None and self.min_price > self.max_price:
            raise ValueError("minPrice is above maxPrice")
        return self


class FoundProducts(PagedResult):
    products: tuple[PublishedItem, ...] = Field(
        description="Best first. get_products has the details."
    )
    total: int = Field(description="How many match in all.")
    note: str
    reason: MissReason | None = Field(default=None, description="Why there are no products.")
    categories: tuple[str, ...] = Field(
        default=(), description="The site's categories, when the one asked for gave nothing."
    )


class Receipts(Input):
    receipts: list[str] = Field(
        min_length=1, max_length=MAX_RECEIPTS, description="Receipts from answer_question."
    )


def search_site(call: Call, arguments: SearchInput) -> SearchResults:
    kinds = (arguments.kind,) if arguments.kind else ()
    settings = call.runtime.settings
    return asking.search_site(
        call.snapshot, settings, arguments.query, arguments.limit, kinds, arguments.phrasings
    )


def answer_question(call: Call, arguments: QuestionInput) -> Answer:
    return asking.ask(call.snapshot, call.runtime.settings, arguments.question, arguments.phrasings)


def search_products(call: Call, arguments: ProductSearch) -> FoundProducts:
    knowledge = call.snapshot.knowledge
    filters = Filters(
        arguments.min_price, arguments.max_price, arguments.in_stock, arguments.category
    )
    found = find_products(arguments.query, filters, call.snapshot.index, knowledge, arguments.sort)
    end = arguments.offset + arguments.limit
    categories = knowledge.of_type(EntityType.CATEGORY) if arguments.category and not found else []
    return FoundProducts(
        products=tuple(_found(match, knowledge) for match in found[arguments.offset : end]),
        as_of=call.snapshot.revision.as_of,
        note=AVAILABILITY_NOTE,
        total=len(found),
        next_offset=end if end < len(found) else None,
        reason=None if found else MissReason.NOT_STATED,
        categories=tuple(category.name for category in categories[:_CATEGORIES]),
    )


def _found(match: ProductMatch, knowledge: Knowledge) -> PublishedItem:
    """Where a variant matched, the price, stock and link are that variant's."""
    shown = {k: v for k, v in item(match.product, knowledge).items() if k not in _DETAILS}
    if match.variant:
        own = match.variant.to_json()
        if own.get("price", shown.get("price")) != shown.get("price"):
            shown.pop("listPrice", None)
        for name in ("sku", "gtin", "price", "availability"):  # these may be another variant's
            shown.pop(name, None)
        shown |= {name: own[name] for name in _OF_A_VARIANT if name in own} | {"variant": own}
    return PublishedItem(**shown)


def check_receipts(call: Call, arguments: Receipts) -> ReceiptChecks:
    checks = asking.check_receipts(call.snapshot, call.runtime.settings, arguments.receipts)
    return ReceiptChecks(results=tuple(checks))


def pages_were_read(site: Snapshot) -> list[ActionEvidence]:
    count = site.revision.coverage.pages_read
    return [ActionEvidence(text=f"Pages read: {count}.", url=site.revision.url)]


ACTIONS: tuple[Action[Any], ...] = (
    Action(
        name="search_site",
        description=(
            "Search the site's facts and pages. Returns the best passages, each with its URL."
        ),
        arguments=SearchInput,
        result=SearchResults,
        run=search_site,
        evidence=pages_were_read,
    ),
    Action(
        name="answer_question",
        description=(
            f"Answer a question from what the site says, with quotes. {ASK_WITH_PHRASINGS} "
            "If `reason` is `unsure`, read `closest`: it may hold the answer. Any other `reason` "
            "means that the pages that were read do not say. Do not guess."
        ),
        arguments=QuestionInput,
        result=Answer,
        run=answer_question,
        evidence=pages_were_read,
    ),
    Action(
        name="search_products",
        description=(
            "Find products by words, price, stock and category, each with the `variant` that "
            "matched. An unstated price or stock passes no filter on it."
        ),
        arguments=ProductSearch,
        result=FoundProducts,
        run=search_products,
        evidence=has_some(EntityType.PRODUCT, "Products found"),
    ),
    Action(
        name="check_receipts",
        description=(
            "Check whether earlier answers and refusals still hold, before you rely on them "
            "again. One that does not hold comes with the new answer."
        ),
        arguments=Receipts,
        result=ReceiptChecks,
        run=check_receipts,
        evidence=pages_were_read,
    ),
)
