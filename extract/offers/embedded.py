"""The page's own product in the data that shop software embeds."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from w3lib.url import add_or_replace_parameter, add_or_replace_parameters

from ...core.document import Document
from ...core.shape import Json
from ...core.values import Money
from ...language.text import match_key
from .codes import plain_gtin, plain_sku
from .marked_prices import availability_word, data_money
from .offer import Offer, OfferField, Option, web_address

_SHOPIFY_VARIANT = re.compile(r'\{\s*"id":\s*\d+,\s*"(?:title|price)"')
_SHOPIFY_OPTION = re.compile(r"options\[(.+)\]")
_STATE = re.compile(r"\A\s*(?=[\[{])|__[A-Z_]+__\s*=\s*(?=\{)")
_STOCK_KEYS = ("inStock", "availableForSale", "availability")
_MAX_OBJECTS = 2000
_MAX_VALUES = 200_000
_decoder = json.JSONDecoder(strict=False)


def embedded_offer(document: Document, name: str, place: str) -> Offer:
    options = list(_woocommerce(document, place))
    if options:
        return Offer(name, options=options)
    return _shopify(document, name, place) or _app_state(document, name, place) or Offer(name)


def _decode(text: str, start: int = 0) -> Any:
    try:
        return _decoder.raw_decode(text, start)[0]
    except (ValueError, RecursionError):
        return None


def _pair(data: Json, key: str) -> str:
    return f'"{key}":{json.dumps(data.get(key), ensure_ascii=False)}'


def _text(data: Json, key: str) -> str:
    value = data.get(key)
    return str(value).strip() if type(value) in (str, int, float) else ""


def _stock(data: Json, *keys: str) -> tuple[str, str]:
    for key in keys:
        if isinstance(data.get(key), bool):
            return "InStock" if data[key] else "OutOfStock", _pair(data, key)
        if word := availability_word(_text(data, key)):
            return word, _pair(data, key)
    return "", ""


def _shopify(document: Document, name: str, place: str) -> Offer | None:
    """Themes and analytics each print some fields of a variant, and other products' too."""
    variants: dict[int, Json] = {}
    for script in (s for s in document.scripts if '"public_title"' in s.text):
        for start in islice(_SHOPIFY_VARIANT.finditer(script.text), _MAX_OBJECTS):
            data = _decode(script.text, start.start())
            if isinstance(data, dict) and "public_title" in data:
                own_name = name + _text(data, "public_title")
                if match_key(_text(data, "name")) == match_key(own_name):
                    variants.setdefault(data["id"], {}).update(data)
    labels = _shopify_labels(document) if len(variants) > 1 else []
    options = [
        Option(
            _text(variant, "public_title"),
            plain_sku(_text(variant, "sku")),
            _from_cents(variant.get("price"), place),
            _pair(variant, "price"),
            _from_cents(variant.get("compare_at_price"), place),
            _pair(variant, "compare_at_price"),
            *_stock(variant, "available"),
            id=_text(variant, "id"),
            url=add_or_replace_parameter(document.url, "variant", _text(variant, "id")),
            image=_picture(document, variant.get("featured_image")),
            choices=_shopify_choices(labels, variant.get("options")),
        )
        for variant in variants.values()
    ]
    if len(options) != 1:
        return Offer(name, options=options) if options else None
    (variant,) = variants.values()
    codes = [
        OfferField("sku", options[0].sku),
        OfferField("gtin", plain_gtin(_text(variant, "barcode"))),
    ]
    return Offer(name, options=options, details=codes)


def _shopify_labels(document: Document) -> list[str]:
    """The names of the product's options, which themes give their form's fields."""
    fields = (_SHOPIFY_OPTION.fullmatch(c.attributes.get("name", "")) for c in document.controls)
    return list(dict.fromkeys(found[1] for found in fields if found))


def _shopify_choices(labels: list[str], values: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(values, list) or len(values) != len(labels):
        return ()
    return tuple(zip(labels, map(str, values), strict=True))


def _picture(document: Document, image: object) -> str:
    return web_address(document.url, _text(image, "src")) if isinstance(image, dict) else ""


def _from_cents(cents: object, place: str) -> Money | None:
    return data_money(str(Decimal(cents) / 100), "", place) if type(cents) is int else None


def _woocommerce(document: Document, place: str) -> Iterator[Option]:
    forms = (c.attributes.get("data-product_variations") for c in document.controls)
    variations = _decode(next(filter(None, forms), ""))
    for variation in variations if isinstance(variations, list) else ():
        if isinstance(variation, dict) and isinstance(variation.get("attributes"), dict):
            chosen = {name: str(value) for name, value in variation["attributes"].items() if value}
            yield Option(
                " / ".join(chosen.values()),
                plain_sku(_text(variation, "sku")),
                data_money(_text(variation, "display_price"), "", place),
                _pair(variation, "display_price"),
                data_money(_text(variation, "display_regular_price"), "", place),
                _pair(variation, "display_regular_price"),
                *_stock(variation, "is_in_stock"),
                id=_text(variation, "variation_id"),
                url=add_or_replace_parameters(document.url, chosen),
                image=_picture(document, variation.get("image")),
                choices=tuple((_attribute_label(name), value) for name, value in chosen.items()),
            )


def _attribute_label(name: str) -> str:
    return re.sub(r"^attribute_(?:pa_)?", "", name).replace("-", " ").capitalize()


def _app_state(document: Document, name: str, place: str) -> Offer | None:
    """In the state of a Next, Nuxt or similar app: an object with the product's name."""
    for script in document.scripts:
        start = _STATE.search(script.text)
        state = _decode(script.text, start.end()) if start else None
        is_flat = script.attributes.get("id") == "__NUXT_DATA__" and isinstance(state, list)
        for data in _resolved(state) if is_flat else _objects(state):
            own = _text(data, "name") or _text(data, "title") or _text(data, "productName")
            if own and match_key(own) == match_key(name) and data.keys() & {"price", "sku"}:
                return _state_offer(data, name, place, is_flat)
    return None


def _objects(state: object) -> Iterator[Json]:
    waiting = [state]
    for value in islice(waiting, _MAX_VALUES):
        if isinstance(value, dict):
            yield value
        if isinstance(value, dict | list):
            inner = value.values() if isinstance(value, dict) else value
            waiting += (each for each in inner if isinstance(each, dict | list))


def _resolved(table: Any) -> Iterator[Json]:
    """Nuxt writes one flat list, whose objects hold the positions of their values."""
    for entry in table:
        if isinstance(entry, dict):
            places = ((key, at) for key, at in entry.items() if type(at) is int)
            yield {key: table[at] for key, at in places if 0 <= at < len(table)}


def _state_offer(data: Json, name: str, place: str, is_flat: bool) -> Offer:
    holder, key = data, "price"
    if isinstance(data.get("price"), dict) and not is_flat:
        holder = data["price"]
        key = next((k for k in ("amount", "value", "current") if k in holder), "")
    currency = _text(holder, "currency") or _text(holder, "currencyCode")
    written = _text(holder, key)
    availability, availability_quote = ("", "") if is_flat else _stock(data, *_STOCK_KEYS)
    option = Option(
        # A whole number may be in cents.
        price=None if written.isdecimal() else data_money(written, currency, place),
        price_quote=written if is_flat else _pair(holder, key),
        availability=availability,
        availability_quote=availability_quote,
    )
    return Offer(name, options=[option], details=[OfferField("sku", plain_sku(_text(data, "sku")))])
