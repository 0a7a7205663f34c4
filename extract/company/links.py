"""Social profiles, and where a visitor can book, write, ask for a quote or buy."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ...core.claims import Claim, Method
from ...core.page import Link, PageType
from ...core.urls import host_of
from ...core.values import CompanyLink
from ...language.text import fold, match_key
from ..page.names import page_name
from .page import CompanyPage

_PROFILE = re.compile(
    r"https?://(?:[\w-]+\.)?(?P<key>"
    r"facebook\.com/(?:profile\.php\?id=\d+|(?:pages|people|p|groups)/[^?#]+|[\w.%-]+)"
    r"|(?:instagram|twitter|x|github|vimeo|soundcloud)\.com/@?[\w.-]+"
    r"|pinterest\.[a-z.]+/[\w-]+|(?:tiktok\.com|threads\.(?:net|com))/@[\w.]+|t\.me/\w+"
    r"|linkedin\.com/(?:company|in|school|showcase)/[^/?#]+|xing\.com/(?:pages|companies)/[^/?#]+"
    r"|youtube\.com/(?:(?:channel|user|c)/)?[@\w.%-]+|bsky\.app/profile/[\w.-]+"
    r")(?:/(?:about|videos|featured|posts)?)?/?(?:[?&#].*)?",
    re.IGNORECASE,
)
_NO_PROFILE = re.compile(
    r"/(?:share\w*(?:\.php)?|intent|home|login|watch|playlist|results|policy\.php|policies|privacy"
    r"|legal|help|about|tr|embed|search|explore|\d+(?<=vimeo)|profile\.php|shopify|wix|squarespace"
    r"|wordpress(?:dotcom)?|envato|username|your\w*)$|vimeo\.com/\d+$"
)
_BOOKING_PROVIDERS = re.compile(
    r"(?:^|\.)(?:calendly|cal|acuityscheduling|opentable|resy|thefork|doctolib|zocdoc|booksy|fresha"
    r"|treatwell|setmore|simplybook|janeapp|mindbodyonline|vagaro|quandoo|sevenrooms|exploretock"
    r"|resdiary|fareharbor|checkfront|youcanbook|tidycal|nexhealth|cliniko|planity|zenchef)"
    r"\.[a-z.]{2,6}/.|^meetings[\w-]*\.hubspot\.com/.|^outlook\.office(?:365)?\.com/.*book"
    r"|^calendar\.app\.google/.|^squareup\.com/appointments"
)
_CART_ACTION = re.compile(r"/cart/add|add[-_]?to[-_]?(?:cart|basket)", re.IGNORECASE)
_MAX_LABEL_WORDS = 6


class Profile(NamedTuple):
    url: str
    key: str
    """The same however the address is spelt."""


def social_profile(url: str) -> Profile | None:
    """None for a share button, a post, or the account of a site builder."""
    match = _PROFILE.fullmatch(url)
    key = match["key"].lower().rstrip("/").replace("twitter.com", "x.com") if match else ""
    if not match or _NO_PROFILE.search(key):
        return None
    return Profile(url[: match.end("key")].rstrip("/"), key)


def link_claims(page: CompanyPage) -> Iterator[Claim]:
    yield from _profiles(page)
    for kind, url, quote, method in (*_forms(page), *_links(page)):
        yield from page.source(method).says("links", CompanyLink(kind=kind, url=url), quote, kind)


def _profiles(page: CompanyPage) -> Iterator[Claim]:
    if not page.is_own and page.context.template:
        return
    found = {p: link for link in page.document.links if (p := social_profile(link.url))}
    networks = [profile.key.partition("/")[0] for profile in found]
    for (profile, link), network in zip(found.items(), networks, strict=True):
        handle = match_key(unquote(profile.key.partition("/")[2]))
        is_named = any(brand in handle for brand in page.brands)
        # Several accounts on one network are those of staff, customers or partners.
        is_sole = networks.count(network) == 1 and page.document.type is not PageType.ABOUT
        if is_named or (is_sole and page.is_own):
            yield from page.source().says("socialProfiles", profile.url, _quote(link), profile.key)


def _forms(page: CompanyPage) -> Iterator[tuple[str, str, str, Method]]:
    document = page.document
    if document.type is PageType.ARTICLE:
        return  # its form takes comments
    controls = document.controls
    for control in controls:
        marks = " ".join(control.attributes.get(key, "") for key in ("action", "name", "class"))
        says_so = control.tag == "button" and _kind(page, control.text) == "cart"
        if control.text and (says_so or _CART_ACTION.search(marks)):
            yield "cart", document.url, control.text, Method.PROSE
            break
    types = {control.attributes.get("type", "").lower() for control in controls}
    if not types & {"email", "tel", "date"}:
        return
    named = _kind(page, document.heading) or _kind(page, page_name(document.url))
    if named and named != "cart":
        yield named, document.url, document.heading, Method.LABELLED
    for control in controls:
        label = control.text if control.tag == "button" else control.attributes.get("value", "")
        submits = control.attributes.get("type", control.tag).lower() in ("submit", "button")
        if submits and (kind := _kind(page, label)) in ("booking", "quote"):
            yield kind, document.url, label, Method.PROSE


def _links(page: CompanyPage) -> Iterator[tuple[str, str, str, Method]]:
    if not page.is_own and page.document.type not in (PageType.PRICING, PageType.SERVICE):
        return
    for link in page.document.links:
        parts = urlsplit(link.url)
        if parts.scheme not in ("http", "https") or link.url == page.context.url:
            continue
        is_inner = host_of(link.url) == host_of(page.document.url)
        by_path = page.lexicon.label("company.link", page_name(link.url), whole=True)
        kind = _kind(page, link.text) or (by_path if is_inner else None)
        if _BOOKING_PROVIDERS.search(parts.netloc + parts.path):
            yield "booking", link.url, _quote(link), Method.LABELLED
        elif kind == "cart" and is_inner and by_path == kind:
            yield kind, link.url, _quote(link), Method.LABELLED
        elif kind and kind != "cart" and (is_inner or kind != "contact"):
            yield kind, link.url, _quote(link), Method.PROSE


def _kind(page: CompanyPage, label: str) -> str | None:
    words = re.findall(r"[^\W_]+", fold(label))
    is_label = len(words) <= _MAX_LABEL_WORDS and not page.lexicon.mentions("policy", label)
    return page.lexicon.label("company.link", label) if is_label else None


def _quote(link: Link) -> str:
    """The link's words or, for an icon, the end of its target."""
    return (
        link.text
        if match_key(link.text)
        else urlsplit(link.url).path.rstrip("/").rpartition("/")[2]
    )
