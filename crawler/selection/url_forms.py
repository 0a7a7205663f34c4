"""What a URL's form says: which parts are noise, and which other URLs may be the same page."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from ...core.urls import path_of

_TRACKING = re.compile(
    r"(utm|mtm|hsa)_\w+|pk_(campaign|kwd|keyword|source|medium|content|cid|vid)"
    r"|pr_(prod_strat|re[cf]_p?id|seq)|[gdy]clid|(fb|ms|tt|tw)cl(k?id)|[gw]braid|gad_\w+|mc_[ce]id|_g[al]"
    r"|_hs(enc|mi)|igshid|srsltid|mkt_tok|_(pos|sid|ss|fid|psq|kx)|trk",
    re.IGNORECASE,
)
_SESSION = re.compile(
    r"(php|j|asp)?sess(ion)?_?id\w*=.*|(oscsid|zenid|xtcsid|modsid|force_sid|cfid|cftoken)=.*"
    r"|(sid|sess|session)=(?=.*\d)[\w-]{8,}|s=[0-9a-f]{32}",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";(jsessionid|sid)=[^/?]*|/\(S\(\w+\)\)", re.IGNORECASE)
_NAMES_A_PAGE = re.compile(
    r"(?!(s|gr|val|pa)id$)\w*id|p|pg|paged?|start|offset|sku|slug|product|item|post|route|title",
    re.IGNORECASE,
)
_LATER_PAGE = re.compile(r"[/?&](?:paged?|pagina|seite|pg|start|offset)[/=-]\d+", re.IGNORECASE)
_DATE_AT_END = re.compile(r"/(19|2[01])\d\d[/-](0?[1-9]|1[0-2])([/-][0-3]?\d)?/?$")
_FILTERS_IN_PATH = re.compile(r"/(?:filters?|shopby)/.+|/[^/]*\+[^/]*/?$")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_SLASHES = re.compile("//+")
_SAME_FILE = re.compile(r"(/(index|default))?\.(html?|php|aspx?)$")
_SHOPIFY_COLLECTION = re.compile(r"/collections/[^/]+(?=/products/.)")


def has_session(url: str) -> bool:
    pairs = url.partition("?")[2].split("&")
    return bool(_SESSION_IN_PATH.search(url)) or any(map(_SESSION.fullmatch, pairs))


def without_noise(url: str) -> str:
    """Without tracking parameters and session numbers."""
    place, _, query = url.partition("?")
    if not query:
        return _SESSION_IN_PATH.sub("", place)
    kept = [
        pair
        for pair in query.split("&")
        if not _TRACKING.fullmatch(pair.partition("=")[0]) and not _SESSION.fullmatch(pair)
    ]
    return f"{_SESSION_IN_PATH.sub('', place)}?{'&'.join(kept)}".removesuffix("?")


def parameters(url: str) -> list[tuple[str, str]]:
    return parse_qsl(url.partition("?")[2], keep_blank_values=True) if "?" in url else []


def options(url: str) -> list[tuple[str, str]]:
    """The parameters that do not plainly name a page."""
    return [(name, value) for name, value in parameters(url) if not _NAMES_A_PAGE.fullmatch(name)]


def words_of(name: str) -> str:
    """`add To Cart` for a segment or parameter named `addToCart`."""
    return name if name.islower() else _CAMEL_HUMP.sub(" ", name)


def is_later_page(url: str) -> bool:
    return bool(_LATER_PAGE.search(url))


def ends_in_date(path: str) -> bool:
    return bool(_DATE_AT_END.search(path))


def has_filters(path: str) -> bool:
    return bool(_FILTERS_IN_PATH.search(path))


@lru_cache(maxsize=4096)
def plain_path(url: str) -> str:
    """One spelling for /a, /A/, /a.html, /a/index.php, and the dates or filters below /a."""
    path = _SAME_FILE.sub("", _SLASHES.sub("/", unquote(path_of(url)).casefold()))
    path = _FILTERS_IN_PATH.sub("/*" if "+" in path else "", _DATE_AT_END.sub("/*", path))
    return _SHOPIFY_COLLECTION.sub("", path).rstrip("/").removesuffix("/amp")


def page_key(url: str) -> str:
    """Equal for URLs that are likely to be one page, or views of one."""
    if "?" not in url:
        return plain_path(url)
    naming = sorted(pair for pair in parameters(url) if _NAMES_A_PAGE.fullmatch(pair[0]))
    return plain_path(url) + "".join(f"&{name}={value}" for name, value in naming)


def slug_of(url: str) -> str:
    """The last segment, if it is specific enough to name one page in any folder."""
    name = plain_path(url).rpartition("/")[2]
    return name if "-" in name and "?" not in url and not is_later_page(url) else ""
