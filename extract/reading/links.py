"""A page's links, resolved as a browser resolves them."""

import re
from functools import lru_cache
from itertools import islice
from urllib.parse import urljoin

from lxml.html import HtmlElement

from ...core.document import Link
from ...core.urls import normal_url
from ...language.text import squash

# Menus repeat the same links on every page, and a page has one base.
_normal = lru_cache(maxsize=16384)(normal_url)
_ORIGIN = re.compile(r"https?://[^/?#]*")
_ROOTED = re.compile(r"/(?![/\t\r\n])")
_PLAIN_PATH = re.compile(r"(?:/[A-Za-z0-9_~-][A-Za-z0-9._~-]{0,150}){0,10}/?")


def resolve(base: str, href: str) -> str:
    """An absolute web, mailto: or tel: URL. Empty for anything else."""
    href = href.strip()
    scheme, _, rest = href.partition(":")
    if scheme.lower() in ("mailto", "tel"):
        return f"{scheme.lower()}:{rest}"
    path, mark, query = href.partition("#")[0].partition("?")
    href = path.replace("\\", "/") + mark + query
    if _ROOTED.match(href) and (origin := _ORIGIN.match(base)):
        href = origin[0] + href
    if not (origin := _ORIGIN.match(href)):
        return _joined(base, href)
    if _PLAIN_PATH.fullmatch(href, origin.end()) and (root := _normal(origin[0])):
        return root + href[origin.end() + 1 :]
    return _normal(href) or ""


@lru_cache(maxsize=1024)
def _joined(base: str, href: str) -> str:
    try:
        return _normal(urljoin(base, href)) or ""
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
        is_button = element.get("data-method", "get").lower() != "get"  # a script sends it
        url = resolve(base, href) if href and not is_button else ""
        if url and not (url in links and links[url].text):
            text = squash(_opening_text(element)) or squash(element.get("aria-label", ""))
            links[url] = Link(url, text[:100])
    return list(links.values())


def _opening_text(element: HtmlElement) -> str:
    if not len(element):
        return element.text or ""
    return "".join(str(piece[:1000]) for piece in islice(element.itertext(), 60))
