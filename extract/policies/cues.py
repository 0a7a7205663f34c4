"""Finding the word that says what a figure is about."""

import re

from ...language.durations import Quantity
from ...language.lexicon import Lexicon
from ...language.text import fold
from .kinds import (
    MEANINGS,
    PAGE_CUES,
    Setting,
)

_REACH, _REACH_IN_POLICY = 70, 220
_REACH_OF_A_NAME = 20
_REACH_OF_NOTICE = 50
_FIGURE = re.compile(r"\d ?[%€$£]? $")


def nearest_cue(before: str, after: str, sort: str, setting: Setting) -> str:
    """The word that the figure qualifies, else the nearest before it, else the nearest after."""
    lexicon, reach = setting.lexicon, _REACH_IN_POLICY if setting.policy else _REACH
    ahead = _cues(after[:reach], sort, lexicon)
    if ahead and re.fullmatch(r"[\s'’-]*(?:[^\W\d]+[\s-]+){0,2}", gap := after[: ahead[0][0]]):
        joins = (lexicon.mentions(f"limit.{topic}", gap) for topic in ("anchor", "clause"))
        if not any(joins):
            return ahead[0][1]
    clause = min(_REACH, len(re.split(r"[,;|] ", after)[0]))
    ahead = [found for found in ahead if found[1] != "notice" and found[0] < _REACH]
    is_explaining = before.endswith("(") and ends_with(before, "limit.cue", lexicon)
    for start, cue in ahead:
        is_own = start <= clause + len(", ")
        if is_own and lexicon.pattern("limit.final_verb").match(after, start) and not is_explaining:
            return cue
    for start, cue in reversed(_cues(before[-reach:], sort, lexicon)):
        is_taken = cue == "deposit" and sort != "time" and _FIGURE.search(before[-reach:][:start])
        if cue == "notice" or is_taken:  # "a 50% deposit, and 50% on arrival"
            continue
        # In "return it after delivery within 30 days", delivery is only where the count starts.
        if sort != "time" or not ends_with(before[-reach:][:start], "limit.anchor", lexicon, 1):
            return cue
    for start, cue in (found for found in ahead if found[0] < clause):
        gap = after[:start]
        is_purpose = any(ends_with(gap, f"limit.{t}", lexicon) for t in ("to", "condition"))
        if sort != "time" or is_purpose or not ends_with(gap, "limit.anchor", lexicon, words=3):
            return cue
    return ""


def implied_cue(cue: str, before: str, after: str, setting: Setting) -> str:
    """The cue of a length of time, where the sentence's build says more than the nearest word."""
    lexicon, words = setting.lexicon, f"{before} {after}"
    is_fault = lexicon.mentions("limit.fault", words)
    near = f"{before[-_REACH * 2 :]} {after[:_REACH]}"
    is_told = any(lexicon.mentions(f"limit.{topic}", near) for topic in ("telling", "cue.report"))
    is_told = is_told and ends_with(before, "limit.deadline", lexicon, words=1)
    if cue in ("", "report", "dispatch", "delivery") and lexicon.mentions(
        "limit.cue.respond", words
    ):
        return "respond" if is_fault or cue in ("report", "dispatch") else cue
    if is_fault and is_told and cue in ("", "delivery") and setting.policy != "warranty":
        return "" if lexicon.mentions("limit.legal", words) else "report"
    if lexicon.mentions("limit.we_handle", before) and cue in ("return", "report"):
        return "refund" if lexicon.mentions("limit.cue.refund", before) else "respond"
    if cue == "refund" and _is_time_to_ask(before, after, lexicon):
        return "return"
    if cue == "warranty" and lexicon.mentions("limit.money_back", near):
        return "return"
    if lexicon.pattern("limit.from_purchase").match(after, 1):
        if cue == "cancel" or (not cue and setting.policy == "returns" and not is_fault):
            return "return"
        if not cue and is_fault and setting.policy != "warranty":
            return "report"
    is_prepared = all(lexicon.mentions(f"limit.{t}", words) for t in ("preparing", "an_order"))
    if is_prepared and not cue and setting.policy != "returns":
        return "dispatch"
    if cue == "report" and setting.is_cancelling and not is_fault:
        return "cancel"  # "to cancel, let us know within a day"
    is_least = ends_with(before, "limit.least", lexicon, words=1)
    is_least = is_least or bool(lexicon.pattern("limit.least").match(after, 1))
    is_term = is_least and lexicon.mentions("limit.agreement", f"{before[-_REACH:]} {after[:35]}")
    is_term = is_term and not lexicon.mentions("limit.applicant", words)
    is_term = is_term or bool(lexicon.pattern("limit.contract_of").match(after, 1))
    is_term = is_term and not lexicon.mentions("limit.ahead", after[:_REACH_OF_A_NAME])
    return cue or ("term" if is_term else "")


def _is_time_to_ask(before: str, after: str, lexicon: Lexicon) -> bool:
    """True of "a 30-day refund", and of a refund "in the first month" or "a week from purchase"."""
    follows = (lexicon.pattern(f"limit.{t}").match(after, 1) for t in ("since_buying", "a_refund"))
    return any(follows) or ends_with(before, "limit.first", lexicon)


def is_paid_ahead(after: str, setting: Setting) -> bool:
    """Whether the words after a share are such as "down" or "is due up front"."""
    ahead = setting.lexicon.expression("limit.paid_ahead")
    return not setting.is_cancelling and bool(re.match(rf"(?: [^\W\d]+){{0,2}} {ahead}", after))


def heading_cue(sort: str, setting: Setting) -> str:
    cues = _cues(fold(setting.heading), sort, setting.lexicon)
    cues = [found for found in cues if found[1] != "notice"]
    return cues[0][1] if cues else PAGE_CUES.get(setting.policy, "")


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
        is_included = any(ends_with(lead, f"limit.{t}", lexicon) for t in ("with", "without"))
        if len(gap) <= reach and not (is_parted or is_included or any(joins)):
            return sentence[name.start() : name.end()]
    return ""


def speaks_of_cancelling(text: str, lexicon: Lexicon) -> bool:
    """Whether the text is about cancelling. "Noise cancelling" and "cancel anytime" are not."""
    notice = lexicon.find("limit.cue.notice", text)
    near = (
        text[max(0, notice.start() - _REACH_OF_NOTICE) : notice.end() + _REACH_OF_NOTICE]
        if notice
        else ""
    )
    is_notice = lexicon.mentions("limit.ending", near)
    if is_notice and not any(
        lexicon.mentions(f"limit.{t}", text) for t in ("we_give", "ours_to_change")
    ):
        return True
    return lexicon.mentions("limit.cue.cancel", text) and lexicon.mentions(
        "limit.cue.cancel", lexicon.pattern("limit.cue.other").sub("", fold(text))
    )


def ends_with(text: str, topic: str, lexicon: Lexicon, words: int = 0) -> bool:
    """Whether one of the topic's phrases ends the text, but for so many words."""
    tail = text[-60:]
    return any(
        re.fullmatch(rf"[\s:(]*(?:[^\W\d]+[\s:']*){{0,{words}}}", tail[match.end() :])
        for match in lexicon.pattern(topic).finditer(tail)
        if len(tail[match.end() :].split()) <= words + 1
    )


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
    """Whether "delivery" names a cost, as in "we refund the delivery within 14 days"."""
    lead = cue.string[: cue.start()]
    return lexicon.mentions("limit.cue.refund", lead) or lexicon.mentions("limit.charge", cue[0])
