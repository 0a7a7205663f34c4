"""What a figure limits, from the words nearest to it."""

import re
from typing import NamedTuple

from ...language.durations import Quantity
from ...language.lexicon import Lexicon
from ...language.text import fold
from .figures import sort_of, without_asides
from .tiers import Tier, ahead_end, is_paid_back

COMPARABLE = frozenset(
    {"window", "refund_time", "report_window", "delivery_time", "dispatch_time", "fee"}
    | {"free_threshold", "minimum_order", "duration", "interest", "financing_term"}
)
"""Kinds of which a business has one for each condition, so that two values are a conflict."""
PAGE_CUES = {
    "returns": "return",
    "shipping": "delivery",
    "warranty": "warranty",
    "cancellation": "cancel",
}
_ONLY_IN_POLICIES = ("retention", "liability")
_BADGE_WORDS = 4
_REACH, _REACH_IN_POLICY = 70, 220
_REACH_OF_A_CLAUSE = 100
_REACH_OF_A_NAME = 20
_TERSE_WORDS = 8
_BOUNDED = ("under", "within", "deadline")
_WAITS = ("window", "delivery_time", "refund_time")
_IMPLAUSIBLE_UNITS = {"trial": "hours", "delivery_time": "years", "duration": "hours"}
_FIGURE = re.compile(r"\d ?[%€$£]? $")
_NEAR_WORDS = 8


class LimitKind(NamedTuple):
    policy: str
    """Empty for the policy of the page that says it."""
    kind: str


OTHER = LimitKind("", "other")
NOTICE = LimitKind("cancellation", "notice")
SURCHARGE = LimitKind("payment", "surcharge")

MEANINGS = {
    "time": {
        "return": LimitKind("returns", "window"),
        "refund": LimitKind("returns", "refund_time"),
        "report": LimitKind("returns", "report_window"),
        "dispatch": LimitKind("shipping", "dispatch_time"),
        "delivery": LimitKind("shipping", "delivery_time"),
        "warranty": LimitKind("warranty", "duration"),
        "cancel": NOTICE,
        "notice": NOTICE,
        "term": LimitKind("terms", "minimum_term"),
        "trial": LimitKind("terms", "trial"),
        "invoice": LimitKind("payment", "payment_due"),
        "deposit": LimitKind("payment", "payment_due"),
        "finance": LimitKind("payment", "financing_term"),
        "valid": LimitKind("", "validity"),
        "respond": LimitKind("", "response_time"),
        "retain": LimitKind("privacy", "retention"),
        "other": OTHER,
    },
    "percent": {
        "return": LimitKind("returns", "fee"),
        "cancel": LimitKind("cancellation", "fee"),
        "deposit": LimitKind("payment", "deposit"),
        "on_booking": LimitKind("payment", "deposit"),
        "discount": LimitKind("payment", "discount"),
        "finance": LimitKind("payment", "interest"),
        "interest": LimitKind("payment", "interest"),
        "uptime": LimitKind("terms", "uptime"),
        "liability": LimitKind("terms", "liability"),
    },
    "money": {
        "return": LimitKind("returns", "fee"),
        "delivery": LimitKind("shipping", "fee"),
        "cancel": LimitKind("cancellation", "fee"),
        "deposit": LimitKind("payment", "deposit"),
        "pay_method": LimitKind("payment", "fee"),
        "minimum": LimitKind("shipping", "minimum_order"),
        "liability": LimitKind("terms", "liability"),
    },
}
FREE_THRESHOLD = LimitKind("shipping", "free_threshold")


class Setting(NamedTuple):
    """Where a sentence stands."""

    lexicon: Lexicon
    policy: str
    """The kind of the page's policy, if it is one."""
    heading: str
    """The question or heading above, where it may say what a figure is about."""
    sets_terms: bool = False
    """The page is an FAQ or a price list, where a business states terms among other things."""
    is_for_customers: bool = False
    """The page is no manual or product description, whose rules are not the business's."""
    is_cancelling: bool = False
    """The sentence, its paragraph or what leads up to it speaks of cancelling."""
    is_answer: bool = False
    """The sentence is one of the first two below a question."""
    column: str = ""
    """The head of the table's column that holds the figure."""


def meaning_of(sentence: str, figure: Quantity, setting: Setting) -> LimitKind | None:
    """None for a figure that limits nothing. A term of no known kind is `OTHER`."""
    lexicon, sort = setting.lexicon, sort_of(figure)
    text = fold(without_asides(sentence, figure))
    before, after = (re.sub(" +", " ", s) for s in (text[: figure.start], text[figure.end :]))
    is_clause_number = not before and re.match(r"\d+\.\d+ [A-Z]", sentence)
    if is_clause_number or _is_no_limit(before, after, figure, lexicon):
        return None
    if figure.unit == "nights":
        is_least = lexicon.mentions("limit.least", f"{before[-_REACH:]} {after[:_REACH_OF_A_NAME]}")
        is_least = is_least and not lexicon.mentions("limit.cue.discount", sentence)
        is_least = is_least and not _ends_with(before, "limit.most", lexicon, words=1)
        return MEANINGS["time"]["term"] if is_least else None
    if sort != "time" and surcharge_name(sentence, figure, lexicon) and not setting.is_cancelling:
        return SURCHARGE
    if sort == "money" and lexicon.mentions("limit.order_value", setting.column):
        return FREE_THRESHOLD if lexicon.mentions("limit.free", setting.column) else None
    own_cue = _nearest_cue(before, after, sort, setting)
    if setting.policy in ("privacy", "cookies"):
        is_kept = sort == "time" and own_cue in ("retain", "valid") and len(sentence.split()) > 4
        is_cookie = lexicon.mentions("limit.legal", f"{sentence} {setting.heading}")
        return LimitKind("", "retention") if is_kept and not is_cookie else None
    if sort == "time" and own_cue in ("", "notice") and _is_for_booking(sentence, figure, setting):
        return LimitKind("terms", "booking_notice")
    own_cue = _implied_cue(own_cue, before, after, setting) if sort == "time" else own_cue
    cue = own_cue or _heading_cue(sort, setting)
    cue = cue or ("cancel" if sort == "percent" and setting.is_cancelling else "")
    if sort == "money" and cue in ("delivery", "minimum") and _is_threshold(before, after, setting):
        return FREE_THRESHOLD
    if sort == "money" and _ends_with(before, "limit.bound", lexicon):
        return None if cue != "minimum" else MEANINGS[sort][cue]
    meaning = MEANINGS[sort].get(cue, OTHER)
    is_known = (
        meaning != OTHER
        and _IMPLAUSIBLE_UNITS.get(meaning.kind) != figure.unit
        and not _is_ruled_out(meaning, before, after, sort, setting)
        and (own_cue or _speaks_of_heading(meaning, sentence, figure, setting))
        and _is_borne_out(meaning, before, after, bool(own_cue), sort, setting)
    )
    return meaning if is_known else _lesser_kind(sentence, before, after, sort, setting)


def _implied_cue(cue: str, before: str, after: str, setting: Setting) -> str:
    """The cue of a length of time, where the sentence's build says more than the nearest word."""
    lexicon, words = setting.lexicon, f"{before} {after}"
    is_fault = lexicon.mentions("limit.fault", words)
    if lexicon.pattern("limit.from_purchase").match(after, 1):
        if cue == "cancel" or (not cue and setting.policy == "returns" and not is_fault):
            return "return"
        if not cue and is_fault and setting.policy != "warranty":
            return "report"
    if cue == "report" and setting.is_cancelling and not is_fault:
        return "cancel"  # "to cancel, let us know within a day"
    is_least = _ends_with(before, "limit.least", lexicon, words=1)
    is_least = is_least or bool(lexicon.pattern("limit.least").match(after, 1))
    is_term = is_least and lexicon.mentions("limit.agreement", words)
    is_term = is_term and not lexicon.mentions("limit.ahead", after[:_REACH_OF_A_NAME])
    return cue or (
        "term" if is_term or lexicon.pattern("limit.contract_of").match(after, 1) else ""
    )


def _lesser_kind(
    sentence: str, before: str, after: str, sort: str, setting: Setting
) -> LimitKind | None:
    """For a figure that has none of the main kinds."""
    is_fee = sort != "time" and setting.lexicon.pattern("limit.fee").match(after, 1)
    if is_fee and (setting.policy or setting.sets_terms):
        return None if setting.lexicon.mentions("limit.legal", sentence) else SURCHARGE
    return OTHER if _is_term(sentence, before, sort, setting) else None


def _is_term(sentence: str, before: str, sort: str, setting: Setting) -> bool:
    """Whether a figure of no known kind still binds the business or its customers."""
    lexicon = setting.lexicon
    if len(sentence.split()) <= 2 or lexicon.mentions("limit.legal", sentence):
        return False
    is_contract = sort != "money" and lexicon.mentions("limit.contract", sentence)
    is_deadline = sort == "time" and _ends_with(before, "limit.deadline", lexicon, words=1)
    is_duty = is_deadline and setting.is_for_customers and lexicon.mentions("limit.duty", sentence)
    return bool(setting.policy) or (setting.sets_terms and is_contract) or is_duty


def meaning_in_tier(sentence: str, figure: Quantity, tier: Tier, setting: Setting) -> LimitKind:
    """For a tier's time, or one of its shares."""
    if figure is tier.time:
        return NOTICE
    lexicon = setting.lexicon
    is_refund = is_paid_back(sentence, figure, lexicon)
    if not lexicon.mentions("limit.cue.refund", sentence):  # a bare cell of a table
        is_refund = lexicon.mentions("limit.cue.refund", setting.column)
    return LimitKind("cancellation", "refund" if is_refund else "fee")


def speaks_of_cancelling(text: str, lexicon: Lexicon) -> bool:
    """Not of "noise cancelling", or of a plan that one can "cancel anytime"."""
    return lexicon.mentions("limit.cue.cancel", text) and lexicon.mentions(
        "limit.cue.cancel", lexicon.pattern("limit.cue.other").sub("", fold(text))
    )


def is_far_from_cue(sentence: str, figure: Quantity, meaning: LimitKind, setting: Setting) -> bool:
    """Whether many words part a figure from every word that gives its kind, as does no heading."""
    text, sort = fold(sentence), sort_of(figure)
    cues = [f"limit.cue.{cue}" for cue, kind in MEANINGS[sort].items() if kind == meaning]
    if not cues or any(setting.lexicon.mentions(cue, setting.heading) for cue in cues):
        return False
    words = (word for cue in cues for word in setting.lexicon.pattern(cue).finditer(text))
    gaps = (text[min(w.end(), figure.end) : max(w.start(), figure.start)] for w in words)
    return min((len(gap.split()) for gap in gaps), default=0) > _NEAR_WORDS


def surcharge_name(sentence: str, figure: Quantity, lexicon: Lexicon) -> str:
    """Such as "cleaning fee", if those words are the nearest to an amount, else ""."""
    if not lexicon.may_mention("limit.cue.surcharge", sentence):
        return ""
    text = fold(sentence)
    for name in lexicon.pattern("limit.cue.surcharge").finditer(text):
        is_before = name.end() <= figure.start
        gap = text[name.end() : figure.start] if is_before else text[figure.end : name.start()]
        reach = _REACH_OF_A_NAME * (2 if is_before else 1)
        is_parted = re.search(r"[\d;.,]" if is_before else r"[\d;.,|(+:]", gap)
        joins = (lexicon.mentions(f"limit.{topic}", gap) for topic in ("clause", "with", "bound"))
        lead = text[: name.start()]
        is_included = any(_ends_with(lead, f"limit.{t}", lexicon) for t in ("with", "without"))
        if len(gap) <= reach and not (is_parted or is_included or any(joins)):
            return sentence[name.start() : name.end()]
    return ""


def _is_for_booking(sentence: str, figure: Quantity, setting: Setting) -> bool:
    """As in "Groups must book 3 days in advance"."""
    lexicon = setting.lexicon
    return (
        setting.is_for_customers
        and not setting.is_cancelling
        and not _ends_with(fold(sentence[: figure.start]), "limit.under", lexicon)
        and lexicon.mentions("limit.ordering", sentence)
        and bool(ahead_end(sentence, figure, lexicon))
    )


def _is_ruled_out(meaning: LimitKind, before: str, after: str, sort: str, setting: Setting) -> bool:
    """Whether the words beside a figure make it something else than its cue suggests."""
    lexicon, kind = setting.lexicon, meaning.kind
    if kind in _WAITS and _ends_with(before, "limit.beyond", lexicon):
        return True
    if kind in (*_WAITS[1:], "trial") and lexicon.pattern("limit.ahead").match(after, 1):
        return True
    if kind in ("window", "duration") and _ends_with(before, "limit.handling", lexicon, words=2):
        return True
    if kind == "minimum_term":
        return _ends_with(before, "limit.most", lexicon, words=1)
    if kind == "refund_time":
        return lexicon.mentions("limit.request", f"{before} {after}")
    if kind == "window":
        return lexicon.mentions("limit.from_notice", after[:_REACH_OF_A_CLAUSE])
    if kind == "report_window" and not setting.policy:  # a surveyor's "report within 24 hours"
        words = f"{before} {after} {setting.heading}"
        return not any(lexicon.mentions(f"limit.{topic}", words) for topic in ("fault", "trade"))
    if kind == "fee" and sort == "percent":  # "a 90% refund" is what is not charged
        is_named = lexicon.pattern("limit.cue.refund").match(after, 1)
        is_refund = is_named or _ends_with(before, "limit.cue.refund", lexicon, words=1)
        return bool(is_refund) and not lexicon.mentions("limit.charge", after[:25])
    if kind == "fee":
        return bool(lexicon.pattern("limit.on_top").match(after, 1))
    return kind == "retention" and setting.policy in PAGE_CUES  # parcels are kept too


def _speaks_of_heading(
    meaning: LimitKind, sentence: str, figure: Quantity, setting: Setting
) -> bool:
    """Whether a sentence with no cue of its own has the kind that its heading or page suggests.

    A shipping page also says how long parcels are held, and a returns page how long credit lasts.
    """
    if sort_of(figure) != "time":
        return True
    is_labelled = sentence[: figure.start].rstrip().endswith((":", "-", "–", "|", "("))
    if is_labelled or setting.is_answer or len(sentence.split()) <= _BADGE_WORDS + 1:
        return True
    if meaning.kind == "delivery_time":
        is_bare = not sentence.endswith(".") or figure.min is not None
        return is_bare or setting.lexicon.mentions("limit.arrival", sentence)
    return len(sentence.split()) <= _TERSE_WORDS or meaning.kind not in COMPARABLE | {"notice"}


def _is_borne_out(
    meaning: LimitKind, before: str, after: str, is_cued: bool, sort: str, setting: Setting
) -> bool:
    """Cues have other senses too, so each kind asks for a second sign."""
    lexicon, words = setting.lexicon, f"{before} {after}"
    is_at_home = meaning.policy == setting.policy
    if meaning == MEANINGS["money"]["return"] and not setting.policy:  # not "a return journey"
        return lexicon.mentions("limit.return_cost", words)
    if meaning.kind == "fee":
        cue_follows = lexicon.pattern("limit.cue").match(after, 1)
        names_it = cue_follows or _ends_with(before, "limit.cue", lexicon, words=2)
        is_terse = len(words) < 60 and (is_at_home or (is_cued and meaning.policy == "shipping"))
        is_charge = lexicon.mentions("limit.charge", f"{words} {setting.heading}")
        is_plain = sort == "money" and bool(names_it or is_terse)
        return is_plain or is_charge or meaning.policy == "cancellation"
    if meaning.kind == "interest":
        return is_cued
    if meaning.kind == "duration" and not is_cued:
        return not lexicon.mentions("limit.lasts", words)
    if meaning.kind == "notice":
        is_period = lexicon.mentions("limit.notice_period", words) or not is_cued
        is_period = is_period or lexicon.mentions("limit.ahead", after[: 2 * _REACH_OF_A_NAME])
        is_period = is_period or any(_ends_with(before, f"limit.{t}", lexicon) for t in _BOUNDED)
        return setting.is_cancelling and is_period and not lexicon.mentions("limit.legal", words)
    if meaning.kind == "delivery_time" and not is_at_home:
        return lexicon.mentions("limit.parcel", f"{words} {setting.heading}")
    if meaning.kind in ("response_time", "report_window"):
        is_bounded = _ends_with(before, "limit.within", lexicon, words=2)
        return bool(setting.policy or is_bounded or lexicon.pattern("limit.within").match(after))
    if meaning.kind == "window" and not setting.policy:
        is_badge = len(words.split()) <= _BADGE_WORDS
        is_asked = setting.heading.endswith("?") and lexicon.mentions(
            "limit.cue.return", setting.heading
        )
        is_asked = is_asked and not lexicon.mentions("limit.return_to", words)
        return is_badge or is_asked or lexicon.mentions("limit.trade", f"{words} {setting.heading}")
    return bool(setting.policy) or meaning.kind not in _ONLY_IN_POLICIES


def _is_no_limit(before: str, after: str, figure: Quantity, lexicon: Lexicon) -> bool:
    """True of a price, an age, a time of day and a boast."""
    if (sort := sort_of(figure)) == "money":
        return _is_price(after, lexicon)
    if _ends_with(before, "limit.not_before", lexicon) or _is_time_of_day(before, figure, lexicon):
        return True
    idiom = lexicon.pattern("limit.not_after").match(after.lstrip(" -'"))
    # "100% guaranteed" is a boast, and "30-day guarantee" a limit.
    names_limit = (
        sort == "time"
        and idiom
        and (lexicon.mentions("limit.cue", idiom[0]) or lexicon.mentions("limit.free", idiom[0]))
    )
    return bool(idiom) and not names_limit


def _is_time_of_day(before: str, figure: Quantity, lexicon: Lexicon) -> bool:
    """As in "commandé avant 14h" and "de 9 a 18 horas"."""
    if figure.unit != "hours" or figure.value >= 24:
        return False
    is_working_day = figure.min is not None and 6 <= figure.min <= 10 and figure.value > 12
    return is_working_day or _ends_with(before, "limit.clock", lexicon)


def _nearest_cue(before: str, after: str, sort: str, setting: Setting) -> str:
    """The word that the figure qualifies, else the nearest before it, else the nearest after."""
    lexicon, reach = setting.lexicon, _REACH_IN_POLICY if setting.policy else _REACH
    ahead = _cues(after[:reach], sort, lexicon)
    if ahead and re.fullmatch(r"[\s'’-]*(?:[^\W\d]+[\s-]+){0,2}", gap := after[: ahead[0][0]]):
        joins = (lexicon.mentions(f"limit.{topic}", gap) for topic in ("anchor", "clause"))
        if not any(joins):
            return ahead[0][1]
    clause = min(_REACH, len(re.split(r"[,;|] ", after)[0]))
    ahead = [found for found in ahead if found[1] != "notice" and found[0] < clause]
    for start, cue in ahead:
        if lexicon.pattern("limit.final_verb").match(after, start):
            return cue
    for start, cue in reversed(_cues(before[-reach:], sort, lexicon)):
        is_taken = cue == "deposit" and sort != "time" and _FIGURE.search(before[-reach:][:start])
        if cue == "notice" or is_taken:  # "a 50% deposit, and 50% on arrival"
            continue
        # In "return it after delivery within 30 days", delivery is only where the count starts.
        if sort != "time" or not _ends_with(before[-reach:][:start], "limit.anchor", lexicon, 1):
            return cue
    for start, cue in ahead:
        gap = after[:start]
        is_purpose = any(_ends_with(gap, f"limit.{t}", lexicon) for t in ("to", "condition"))
        if sort != "time" or is_purpose or not _ends_with(gap, "limit.anchor", lexicon, words=3):
            return cue
    return ""


def _cues(text: str, sort: str, lexicon: Lexicon) -> list[tuple[int, str]]:
    """Where each cue starts, and its name."""
    found = []
    matches = lexicon.pattern("limit.cue").finditer(text) if text else ()
    for match in matches:
        named = (c for c in MEANINGS[sort] if lexicon.consists_of(f"limit.cue.{c}", match[0]))
        cue = next(named, None)
        if cue and not (cue == "delivery" and sort == "time" and _is_cost(match, lexicon)):
            found.append((match.start(), cue))
    return found


def _is_cost(cue: re.Match[str], lexicon: Lexicon) -> bool:
    """In "we refund the cost of delivery within 14 days", no delivery takes that long."""
    lead = cue.string[: cue.start()]
    return lexicon.mentions("limit.cue.refund", lead) or lexicon.mentions("limit.charge", cue[0])


def _heading_cue(sort: str, setting: Setting) -> str:
    cues = _cues(fold(setting.heading), sort, setting.lexicon)
    cues = [found for found in cues if found[1] != "notice"]
    return cues[0][1] if cues else PAGE_CUES.get(setting.policy, "")


def _is_price(after: str, lexicon: Lexicon) -> bool:
    """As in "£20 + £3 delivery" and "£20 and free delivery"."""
    joint, also, free = (lexicon.expression(f"limit.{t}") for t in ("clause", "with", "free"))
    return bool(re.match(rf" \+| (?:{joint}|{also}|[&·|•]) {free}", after))


def _is_threshold(before: str, after: str, setting: Setting) -> bool:
    lexicon, question = setting.lexicon, setting.heading if setting.heading.endswith("?") else ""
    clause = re.split(r"[,;\d]", after[:_REACH_OF_A_CLAUSE])[0]  # German keeps "free" for its end
    is_free = lexicon.mentions("limit.free", f"{question} {before[-80:]}{after[:60]} {clause}")
    is_floor = _ends_with(before, "limit.over", lexicon, words=3) or after.startswith("+")
    is_bound = _ends_with(before, "limit.bound", lexicon)
    under = is_bound and not _ends_with(before, "limit.over", lexicon, words=2)
    charged = _ends_with(before, "limit.charge", lexicon, words=1)
    return is_free and is_floor and not under and not charged


def _ends_with(text: str, topic: str, lexicon: Lexicon, words: int = 0) -> bool:
    """Whether one of the topic's phrases ends the text, but for so many words."""
    tail = text[-60:]
    return any(
        re.fullmatch(rf"[\s:(]*(?:[^\W\d]+[\s:']*){{0,{words}}}", tail[match.end() :])
        for match in lexicon.pattern(topic).finditer(tail)
        if len(tail[match.end() :].split()) <= words + 1
    )
