"""URLs as people type them, and the slugs made from them."""

import re
import unicodedata
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from ada_url import join_url

from .errors import InvalidInput

MAX_URL_LENGTH = 2000
MAX_SLUG_LENGTH = 80
_SCHEME = re.compile(r"[^/?#]*://")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_WEB_ORIGIN = re.compile(r"https?://(([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?|\[.*\])(:\d+)?/")
_ESCAPE = re.compile("%[0-9A-Fa-f]{2}")
_UNRESERVED = re.compile("[A-Za-z0-9._~-]")


def normal_url(url: str, base: str = "") -> str | None:
    """The one spelling of a web URL, read as a browser reads it. None for anything else."""
    try:
        whole = join_url(base or "about:blank", url)
    except ValueError:
        return None
    place, _, query = whole.partition("#")[0].partition("?")
    if "%" in place:
        place = _ESCAPE.sub(_one_escape, place)
    normal = f"{place}?{query}" if query else place
    return normal if _WEB_ORIGIN.match(normal) and len(normal) <= MAX_URL_LENGTH else None


def _one_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if _UNRESERVED.fullmatch(character) else escape[0].upper()


def fragment_of(url: str) -> str:
    """The anchor that follows the first #, decoded, without a browser's `:~:text=` directive."""
    return unquote(url.partition("#")[2].partition(":~:")[0]).strip()


def typed_url(typed: str) -> str:
    """A URL from a person, who may leave out the scheme."""
    text = typed.strip().strip("\ufeff<>\"'").strip()
    scheme = _SCHEME.match(text)
    rest = text[scheme.end() :] if scheme else text.removeprefix("//")
    if "@" in re.split(r"[/?#]", rest)[0]:
        raise InvalidInput("A URL must not hold a user name or password.")
    url = normal_url(text if scheme else f"https://{rest}")
    is_path = not scheme and rest.startswith(("/", "\\"))  # a browser takes /home/pat for a host
    if not url or is_path:
        raise InvalidInput(f"{text[:100]!r} is not a web address such as https://example.com.")
    if not scheme and is_local(host_of(url)):
        return normal_url(f"http://{rest}") or url  # development servers rarely have a certificate
    return url


def is_local(host: str) -> bool:
    try:
        return ip_address(host).is_private
    except ValueError:
        return host == "localhost"


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def bare_host(url: str) -> str:
    return host_of(url).removeprefix("www.")


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def port_of(url: str) -> int:
    parts = urlsplit(url)
    return parts.port or _DEFAULT_PORTS[parts.scheme]


def path_of(url: str) -> str:
    """Of a URL, or of a path and query. A crawl asks too often to afford `urlsplit`."""
    place = url.partition("?")[0].partition("#")[0]
    if place.startswith("/") or "://" not in place:
        return place
    _, slash, path = place.partition("://")[2].partition("/")
    return slash + path


def path_segments(url: str) -> list[str]:
    segments = filter(None, path_of(url).split("/"))
    return list(map(unquote, segments) if "%" in url else segments)


def slugify(text: str) -> str:
    """Lower-case words joined by hyphens. Letters of any script are kept, without Latin accents."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain))
    return "-".join(words)[:MAX_SLUG_LENGTH].rstrip("-")


def slug_for(url: str) -> str:
    """`example-com-docs` for https://www.example.com/docs."""
    return slugify(" ".join([urlsplit(url).netloc.removeprefix("www."), *path_segments(url)]))
