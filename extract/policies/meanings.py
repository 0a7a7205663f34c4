"""Deciding what a figure limits."""

import re

from ...language.durations import Quantity
from ...language.text import fold
from .checks import (
    is_borne_out,
    is_deadline_for_a_claim,
    is_higher_threshold,
    is_no_limit,
    is_rate_or_change,
    is_ruled_out,
    is_threshold,
    speaks_of_heading,
)
from .cues import ends_with, heading_cue, implied_cue, is_paid_ahead, nearest_cue, surcharge_name
from .distance import is_cue_taken
from .figures import sort_of, without_asides
from .kinds import (
    BOOKING_NOTICE,
    FREE_THRESHOLD,
    MEANINGS,
    NOTICE,
    OTHER,
    REFUND,
    SURCHARGE,
    LimitKind,
    Setting,
)
from .tiers import Tier, ahead_end, is_paid_back

_IMPLAUSIBLE_UNITS = {
    "trial": "hours",
    "delivery_time": "years",
    "duration": "hours",
    "refund_time": "months",
}
_REACH_BEFORE, _REACH_AFTER = 70, 20


def meaning_of(sentence: str, figure: Quantity, setting: Setting) -> LimitKind | None:
    """None for a figure that limits nothing. A term of no known kind is `OTHER`."""
    lexicon, sort = setting.lexicon, sort_of(figure)
    text = fold(without_asides(sentence, figure))
    before, after = (re.sub(" +", " ", s) for s in (text[: figure.start], text[figure.end :]))
    is_clause_number = not before and re.match(r"\d+\.\d+ [A-Z]", sentence)
    is_empty_total = not figure.value and not setting.policy and sort == "money"
    if is_clause_number or is_empty_total or is_no_limit(before, after, figure, lexicon):
        return None
    if lexicon.consists_of("duration.next_day", text[figure.start : figure.end]):
        is_offered = setting.is_for_customers and not lexicon.mentions("limit.no", sentence)
        return MEANINGS["time"]["delivery"] if is_offered else None
    if figure.unit == "nights":
        is_least = lexicon.mentions(
            "limit.least", f"{before[-_REACH_BEFORE:]} {after[:_REACH_AFTER]}"
        )
        is_least = is_least and not lexicon.mentions("limit.cue.discount", sentence)
        is_least = is_least and not ends_with(before, "limit.most", lexicon, words=1)
        return MEANINGS["time"]["term"] if is_least else None
    if sort != "time" and surcharge_name(sentence, figure, lexicon) and not setting.is_cancelling:
        return SURCHARGE
    if sort == "money" and lexicon.mentions("limit.order_value", setting.column):
        return FREE_THRESHOLD if lexicon.mentions("limit.free", setting.column) else None
    own_cue = nearest_cue(before, after, sort, setting)
    if setting.policy in ("privacy", "cookies"):
        is_kept = sort == "time" and own_cue in ("retain", "valid") and len(sentence.split()) > 4
        is_cookie = lexicon.mentions("limit.legal", f"{sentence} {setting.heading}")
        return LimitKind("", "retention") if is_kept and not is_cookie else None
    if sort == "time" and own_cue in ("", "notice") and _is_for_booking(sentence, figure, setting):
        return BOOKING_NOTICE
    own_cue = implied_cue(own_cue, before, after, setting) if sort == "time" else own_cue
    if sort == "percent" and not own_cue and is_paid_ahead(after, setting):
        own_cue = "on_booking"
    cue = own_cue or heading_cue(sort, setting)
    cue = cue or ("cancel" if sort == "percent" and setting.is_cancelling else "")
    is_order = sort == "money" and cue in ("delivery", "minimum")
    if is_order and (
        is_threshold(before, after, setting) or is_higher_threshold(before, figure, setting)
    ):
        return FREE_THRESHOLD
    if sort == "money" and ends_with(before, "limit.bound", lexicon):
        return None if cue != "minimum" else MEANINGS[sort][cue]
    meaning = MEANINGS[sort].get(cue, OTHER)
    is_known = (
        meaning != OTHER
        and _IMPLAUSIBLE_UNITS.get(meaning.kind) != figure.unit
        and not is_ruled_out(meaning, before, after, sort, setting)
        and not is_cue_taken(sentence, figure, meaning, lexicon)
        and not is_deadline_for_a_claim(meaning, before, figure, lexicon)
        and (own_cue or speaks_of_heading(meaning, sentence, figure, setting))
        and is_borne_out(meaning, before, after, bool(own_cue), sort, setting)
    )
    return meaning if is_known else lesser_kind(sentence, figure, setting)


def meaning_in_tier(sentence: str, figure: Quantity, tier: Tier, setting: Setting) -> LimitKind:
    """For a tier's time, or one of its shares."""
    lexicon = setting.lexicon
    before, after = fold(sentence[: figure.start]), fold(sentence[figure.end :])
    if figure is tier.time:
        is_other = is_ruled_out(NOTICE, before, after, "time", setting)
        is_other = is_other or (not tier.shares and is_cue_taken(sentence, figure, NOTICE, lexicon))
        return OTHER if is_other else NOTICE
    is_deposit = ends_with(before, "limit.cue.deposit", lexicon, words=1)
    if is_deposit or lexicon.pattern("limit.cue.deposit").match(after, 1):  # "you lose the deposit"
        return MEANINGS["money"]["deposit"]
    is_refund = is_paid_back(sentence, figure, lexicon)
    if not lexicon.mentions("limit.cue.refund", sentence):  # a bare cell of a table
        is_bare = not any(lexicon.mentions(f"limit.{t}", sentence) for t in ("charge", "kept"))
        is_refund = lexicon.mentions("limit.cue.refund", setting.column)
        is_refund = is_refund or (is_bare and setting.is_refunding and not setting.column)
    is_remainder = ends_with(before, "limit.remainder", lexicon)
    if is_remainder or is_rate_or_change(before, after, lexicon):
        return OTHER
    return REFUND if is_refund else MEANINGS["money"]["cancel"]


def lesser_kind(sentence: str, figure: Quantity, setting: Setting) -> LimitKind | None:
    """For a figure that has none of the main kinds."""
    text = fold(without_asides(sentence, figure))
    before, after, sort = text[: figure.start], text[figure.end :], sort_of(figure)
    is_fee = sort != "time" and setting.lexicon.pattern("limit.fee").match(after, 1)
    if is_fee and (setting.policy or setting.sets_terms):
        return None if setting.lexicon.mentions("limit.legal", sentence) else SURCHARGE
    if sort != "time" and setting.is_for_customers and _is_for_an_extra(before, after, setting):
        return SURCHARGE
    if sort != "time" and setting.is_for_customers and _is_named_fee(before, after, setting):
        return None if setting.lexicon.mentions("limit.legal", sentence) else OTHER
    return OTHER if _is_term(sentence, before, after, sort, setting) else None


def _is_for_an_extra(before: str, after: str, setting: Setting) -> bool:
    """True of "$15 per additional guest" and "Extra day: $15"."""
    extra = setting.lexicon.expression("limit.extra")
    follows = re.match(rf" ?/?(?: ?[^\W\d]+){{0,2}} ?{extra}", after)
    leads = re.search(rf"{extra}(?: [^\W\d]+){{0,3}}[\s:|+(–—-]*$", before[-_REACH_BEFORE:])
    return bool(follows or leads)


def _is_named_fee(before: str, after: str, setting: Setting) -> bool:
    """True of "a $25 disposal fee applies", and not of a price list's "Course fee: $300"."""
    fee = setting.lexicon.expression("limit.fee")
    is_named = re.match(rf"(?: [^\W\d][\w-]*){{0,2}} {fee}", after)
    return bool(is_named or re.search(rf"{fee} (?:\w\w\w? )$", before))


def _is_term(sentence: str, before: str, after: str, sort: str, setting: Setting) -> bool:
    """Whether a figure of no known kind still binds the business or its customers."""
    lexicon = setting.lexicon
    if len(sentence.split()) <= 2 or lexicon.mentions("limit.legal", sentence):
        return False
    is_contract = sort != "money" and lexicon.mentions("limit.contract", sentence)
    is_bounded = ends_with(before, "limit.deadline", lexicon, words=1)
    is_deadline = sort == "time" and (
        is_bounded or lexicon.consists_of("limit.duty", after.strip(" ."))
    )
    is_duty = is_deadline and setting.is_for_customers and lexicon.mentions("limit.duty", sentence)
    return bool(setting.policy) or (setting.sets_terms and is_contract) or is_duty


def _is_for_booking(sentence: str, figure: Quantity, setting: Setting) -> bool:
    """Whether the time is how far ahead to book, as in "Groups must book 3 days in advance"."""
    lexicon = setting.lexicon
    return (
        setting.is_for_customers
        and not setting.is_cancelling
        and not ends_with(fold(sentence[: figure.start]), "limit.under", lexicon)
        and lexicon.mentions("limit.ordering", sentence)
        and bool(ahead_end(sentence, figure, lexicon))
    )
