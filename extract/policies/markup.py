"""The terms of a return, from schema.org's `MerchantReturnPolicy`."""

import re
from collections.abc import Iterator

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.document import Document
from ...core.values import Limit
from ..page.claim_writer import ClaimWriter
from ..page.schema_org import Item, term, top_items
from ..page.view import PageView
from .limits import limit_part

_RETURNS = Subject(type=EntityType.POLICY, name="returns")
_NO_WINDOW = {
    "MerchantReturnNotPermitted": "Returns are not accepted.",
    "MerchantReturnUnlimitedWindow": "Returns are accepted at any time.",
}
_WHO_PAYS = {
    "FreeReturn": "Returns are free.",
    "ReturnFeesCustomerResponsibility": "The customer pays for a return.",
}
_KEY_POINTS = {"returnPolicyCategory": _NO_WINDOW, "returnFees": _WHO_PAYS}
_DAYS = re.compile(r"[1-9]\d{0,3}")
_AMOUNT = re.compile(r"\d{1,7}(?:\.\d{1,2})?")
_FEES = {"returnShippingFeesAmount": "return shipping", "restockingFee": "restocking"}


def marked_policies(view: PageView) -> Iterator[Claim]:
    source = ClaimWriter(view.document.url, _RETURNS, Method.MARKUP)
    for policy, is_shop_wide in _return_policies(view.document):
        countries = policy.texts("applicableCountry")
        is_home = not view.context.country or view.context.country in countries
        claims = list(_limits(source, policy, "" if is_home else ", ".join(countries)))
        if is_shop_wide and (is_home or not countries):  # one product may be an exception
            for name, sentences in _KEY_POINTS.items():
                point = sentences.get(term(policy.text(name)))
                claims += source.says("keyPoints", point, policy.quote(name), name)
        if claims:
            yield from source.says("kind", _RETURNS.name, claims[0].quote)
            yield from claims


def _limits(source: ClaimWriter, policy: Item, where: str) -> Iterator[Claim]:
    days = policy.text("merchantReturnDays")
    if _DAYS.fullmatch(days) and term(policy.text("returnPolicyCategory")) not in _NO_WINDOW:
        window = Limit(kind="window", value=int(days), unit="days", condition=where)
        quote = policy.quote("merchantReturnDays")
        yield from source.says("limits", window, quote, limit_part(window.kind, where))
    for name, what in _FEES.items():
        for fee in policy.linked(name):
            amount, currency = fee.text("value"), fee.text("currency").upper()
            if _AMOUNT.fullmatch(amount) and float(amount) and len(currency) == 3:
                value = int(float(amount)) if float(amount).is_integer() else float(amount)
                condition = ", ".join(filter(None, [what, where]))
                limit = Limit(kind="fee", value=value, unit=currency, condition=condition)
                part = limit_part(limit.kind, condition)
                yield from source.says("limits", limit, fee.quote("value"), part)


def _return_policies(document: Document) -> Iterator[tuple[Item, bool]]:
    """Each policy, and whether it is the shop's own and not that of one offer."""
    for item in top_items(document):
        if item.is_a("MerchantReturnPolicy"):
            yield item, True
        is_offer = item.is_a("Offer", "Product", "ProductGroup")
        yield from ((policy, not is_offer) for policy in item.linked("hasMerchantReturnPolicy"))
        for offer in item.items("offers"):
            yield from ((policy, False) for policy in offer.linked("hasMerchantReturnPolicy"))
