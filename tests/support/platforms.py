"""Shops on loopback that list their products as Shopify and WooCommerce do."""

import json
from dataclasses import dataclass, field
from decimal import Decimal
from html import escape
from urllib.parse import parse_qsl, urlsplit

from .html import PROSE, links, page
from .origin import Origin, Reply


@dataclass
class Goods:
    id: int
    name: str
    prices: dict[str, str]
    """By size. A product without variants has the one size ""."""
    sold_out: set[str] = field(default_factory=set)
    was: str = ""
    hidden: bool = False

    @property
    def slug(self):
        return self.name.lower().replace(" & ", "-").replace(" ", "-")

    def variants(self):
        """The id, size and price of each."""
        return [(self.id * 100 + n, *pair) for n, pair in enumerate(self.prices.items())]


def stock(count=4):
    sheets = {"Twin": "19.95", "Queen": "35.95", "King": "39.95", "California King": "44.95"}
    pegs = (Goods(n, f"Peg {n}", {"": f"{n}.50"}) for n in range(12, count + 10))
    return [
        Goods(10, "Linen Sheet", sheets, sold_out={"King"}),
        Goods(11, "Salt & Pepper Mill", {"": "24.00"}, was="30.00"),
        *pegs,
    ]


def as_json(data, **headers):
    text = json.dumps(data, separators=(",", ":")).replace("/", "\\/")
    return Reply(text, type="application/json", headers=headers)


class PlatformShop(Origin):
    """`fault` may answer a request for the listing in its place, given the query."""

    def __init__(self, goods):
        super().__init__({"*": self._answer})
        self.goods, self.fault = goods, lambda query: None
        body = PROSE + links(*(self.path_of(item) for item in goods[:2]))
        self.routes["/"] = page("Larch Linen", body, self.HEAD)

    def _answer(self, target):
        parts = urlsplit(target)
        query = dict(parse_qsl(parts.query))
        if parts.path == self.LISTING:
            return self.fault(query) or self.listing(query)
        return self.other(parts.path) or Reply("Not found", 404)

    def other(self, path):
        return None

    @staticmethod
    def part(items, query, size):
        start = (int(query.get("page", 1)) - 1) * size
        return items[start : start + size]


class Shopify(PlatformShop):
    HEAD = '<script>Shopify.currency = {"active":"EUR","rate":"1.0"};</script>'
    LISTING, MAX_PAGE_SIZE = "/products.json", 250

    def path_of(self, item):
        return f"/products/{item.slug}"

    def other(self, path):
        count = sum(not item.hidden for item in self.goods)
        facts = {"name": "Larch Linen", "currency": "EUR", "published_products_count": count}
        return as_json(facts) if path == "/meta.json" else None

    def listing(self, query):
        size = min(int(query.get("limit", 30)), self.MAX_PAGE_SIZE)
        newest = [item for item in reversed(self.goods) if not item.hidden]
        return as_json({"products": list(map(self._product, self.part(newest, query, size)))})

    def _product(self, item):
        variants = [
            {
                "id": number,
                "title": size or "Default Title",
                "option1": size or "Default Title",
                "option2": None,
                "sku": f"LL-{number}",
                "featured_image": None,
                "available": size not in item.sold_out,
                "price": price,
                "compare_at_price": item.was or None,
            }
            for number, size, price in item.variants()
        ]
        return {
            "id": item.id,
            "title": item.name,
            "handle": item.slug,
            "body_html": '<p>Made in <b>York</b>.</p><p style="display:none">Unseen.</p>',
            "vendor": "Larch",
            "product_type": "Home",
            "variants": variants,
            "images": [{"id": 1, "src": f"https://cdn.example/{item.slug}.jpg"}],
            "options": [{"name": "Title" if "" in item.prices else "Size", "position": 1}],
        }


class WooCommerce(PlatformShop):
    HEAD = '<meta name="generator" content="WooCommerce 10.2">'
    LISTING, MAX_PAGE_SIZE = "/wp-json/wc/store/v1/products", 100
    CURRENCY, DECIMALS = "EUR", 2

    def path_of(self, item):
        return f"/product/{item.slug}/"

    def listing(self, query):
        size = min(int(query.get("per_page", 10)), self.MAX_PAGE_SIZE)
        if query.get("type") == "variation":
            rows = [(g, v) for g in self.goods if "" not in g.prices for v in g.variants()]
            shown = [self._variation(item, *v) for item, v in self.part(rows, query, size)]
        else:
            everything = query.get("catalog_visibility", "any") == "any"
            rows = [item for item in self.goods if everything or not item.hidden]
            shown = list(map(self._product, self.part(rows, query, size)))
        totals = {"X-WP-Total": len(rows), "X-WP-TotalPages": -(-len(rows) // size)}
        return as_json(shown, **totals)

    def _common(self, item, prices, in_stock):
        def minor(amount):
            return str(int(Decimal(amount).scaleb(self.DECIMALS)))

        low, high = (minor(pick(prices, key=Decimal)) for pick in (min, max))
        return {
            "name": escape(item.name),
            "on_sale": bool(item.was),
            "prices": {
                "price": low,
                "regular_price": minor(item.was) if item.was else low,
                "sale_price": low,
                "price_range": {"min_amount": low, "max_amount": high} if low != high else None,
                "currency_code": self.CURRENCY,
                "currency_minor_unit": self.DECIMALS,
            },
            "price_html": "<span>shown</span>",
            "images": [{"id": 1, "src": f"https://cdn.example/{item.slug}.jpg"}],
            "is_in_stock": in_stock,
            "is_on_backorder": False,
        }

    def _product(self, item):
        sized = [(number, size) for number, size, _ in item.variants() if size]
        terms = [{"name": size, "slug": _slug(size)} for _, size in sized]
        return {
            "id": item.id,
            "type": "variable" if sized else "simple",
            "permalink": self.url + self.path_of(item),
            "sku": "" if sized else f"LL-{item.id}00",
            "short_description": '<p>Made in <b>York</b>.</p><p style="display:none">Unseen.</p>',
            "categories": [{"name": "Home", "slug": "home"}],
            "brands": [{"name": "Larch", "slug": "larch"}],
            "attributes": [{"name": "Size", "has_variations": True, "terms": terms}] * bool(sized),
            "variations": [
                {"id": number, "attributes": [{"name": "Size", "value": _slug(size)}]}
                for number, size in sized
            ],
        } | self._common(item, item.prices.values(), bool(item.prices.keys() - item.sold_out))

    def _variation(self, item, number, size, price):
        return {
            "id": number,
            "parent": item.id,
            "type": "variation",
            "permalink": f"{self.url}{self.path_of(item)}?attribute_pa_size={_slug(size)}",
            "sku": f"LL-{number}",
            "attributes": [],
        } | self._common(item, [price], size not in item.sold_out)


def _slug(size):
    return size.lower().replace(" ", "-")
