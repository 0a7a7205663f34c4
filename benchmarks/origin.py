"""A site to measure on: `origin.py PAGES PORT` generates a shop, `origin.py FOLDER PORT` serves."""

import json
import random
import sys
from collections import Counter
from itertools import product
from pathlib import Path

from aiohttp import web

SYLLABLES = ["ba", "den", "ki", "lor", "mu", "nas", "po", "ril", "sa", "tek", "vo", "wen", "zu"]
WORDS = ["".join(parts) for parts in product(SYLLABLES, repeat=3)]
_FREQUENCIES = [1 / rank for rank in range(1, len(WORDS) + 1)]  # as in real text
_MENU = "".join(f'<li><a href="/products/{n}">{WORDS[n]}</a></li>' for n in range(20))


def some_words(draw: random.Random, count: int) -> str:
    return " ".join(draw.choices(WORDS, _FREQUENCIES, k=count))


def product_page(number: int, rise: int = 0) -> str:
    draw = random.Random(number)
    name, price = f"{some_words(draw, 2).title()} M{number}", f"{draw.randrange(5, 900) + rise}.50"
    offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR"}
    markup = {"@type": "Product", "name": name, "sku": f"M{number}", "offers": offer}
    text = "".join(f"<h2>{some_words(draw, 2)}</h2><p>{some_words(draw, 70)}.</p>" for _ in "123")
    return (
        f'<html lang="en"><head><title>{name}</title>'
        f'<script type="application/ld+json">{json.dumps(markup)}</script></head>'
        f"<body><nav><ul>{_MENU}</ul></nav><main><h1>{name}</h1><p>€{price}</p>"
        f"<button>Add to cart</button>{text}</main><footer>Generated shop</footer></body></html>"
    )


def shop(pages: int) -> web.Application:
    """A POST to a product raises its price."""
    rises: Counter[int] = Counter()

    async def home(_: web.Request) -> web.Response:
        return web.Response(text=f"<h1>Generated shop</h1><ul>{_MENU}", content_type="text/html")

    async def sitemap(request: web.Request) -> web.Response:
        urls = (f"<url><loc>{request.url.origin()}/products/{n}</loc></url>" for n in range(pages))
        return web.Response(text=f"<urlset>{''.join(urls)}</urlset>", content_type="text/xml")

    async def item(request: web.Request) -> web.Response:
        number = int(request.match_info["number"])
        rises[number] += request.method == "POST"
        etag = f'"{rises[number]}"'
        if request.headers.get("If-None-Match") == etag:
            return web.Response(status=304)
        html = product_page(number, rises[number])
        return web.Response(text=html, content_type="text/html", headers={"ETag": etag})

    app = web.Application()
    app.router.add_get("/", home)
    app.router.add_get("/sitemap.xml", sitemap)
    app.router.add_route("*", r"/products/{number:\d+}", item)
    return app


def folder(path: Path) -> web.Application:
    async def home(_: web.Request) -> web.FileResponse:
        return web.FileResponse(path / "index.html")

    app = web.Application()
    app.router.add_get("/", home)
    app.router.add_static("/", path)
    return app


if __name__ == "__main__":
    name, port = sys.argv[1:]
    served = shop(int(name)) if name.isdecimal() else folder(Path(name))
    web.run_app(served, host="127.0.0.1", port=int(port), print=None, access_log=None)
