"""Checks on the kind that a cue suggests, since cue words have everyday senses too."""

import re

from ...language.durations import Quantity
from ...language.lexicon import Lexicon
from .cues import ends_with
from .figures import sort_of
from .kinds import (
    COMPARABLE,
    MEANINGS,
    PAGE_CUES,
    LimitKind,
    Setting,
)

_ONLY_IN_POLICIES = ("retention", "liability")
_BADGE_WORDS = 4
_TERSE_WORDS = 8
_REACH_OF_A_CLAUSE = 100
_REACH_OF_AHEAD = 40
_BOUNDED = ("under", "within", "deadline")
_TELLING = ("cue.cancel", "cue.report", "allowed")
_OF_A_PURCHASE = ("trade", "from_purchase", "allowed")
_NOT_AFTER = {
    "window": ("beyond",),
    "delivery_time": ("beyond", "span"),
    "refund_time": ("beyond", "span"),
    "dispatch_time": ("span",),
    "trial": ("deadline", "beyond"),
    "notice": ("once_past",),
}
"""The words right after which a figure is not of a kind."""
_NEED_A_CUE = COMPARABLE | {"notice", "payment_due"}
_CHARGES = ("fee", "deposit", "minimum_order")
_NEVER_AHEAD = ("window", "delivery_time", "refund_time", "report_window", "trial")


def is_no_limit(before: str, after: str, figure: Quantity, lexicon: Lexicon) -> bool:
    """True of a price, an age, a time of day and a boast."""
    if (sort := sort_of(figure)) == "money":
        is_band = figure.min is not None and re.match(r" ?[|:] \D{0,4}\d", after)  # "£20-£50 | £4"
        return bool(is_band) or _is_price(after, lexicon)
    if ends_with(before, "limit.not_before", lexicon) or _is_time_of_day(before, figure, lexicon):
        return True
    idiom = lexicon.pattern("limit.not_after").match(after.lstrip(" -'"))
    # "100% guaranteed" is a boast, and "30-day guarantee" a limit.
    names_limit = (
        sort == "time"
        and idiom
        and (lexicon.mentions("limit.cue", idiom[0]) or lexicon.mentions("limit.free", idiom[0]))
    )
    return bool(idiom) and not names_limit


def is_ruled_out(meaning: LimitKind, before: str, after: str, sort: str, setting: Setting) -> bool:
    """Whether the words beside a figure make it something else than its cue suggests."""
    lexicon, kind = setting.lexicon, meaning.kind
    if any(
        ends_with(before, f"limit.{t}", lexicon) for t in ("without", *_NOT_AFTER.get(kind, ()))
    ):
        return True
    if sort == "time" and _is_for_another_case(kind, before, after, lexicon):
        return True
    if kind in _CHARGES and is_rate_or_change(before, after, lexicon):
        return True
    if kind in _NEVER_AHEAD and lexicon.pattern("limit.ahead").match(after, 1):
        return True
    if kind in ("window", "duration") and ends_with(before, "limit.handling", lexicon, words=2):
        return True
    if kind == "refund_time":
        return lexicon.mentions("limit.request", f"{before} {after}")
    if kind in ("window", "notice") and lexicon.mentions(
        "limit.from_notice", after[:_REACH_OF_A_CLAUSE]
    ):
        return True
    if kind == "report_window" and not setting.policy:  # a surveyor's "report within 24 hours"
        words = f"{before} {after} {setting.heading}"
        return not any(lexicon.mentions(f"limit.{topic}", words) for topic in ("fault", "trade"))
    if kind == "fee" and sort == "percent":  # "a 90% refund" is what is not charged
        is_named = lexicon.pattern("limit.cue.refund").match(after, 1)
        is_refund = is_named or ends_with(before, "limit.cue.refund", lexicon, words=1)
        return bool(is_refund) and not lexicon.mentions("limit.charge", after[:25])
    if kind == "fee":
        is_cover = ends_with(before, "limit.most", lexicon)  # "insured up to $100"
        is_cover = is_cover and not lexicon.mentions("limit.charge", f"{before} {after}")
        return is_cover or bool(lexicon.pattern("limit.on_top").match(after, 1))
    if kind == "retention":
        return setting.policy in PAGE_CUES  # parcels are kept too
    return _is_no_term_of_contract(kind, before, after, lexicon)


def _is_for_another_case(kind: str, before: str, after: str, lexicon: Lexicon) -> bool:
    """Whether a time is that of a mishap, an extension, a deposit's return or a reminder."""
    words = f"{before} {after}"
    if kind in ("delivery_time", "notice") and lexicon.mentions("limit.mishap", before):
        return True
    if kind in ("window", "duration") and lexicon.mentions("limit.prolonged", words):
        return True
    is_cancelled = lexicon.mentions("limit.cue.cancel", words)
    if kind in ("window", "refund_time"):
        is_withdrawn = is_cancelled or lexicon.mentions("limit.withdrawal", words)
        return lexicon.mentions("limit.cue.deposit", before) and not is_withdrawn
    if kind == "notice" and lexicon.mentions("limit.our_message", clause_around(before, after)):
        return True
    return kind == "notice" and lexicon.mentions("limit.errand", words) and not is_cancelled


def is_rate_or_change(before: str, after: str, lexicon: Lexicon) -> bool:
    """True of "$29 a month", "40% fewer" and "a 5% discount"."""
    if lexicon.pattern("limit.cue.discount").match(after, 1):
        return True
    periods = "|".join(lexicon.expression(f"offer.period.{p}") for p in ("hour", "month", "year"))
    is_rate = re.match(rf" ?(?:/ ?|{lexicon.expression('offer.per')} )(?:{periods})", after)
    return bool(is_rate) or lexicon.mentions("limit.change", clause_around(before, after))


def _is_no_term_of_contract(kind: str, before: str, after: str, lexicon: Lexicon) -> bool:
    """As `is_ruled_out`, for a warranty, a payment, notice and a minimum term."""
    if kind == "duration":  # "prices are guaranteed for 30 days"
        is_said_of = ends_with(before, "limit.cue.warranty", lexicon)
        is_sold_apart = bool(re.match(r" ?\(?\+ ?\D{0,2}\d+[.,]\d", after))
        return is_sold_apart or (is_said_of and ends_with(before, "limit.quoted", lexicon, words=3))
    if kind == "deposit":
        return _is_beside_the_deposit(before, after, lexicon)
    if kind == "payment_due":
        is_span = ends_with(before, "limit.during", lexicon)
        return is_span or lexicon.mentions("limit.given_back", clause_around(before, after))
    if kind == "notice":
        is_period = lexicon.mentions("limit.notice_period", before[-_REACH_OF_AHEAD:])
        if lexicon.pattern("limit.once_past").match(after, 1) and not is_period:
            return True
        is_ours = lexicon.mentions("limit.we_cancel", before)
        return is_ours or ends_with(before, "limit.we_give", lexicon, words=2)
    if kind == "minimum_term":
        return ends_with(before, "limit.most", lexicon, words=1)
    return False


def speaks_of_heading(
    meaning: LimitKind, sentence: str, figure: Quantity, setting: Setting
) -> bool:
    """Whether a sentence with no cue of its own has the kind that its heading or page suggests.

    A shipping page also says how long parcels are held, and a returns page how long credit lasts.
    """
    is_time = sort_of(figure) == "time"
    if meaning.kind == "deposit" and sort_of(figure) == "money" and not setting.is_answer:
        return len(sentence.split()) <= _TERSE_WORDS  # prices stand under such headings too
    if not is_time and (setting.policy or setting.is_cancelling):
        return True
    is_labelled = sentence[: figure.start].rstrip().endswith((":", "-", "–", "|", "("))
    if is_labelled or setting.is_answer or len(sentence.split()) <= _BADGE_WORDS + 1:
        return True
    if not is_time:
        return False
    if meaning.kind == "delivery_time":
        is_bare = not sentence.endswith(".") or figure.min is not None
        return is_bare or setting.lexicon.mentions("limit.arrival", sentence)
    return len(sentence.split()) <= _TERSE_WORDS or meaning.kind not in _NEED_A_CUE


def is_borne_out(
    meaning: LimitKind, before: str, after: str, is_cued: bool, sort: str, setting: Setting
) -> bool:
    """Whether the sentence has the second sign that its kind needs beside the cue."""
    lexicon, words = setting.lexicon, f"{before} {after}"
    is_at_home = meaning.policy == setting.policy
    is_return = meaning.policy == "returns" and meaning.kind in ("window", "fee")
    if is_return and is_cued and _returns_no_purchase(words, setting):
        return False
    if meaning == MEANINGS["money"]["return"] and not setting.policy:  # not "a return journey"
        return lexicon.mentions("limit.return_cost", words)
    if meaning.kind == "fee":
        cue_follows = lexicon.pattern("limit.cue").match(after, 1)
        names_it = cue_follows or ends_with(before, "limit.cue", lexicon, words=2)
        is_terse = len(words) < 60 and (is_at_home or (is_cued and meaning.policy == "shipping"))
        is_charge = lexicon.mentions("limit.charge", f"{words} {setting.heading}")
        is_plain = sort == "money" and bool(names_it or is_terse)
        is_kept = meaning.policy == "cancellation" and (
            is_at_home
            or lexicon.mentions("limit.kept", words)
            or len(words.split()) <= _TERSE_WORDS
        )
        return is_plain or is_charge or is_kept
    if meaning.kind == "interest":
        return is_cued
    if meaning.kind == "duration" and not is_cued:
        return not lexicon.mentions("limit.lasts", words)
    if meaning.kind == "notice":
        is_period = lexicon.mentions("limit.notice_period", words) or not is_cued
        is_period = is_period or lexicon.mentions("limit.ahead", after[:_REACH_OF_AHEAD])
        is_period = is_period or bool(lexicon.pattern("limit.cue.cancel").match(after, 1))
        is_bounded = any(ends_with(before, f"limit.{t}", lexicon) for t in _BOUNDED)
        # Not "If you cancel, your data is removed within 30 days".
        clause = clause_around(before, after)
        is_told = any(lexicon.mentions(f"limit.{topic}", clause) for topic in _TELLING)
        is_period = is_period or (is_bounded and is_told)
        return setting.is_cancelling and is_period and not lexicon.mentions("limit.legal", words)
    if meaning.kind == "delivery_time" and not is_at_home:
        return lexicon.mentions("limit.parcel", f"{words} {setting.heading}")
    if meaning.kind in ("response_time", "report_window"):
        is_bounded = ends_with(before, "limit.within", lexicon, words=2)
        return bool(setting.policy or is_bounded or lexicon.pattern("limit.within").match(after))
    if meaning.kind == "window" and not setting.policy:
        is_badge = len(words.split()) <= _BADGE_WORDS
        is_asked = setting.heading.endswith("?") and lexicon.mentions(
            "limit.cue.return", setting.heading
        )
        is_asked = is_asked and not lexicon.mentions("limit.return_to", words)
        return is_badge or is_asked or lexicon.mentions("limit.trade", f"{words} {setting.heading}")
    return bool(setting.policy) or meaning.kind not in _ONLY_IN_POLICIES


def _returns_no_purchase(words: str, setting: Setting) -> bool:
    """Whether "return" may be said of a deposit, a key or a repair, and not of goods bought."""
    lexicon = setting.lexicon
    cues = lexicon.pattern("limit.cue.return").findall(words)
    if not cues or not all(lexicon.consists_of("limit.everyday_return", cue) for cue in cues):
        return False
    if any(lexicon.mentions(f"limit.{t}", words) for t in ("cue.deposit", "returned_to_you")):
        return True
    is_titled = lexicon.mentions("policy.kind.returns", setting.heading)
    is_trade = any(lexicon.mentions(f"limit.{t}", words) for t in _OF_A_PURCHASE)
    return setting.policy not in ("", "returns") and not (is_titled or is_trade)


def _is_beside_the_deposit(before: str, after: str, lexicon: Lexicon) -> bool:
    """Whether an amount is what remains after the deposit, or what is taken out of it."""
    if ends_with(before, "limit.remainder", lexicon, words=1):
        return True
    deposit = lexicon.find("limit.cue.deposit", after)
    if not deposit or lexicon.mentions("limit.cue.deposit", before):
        return False
    return ends_with(after[: deposit.start()], "limit.out_of", lexicon, words=1)


def is_deadline_for_a_claim(
    meaning: LimitKind, before: str, figure: Quantity, lexicon: Lexicon
) -> bool:
    """Whether a supposed warranty is days to act in, as in "we fix defects within 14 days"."""
    is_short = meaning.kind == "duration" and figure.unit not in ("months", "years")
    return is_short and ends_with(before, "limit.within", lexicon)


def clause_around(before: str, after: str) -> str:
    """The words around a figure, up to the nearest comma on each side."""
    return f"{re.split('[,;] ', before)[-1]} {re.split('[,;] ', after)[0]}"


def is_threshold(before: str, after: str, setting: Setting) -> bool:
    lexicon, question = setting.lexicon, setting.heading if setting.heading.endswith("?") else ""
    clause = re.split(r"[,;\d]", after[:_REACH_OF_A_CLAUSE])[0]  # German keeps "free" for its end
    is_free = lexicon.mentions("limit.free", f"{question} {before[-80:]}{after[:60]} {clause}")
    is_floor = ends_with(before, "limit.over", lexicon, words=3) or after.startswith("+")
    is_floor = is_floor or bool(lexicon.pattern("limit.or_more").match(after.lstrip()))
    is_bound = ends_with(before, "limit.bound", lexicon)
    under = is_bound and not ends_with(before, "limit.over", lexicon, words=2)
    charged = ends_with(before, "limit.charge", lexicon, words=1)
    return is_free and is_floor and not under and not charged


def is_higher_threshold(before: str, figure: Quantity, setting: Setting) -> bool:
    """True of the second amount in "Free delivery over £60 (Highlands £100)"."""
    first = re.search(r"[£$€]?(\d+)(?:[.,]\d\d)? ?[£$€]? \([^\d()]{1,30}$", before)
    if not first or figure.value <= int(first[1]):
        return False
    return is_threshold(before[: first.start()], "", setting)


def _is_time_of_day(before: str, figure: Quantity, lexicon: Lexicon) -> bool:
    """Whether the hours are a time of day, as in "avant 14h" and "de 9 a 18 horas"."""
    if figure.unit != "hours" or figure.value >= 24:
        return False
    is_working_day = figure.min is not None and 6 <= figure.min <= 10 and figure.value > 12
    return is_working_day or ends_with(before, "limit.clock", lexicon)


def _is_price(after: str, lexicon: Lexicon) -> bool:
    """Whether the amount is a price, as in "£20 + £3 delivery" or "£20 with free delivery"."""
    joint, also, free = (lexicon.expression(f"limit.{t}") for t in ("clause", "with", "free"))
    included = lexicon.expression("limit.included")
    return bool(re.match(rf" \+| {included}| (?:{joint}|{also}|[&·|•]) {free}", after))
