"""The terms that stand beside an amount: "from", a period, a unit, tax and conditions."""

import re
from decimal import Decimal

from ...core.shape import known
from ...core.values import Money
from ...language.text import fold, match_key, squash
from . import words

_CLAUSE_END = re.compile(r"[()（）·•|;*\n]|,\s|\s[-–—]\s")
_NUMBER = re.compile(r"(?<![^\W\d])\d")  # not the 2 of "m2"
_MEASURE = re.compile(r"/\s?(\d+\s?[a-z]{1,8})\b")
_COUNTED_NOUN = re.compile(r"\b([2-9]|[1-9]\d) ?([^\W\d_]+)")
_COUNTING = ("per", "period", "unit", "link")
_MAX_BILLING_LEAD = 3
_MAX_BILLING_WORDS = 4
_MAX_UNIT_LENGTH = 25
MAX_CONDITION_LENGTH = 80
_MAX_CAVEAT_WORDS = 9


def with_terms(money: Money, before: str, after: str) -> Money:
    """`before` and `after` are the words on either side of the amount."""
    terms: dict[str, object] = {}
    conditions: list[str] = []
    if _is_open_ended(before, after):
        terms["is_from"] = not money.max_amount
    if tax := words.label("tax", f"{before[-30:]} {after[:60]}"):
        terms["tax"] = tax
    labels = _CLAUSE_END.split(before) if _is_label(before) else []
    if words.mentions(after, "billing"):  # one before the amount is then another price's
        labels = [label for label in labels if not words.mentions(label, "billing")]
    if words.is_season(before.strip(" :–-")):
        labels, conditions = [], [before]
    following = _CLAUSE_END.split(after)
    for number, clause in enumerate([*following, *labels]):
        clause, billing = _split_billing(clause)
        clause, span = (clause, "") if _several_periods(clause) else _split_introductory(clause)
        is_own = number == 0 or clause.startswith("/") or _is_label(clause)
        if number >= len(following) and re.match(r"\d+ ?[x×]", clause):
            is_own = False  # "2× per week: $90" is how often one comes, not pays
        counted, rest = _counted_by(clause) if is_own else ({}, "")
        if is_own and not counted and number < 2 and (counted := _unknown_unit(clause)):
            clause = ""
        terms = counted | terms
        if span or (billing and money.amount):
            conditions += filter(None, (span, billing))
        elif condition := _condition_in(clause, counted, rest):
            conditions.append(condition)
    condition = ", ".join(dict.fromkeys(squash(c).strip(" :./-–") for c in conditions))
    if 0 < len(condition) <= MAX_CONDITION_LENGTH:
        terms["condition"] = condition
    return money.replace(**terms)


def _condition_in(clause: str, counted: dict[str, object], rest: str) -> str:
    """`counted` and `rest` are as `_counted_by` gives them."""
    is_billing = words.mentions(rest, "every") and len(rest.split()) <= _MAX_BILLING_WORDS
    if rest and (is_billing or _is_condition(rest) or words.is_season(rest) or is_caveat(rest)):
        return rest
    is_said = counted and not _NUMBER.search(clause) and not words.other_words(clause, *_COUNTING)
    if _is_condition(clause) and not is_said and " " not in str(counted.get("per", "")):
        return clause
    if not counted and words.is_schedule(clause.strip()):
        return clause
    if is_caveat(clause) and not counted and not words.label("tax", clause):
        return re.sub(r"^\s*\+ ", "plus ", clause).strip("+")
    return ""


def _is_open_ended(before: str, after: str) -> bool:
    """True for "from $5" and "$5+", and false for "$5 + VAT"."""
    is_sum = after.startswith("+") and (after[1:2] == " " or words.starts_with(after, "tax"))
    if is_sum and after[1:].strip():
        return False
    is_open = after.startswith(("+", "~", "～", "〜")) or words.starts_with(after, "and_up")
    is_open = is_open or words.is_one_of(after.partition("\n")[0].strip("/ "), "from")
    return is_open or words.ends_with(before, "from")


def counted_by(text: str) -> tuple[str, str]:
    """The period and the unit of words such as "per person per night"."""
    counted = with_terms(Money(amount=Decimal(1)), "", text)
    return counted.per, counted.unit


def with_condition(money: Money, condition: str) -> Money:
    """The same price, with this condition before any that it has."""
    condition = squash(condition).strip(" :")
    if fold(condition) in fold(money.condition):
        return money
    own = "" if match_key(money.condition) in match_key(condition) else money.condition
    return money.replace(condition=", ".join(filter(None, (condition, own))))


def _is_label(text: str) -> bool:
    """Terms, perhaps with small words between them: "Price per night for 2 people"."""
    is_worded = words.starts_with(text, "price") and not words.other_words(
        text, *words.TERMS, "link"
    )
    return words.is_terms(text) or is_worded


def is_caveat(clause: str) -> bool:
    """Such as "a travel fee may apply"."""
    is_added = words.starts_with(clause.replace("+", "plus ", 1), "plus")
    is_added = is_added and 1 < len(clause.split()) <= 3 and not re.search(r"\d", clause)
    is_added = is_added and not words.is_terms(clause)
    return is_added or (
        len(clause.split()) <= _MAX_CAVEAT_WORDS and words.mentions(clause, "caveat")
    )


def _split_billing(clause: str) -> tuple[str, str]:
    """In "per month billed annually", the year is not the price's period."""
    folded = fold(clause)
    billing = words.pattern("billing").search(folded)
    if not billing:
        return clause, ""
    # The words before it belong to it: "no commitment", "when billed yearly".
    terms = words.pattern("period", "unit", "tax").finditer(folded, 0, billing.start())
    start = max((found.end() for found in terms), default=0)
    if len(clause[start : billing.start()].split()) > _MAX_BILLING_LEAD:
        start = billing.start()
    return clause[:start], clause[start:]


def _split_introductory(clause: str) -> tuple[str, str]:
    """In "a month for the first year", the year is how long the price lasts."""
    for found in words.pattern("first").finditer(fold(clause)):
        span = clause[found.start() :]
        is_timed = words.mentions(span, "period", "periods") and " " in span.strip()
        if is_timed and not words.other_words(span, "first", "link", "period", "periods"):
            return clause[: found.start()], span
    return clause, ""


def _unknown_unit(clause: str) -> dict[str, object]:
    """What follows "per" is a unit, even one that no lexicon has: "per 1M tokens"."""
    if _is_condition(clause) and _NUMBER.search(clause):
        return {}
    clause = squash(words.without(clause, "tax")).strip(" .")
    is_pair = len(clause.split()) == 2 and clause.islower()  # "a slice"
    marks = ("per_unit", "per") if is_pair else ("per_unit",)
    mark = words.pattern(*marks).match(fold(clause))
    unit = clause[mark.end() :].strip() if mark else clause.removeprefix("/").strip()
    unit = unit.rpartition(" ")[0] if words.ends_with(unit, "link") else unit
    is_marked = mark or (clause.startswith("/") and not unit[:1].isupper())
    is_noun = words.has_letters(unit) and not words.is_one_of(unit, "per")
    is_noun = is_noun and not words.mentions(unit, "per_unit", "stock", "from")
    is_short = len(unit.split()) <= 3 and len(unit) <= _MAX_UNIT_LENGTH
    return {"unit": unit} if is_marked and is_noun and is_short else {}


def _counted_by(clause: str) -> tuple[dict[str, object], str]:
    """The period and the unit, and the words after them: "weekdays" in "per hour weekdays"."""
    found: dict[str, object] = {}
    folded = fold(clause)[:50]
    end = last = 0
    for noun in words.pattern("period", "unit").finditer(folded):
        lead = folded[end : noun.start()].strip()
        is_marked = lead.endswith("/") or _ends_in_per(lead)
        if not is_marked and words.is_one_of(noun[0], "per"):
            continue  # "an" is a year in French
        is_short_form = words.is_one_of(noun[0], "per_implied")
        if (
            is_marked
            or (found and len(lead) < 4 and not any(map(str.isdecimal, lead)))
            or (is_short_form and not lead)
        ):
            period, unit = (words.label(t, noun[0], whole=True) for t in ("period", "unit"))
            found = known({"per": period, "unit": unit}) | found
            last = noun.end()
        end = noun.end()
    if words.is_terms(clause) and (every := words.label("every", clause)):
        found.setdefault("per", every)
    if period := _several_periods(clause):
        found["per"], last = period, 0
    elif measure := _MEASURE.match(folded.strip()):
        found.setdefault("unit", measure[1])
    return found, clause[last:].strip(" .:") if last else ""


def _ends_in_per(lead: str) -> bool:
    """False for "and takes an", where the article counts nothing."""
    is_article = words.ends_with(lead, "article") and words.other_words(lead, *words.TERMS, "link")
    return words.ends_with(lead, "per") and not is_article


def _several_periods(clause: str) -> str:
    """As in "every 4 weeks" and "/ 3 months"."""
    found = _COUNTED_NOUN.search(clause)
    lead = clause[: found.start()].strip() if found else ""
    if not found or not (lead.endswith("/") or words.ends_with(lead, "per")):
        return ""
    periods = words.label("periods", found[2], whole=True)
    return periods and f"{found[1]} {periods}"


def _is_condition(clause: str) -> bool:
    counted = _NUMBER.search(clause) and words.mentions(clause, "period", "unit")
    if (
        "/" in clause
        or len(clause.split()) > 6
        or not (counted or words.mentions(clause, "condition"))
    ):
        return False
    if counted and words.starts_with(clause, "for"):  # "for a 6 week course"
        return True
    return not words.other_words(clause, *words.TERMS, "link", "article")
