"""The offers in a page's schema.org and OpenGraph markup."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from urllib.parse import parse_qsl, urlsplit

from ...core.claims import EntityType
from ...core.document import Document
from ...core.page import PageType
from ...language.money import read_bare_amount
from ...language.text import name_key, shorten
from ..page.schema_org import Item, top_items
from .codes import plain_gtin, plain_sku
from .marked_prices import availability_word, data_money, options_of
from .offer import Offer, OfferField, Option, web_address

PRODUCT_TYPES = (
    *("Product", "ProductGroup", "IndividualProduct", "ProductModel", "SomeProducts"),
    *("Vehicle", "Car", "Motorcycle"),
)
_SERVICE_TYPES = ("Service", "TaxiService", "FoodService")
# These are offers only where they have a price.
_PRICED_TYPES = (
    *("SoftwareApplication", "WebApplication", "MobileApplication"),
    *("Book", "Course", "MenuItem", "HotelRoom"),
)
_VARIES_BY = ("color", "size", "material", "pattern")
_HOLDERS = (
    *("itemListElement", "item", "hasOfferCatalog", "makesOffer"),
    *("hasMenu", "hasMenuSection", "hasMenuItem"),
)
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn")
MAX_DESCRIPTION_LENGTH = 500
MAX_NAME_LENGTH = 300
_MAX_DEPTH = 6


def marked_offers(document: Document, place: str) -> list[Offer]:
    """One for each name: shops repeat an item for each variant, or in two syntaxes."""
    by_name: dict[str, list[Offer]] = defaultdict(list)
    for item, variants in _with_variants(list(top_items(document))):
        for offer in _offers_in(item, place, variants):
            if 0 < len(offer.name) <= MAX_NAME_LENGTH:
                by_name[name_key(offer.name)].append(offer)
    return [_joined(same, document.url) for same in by_name.values()]


def _with_variants(items: list[Item]) -> Iterator[tuple[Item, list[Item]]]:
    """A variant may stand beside its `ProductGroup` and point to it, rather than inside it."""
    wholes = [item for item in items if item.is_a("ProductGroup")]
    groups = {item.text(name): item for item in wholes for name in ("@id", "productGroupID")}
    variants: dict[Item, list[Item]] = defaultdict(list)
    for item in items:
        named = [(w.text("@id"), w.text("productGroupID")) for w in item.items("isVariantOf")]
        ids = chain(*named, item.texts("inProductGroupWithID"))
        group = next((groups[id_] for id_ in ids if id_ and id_ in groups), item)
        variants[group] += [] if group is item else [item]
    yield from variants.items()


def _joined(offers: list[Offer], base: str) -> Offer:
    options = list(dict.fromkeys(option for offer in offers for option in offer.options))
    details: dict[tuple[str, str], OfferField] = {}
    for said in (said for offer in offers for said in offer.details if said.value):
        details.setdefault((said.field, said.part), said)
    if len({offer.detail("sku") for offer in offers} - {""}) > 2:  # each is a variant's
        details = {key: said for key, said in details.items() if said.field not in ("sku", "gtin")}
    if image := details.get(("image", "")):
        address = web_address(base, str(image.value))
        details["image", ""] = image._replace(value=address, quote=str(image.value))
    options = [_located(option, base) for option in options]
    first = offers[0]
    url = web_address(base, first.url).partition("#")[0]
    return replace(first, url=url, options=options, details=list(details.values()))


def _located(option: Option, base: str) -> Option:
    """With absolute addresses. The page's own address selects no variant, so it is left out."""
    url = web_address(base, option.url)
    query = dict(parse_qsl(urlsplit(url).query))
    url = url if url and url != base else ""
    return replace(
        option, url=url, id=query.get("variant", ""), image=web_address(base, option.image)
    )


def _offers_in(
    item: Item, place: str, variants: Sequence[Item] = (), depth: int = 0
) -> Iterator[Offer]:
    if item.is_a("Offer"):
        for offered in item.linked("itemOffered")[:1] or [item]:
            offer = _offer(offered, options_of(item, place))
            if offer.amounts:
                yield offer
    elif item.is_a(*PRODUCT_TYPES, *_SERVICE_TYPES, *_PRICED_TYPES):
        options = [
            replace(
                option,
                sku=option.sku or plain_sku(holder.text("sku")),
                name=_variant_name(item, holder, option),
            )
            if holder is item
            else _as_variant(option, item, holder)
            for holder in (item, *(variants or item.linked("hasVariant")))
            for offers in holder.linked("offers")
            for option in options_of(offers, place)
        ]
        offer = _offer(item, options)
        if offer.amounts or not item.is_a(*_PRICED_TYPES):
            yield offer
    for inner in (i for name in _HOLDERS for i in item.items(name) if depth < _MAX_DEPTH):
        yield from (offer for offer in _offers_in(inner, place, depth=depth + 1) if offer.amounts)


def _as_variant(option: Option, product: Item, variant: Item) -> Option:
    choices = [(name.title(), variant.text(name)) for name in _VARIES_BY]
    return replace(
        option,
        sku=option.sku or plain_sku(variant.text("sku")),
        name=_variant_name(product, variant, option),
        url=option.url or variant.text("url"),
        image=_image(variant),
        choices=tuple(choice for choice in choices if choice[1]),
    )


def _image(item: Item) -> str:
    objects = (image.text("contentUrl") or image.text("url") for image in item.linked("image"))
    return next(filter(None, objects), "") or item.text("image")


def _variant_name(product: Item, variant: Item, option: Option) -> str:
    name = option.name if variant is product else variant.text("name")
    own = name.removeprefix(product.text("name")).strip(" -–,/")
    return (
        own
        if own or variant is product
        else " / ".join(filter(None, map(variant.text, _VARIES_BY)))
    )


def _offer(item: Item, options: list[Option]) -> Offer:
    skus = {option.sku for option in options}
    sku = plain_sku(item.text("sku")) or (skus.pop() if len(skus) == 1 else "")
    holders = (item, *item.items("offers")) if len(options) == 1 else (item,)
    gtins = (plain_gtin(holder.text(name)) for holder in holders for name in _GTINS)
    description = shorten(item.text("description"), MAX_DESCRIPTION_LENGTH)
    category = item.text("category")
    details = [
        OfferField("sku", sku),
        OfferField("gtin", next(filter(None, gtins), "")),
        OfferField("description", description, item.quote("description")),
        OfferField("brand", item.text("brand")),
        OfferField("image", _image(item)),
        OfferField("category", "" if "://" in category else category.rpartition(">")[2].strip()),
        *(
            OfferField("specs", spec.text("value"), part=spec.text("name"))
            for spec in item.items("additionalProperty")
            if spec.text("name")
        ),
    ]
    entity_type = EntityType.SERVICE if item.is_a(*_SERVICE_TYPES) else EntityType.PRODUCT
    return Offer(item.text("name"), entity_type, item.text("url"), options, details)


def declared_currencies(document: Document) -> Iterator[str]:
    for item in top_items(document):
        for offer in (item, *item.linked("offers")):
            for priced in (offer, *offer.items("priceSpecification")):
                yield priced.text("priceCurrency").upper()


def open_graph_type(document: Document) -> str:
    return document.meta.get("og:type", "").lower()


def open_graph_offer(document: Document, place: str) -> Offer:
    def value(*names: str) -> str:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og"))
        return next((document.meta[key] for key in keys if key in document.meta), "")

    written, stock = value("sale_price:amount", "price:amount"), value("availability")
    currency = value("price:currency")
    # OpenGraph amounts are often formatted for the shop's locale.
    amount = read_bare_amount(written, currency.upper())
    option = Option(
        price=data_money(str(amount or written), currency, place),
        price_quote=written,
        availability=availability_word(stock),
        availability_quote=stock,
    )
    details = [OfferField("brand", value("brand"))]
    if document.type is PageType.PRODUCT and (image := value("image")):
        details.append(OfferField("image", web_address(document.url, image), image))
    return Offer(document.meta.get("og:title", ""), options=[option], details=details)
