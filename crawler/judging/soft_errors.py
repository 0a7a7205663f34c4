"""Replies that come with status 200 and yet are not the page."""

import re

from ...core.document import Document
from ...core.page import Page
from ...core.skips import Skip
from ...language.lexicon import every_lexicon

_REASONS = {"bot_check": Skip.BOT_CHECK, "missing": Skip.SOFT_404, "down": Skip.MAINTENANCE}
_CHALLENGE = re.compile(
    rb"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|/sgcaptcha/"
    rb"|Incapsula incident|sucuri_cloudproxy_js|AwsWafIntegration\.|anubis_challenge"
    rb"|<title>Just a moment"
)
_TITLE_PARTS = re.compile(r"\s[-–—·»/]\s|[|:!.…,]")
# The more a page has to say, the more plainly it must call itself a failure.
_TEXT_IF_NAMED, _TEXT_IF_IN_HEADING, _TEXT_IF_ANYWHERE = 2000, 500, 250


def own_text_length(document: Document) -> int:
    return sum(len(block.text) for block in document.content())


def is_challenge(page: Page) -> bool:
    """By the marks that the common firewalls leave."""
    flagged = page.headers.get("cf-mitigated") or page.headers.get("x-amzn-waf-action")
    return bool(flagged or _CHALLENGE.search(page.body))


def disguised_failure(page: Page, document: Document) -> Skip | None:
    length, lexicon = own_text_length(document), every_lexicon()
    if length > _TEXT_IF_NAMED or offers_a_product(document):
        return None
    names = (document.title[:200], document.heading[:200])
    parts = [part for name in names for part in _TITLE_PARTS.split(name)]
    labels = [lexicon.label("failure", part, whole=True) for part in parts]
    if length <= _TEXT_IF_IN_HEADING:
        labels += ["bot_check"] if is_challenge(page) else []
        labels += [lexicon.label("failure", name) for name in names]
        labels += [lexicon.label("failure_title", part, whole=True) for part in parts]
    if length <= _TEXT_IF_ANYWHERE:
        links = {link.text for link in document.links}
        texts = (block.text for block in document.content() if block.text not in links)
        labels += [lexicon.label("failure", text) for text in texts]
    return next((_REASONS[label] for label in labels if label), None)


def offers_a_product(document: Document) -> bool:
    return any(item.data.get("@type") in ("Product", "ProductGroup") for item in document.markup)
