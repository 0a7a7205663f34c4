"""Small pages, and reading them."""

import json

from agentlayer.core.page import Page
from agentlayer.service.pipeline.single_pages import extract_page

PROSE = "<p>Larch Cycles has built touring bicycles by hand since 1991.</p>"


def page(title, body=PROSE, head="", lang="en"):
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head>'
        f"<body><main><h1>{title}</h1>{body}</main></body></html>"
    )


def links(*paths):
    return "".join(f'<p><a href="{path}">{path}</a></p>' for path in paths)


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def product(name, price, sku="", **offer):
    offers = {"@type": "Offer", "price": price, "priceCurrency": "EUR", **offer}
    markup = json_ld({"@type": "Product", "name": name, "sku": sku, "offers": offers})
    return page(name, f"<p>€{price}</p><button>Add to cart</button>", markup)


def sitemap(urls, kind="urlset"):
    tag = "url" if kind == "urlset" else "sitemap"
    entries = "".join(f"<{tag}><loc>{url}</loc></{tag}>" for url in urls)
    return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'


def extracted(html, url="https://larch.example/page"):
    """What `agentlayer extract --json` gives for the page."""
    return extract_page(Page(url, html.encode()))
