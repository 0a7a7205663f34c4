"""The terms that stand beside an amount: "from", a period, a unit, tax and conditions."""

import re

from ...core.values import Money
from ...language.text import fold, squash
from . import words

_CLAUSE_END = re.compile(r"[()·•|;*\n]|,\s|\s[-–—]\s")
_MEASURE = re.compile(r"/\s?(\d+\s?[a-z]{1,8})\b")
MAX_CONDITION_LENGTH = 60


def with_terms(money: Money, before: str, after: str) -> Money:
    """`before` and `after` are the words on either side of the amount."""
    terms: dict[str, object] = {}
    conditions: list[str] = []
    if words.ends_with(before, "from") or after.startswith(("+", "~", "～", "〜")):
        is_sum = re.match(r"\+ ?\S", after)  # "+ VAT" is no open end
        terms["is_from"] = not is_sum and not money.max_amount
    if tax := words.label("tax", f"{before[-30:]} {after[:60]}"):
        terms["tax"] = tax
    labels = _CLAUSE_END.split(before) if words.is_terms(before) else []
    for number, clause in enumerate([*_CLAUSE_END.split(after), *labels]):
        clause, billing = _split_billing(clause)
        if number == 0 or clause.startswith("/") or words.is_terms(clause):
            terms = _counted_by(clause) | terms
        if billing and money.amount:
            conditions.append(billing)
        elif _is_condition(clause):
            conditions.append(clause)
    condition = ", ".join(dict.fromkeys(squash(c).strip(" :./-–") for c in conditions))
    if 0 < len(condition) <= MAX_CONDITION_LENGTH:
        terms["condition"] = condition
    return money.replace(**terms)


def _split_billing(clause: str) -> tuple[str, str]:
    """In "per month billed annually", the year is not the price's period."""
    folded = fold(clause)
    billing = words.pattern("billing").search(folded)
    if not billing:
        return clause, ""
    every = words.pattern("every").search(folded, 0, billing.start())
    start = every.start() if every and every.end() + 1 >= billing.start() else billing.start()
    return clause[:start], clause[start:]


def _counted_by(clause: str) -> dict[str, object]:
    found: dict[str, object] = {}
    folded = fold(clause)[:50]
    end = 0
    for noun in words.pattern("period", "unit").finditer(folded):
        lead = folded[end : noun.start()].strip()
        is_short_form = noun[0] in ("pp", "p.p", "p. p", "pm", "p/m", "pcm")
        if (
            lead.endswith("/")
            or words.ends_with(lead, "per")
            or (found and len(lead) < 4 and not any(map(str.isdecimal, lead)))
            or (is_short_form and not lead)
        ):
            period = words.label("period", noun[0], whole=True)
            unit = "" if period else words.label("unit", noun[0], whole=True)
            found.setdefault("per" if period else "unit", period or unit)
        end = noun.end()
    if words.is_terms(clause) and (every := words.label("every", clause)):
        found.setdefault("per", every)
    if measure := _MEASURE.match(folded.strip()):
        found.setdefault("unit", measure[1])
    return found


def _is_condition(clause: str) -> bool:
    counted = re.search(r"\d", clause) and words.mentions(clause, "period", "unit")
    if (
        "/" in clause
        or len(clause.split()) > 6
        or not (counted or words.mentions(clause, "condition"))
    ):
        return False
    return not words.other_words(clause, *words.TERMS, "link")
