"""A page's links, resolved as a browser resolves them."""

from functools import lru_cache
from urllib.parse import urljoin

from lxml.html import HtmlElement

from ...core.document import Link
from ...core.urls import normal_url
from ...language.text import squash

_normal = lru_cache(maxsize=8192)(normal_url)  # menus repeat the same links on every page


def resolve(base: str, href: str) -> str:
    """An absolute web, mailto: or tel: URL. Empty for anything else."""
    href = href.strip()
    scheme, _, rest = href.partition(":")
    if scheme.lower() in ("mailto", "tel"):
        return f"{scheme.lower()}:{rest}"
    try:
        return _normal(urljoin(base, href.replace("\\", "/"))) or ""
    except ValueError:
        return ""


def base_url(root: HtmlElement, url: str) -> str:
    base = root.find(".//base[@href]")
    return url if base is None else resolve(url, base.get("href", "")) or url


def read_links(root: HtmlElement, base: str) -> list[Link]:
    """Hidden ones too: a folded menu is how a visitor reaches many pages."""
    links: dict[str, Link] = {}
    for element in root.iter("a", "area"):
        href = element.get("href")
        url = resolve(base, href) if href else ""
        if url and not (url in links and links[url].text):
            links[url] = Link(url, squash(element.text_content())[:100])
    return list(links.values())
