"""The limits of a policy: a return window, a delivery cost or time, a warranty's length."""

import re
from dataclasses import replace

from ...core.claims import EntityType
from ...core.entities import Entity, Fact
from ...core.values import Limit
from ...language.text import fold, squash
from ..index.terms import padded
from ..query.question import AnswerType, Question
from ..query.words import Word, share
from ..ranking.corpus import Corpus
from .draft import MAX_ANSWER_LENGTH, DraftAnswer, from_facts, joined
from .templates import disagreement, spoken

MIN_FIT = 0.4
_IMPLIED = 0.85
_LISTED = 3
_TIE = 0.15
_TIME = {"hours", "days", "business_days", "weeks", "months", "years"}

# The lists of synonyms that a kind of limit is about, whatever words its sentence uses. A question
# must have one of the first; it may have the second. A policy's kind is such a list too.
_TOPICS: dict[str, tuple[set[str], set[str]]] = {
    "window": (set(), {"order"}),
    "report_window": ({"damaged", "problem"}, {"shipping", "order"}),
    "refund_time": (set(), {"payment"}),
    "delivery_time": (set(), {"order"}),
    "dispatch_time": (set(), {"order"}),
    "fee": (set(), {"cost", "payment", "order"}),
    "free_threshold": (set(), {"free", "minimum", "payment", "order"}),
    "minimum_order": ({"minimum"}, {"order", "shipping"}),
    "duration": (set(), set()),
    "notice": (set(), {"subscription", "booking"}),
    "booking_notice": ({"booking"}, set()),
    "refund": ({"cancellation"}, {"returns", "booking"}),
    "deposit": ({"deposit"}, {"payment", "booking"}),
    "trial": ({"trial"}, {"free"}),
    "payment_due": ({"invoice"}, {"payment"}),
    "discount": ({"discount"}, set()),
    "financing_term": ({"instalments"}, {"payment"}),
    "response_time": ({"reply"}, {"enquiry"}),
}


def answer_about_policies(question: Question, corpus: Corpus) -> DraftAnswer | None:
    words = [w for w in question.subject if not question.wording.lists("hints.policy", w.text)]
    words = [word for word in words if word.forms or not (word.aside or question.is_vague(word))]
    fits = [
        (_fit(policy, fact, question, words, corpus), policy, fact)
        for policy in corpus.knowledge.of_type(EntityType.POLICY)
        for fact in policy.facts_of("limits")
        if _is_wanted(fact, question)
    ]
    fits.sort(key=lambda fit: -fit[0])
    if not fits or fits[0][0] < (MIN_FIT if question.want else 2 * MIN_FIT):
        return None
    close = [(policy, fact) for fit, policy, fact in fits[:_LISTED] if fit >= fits[0][0] - _TIE]
    # "Free over €50" does not say what delivery costs.
    kinds = {fact.value.kind for _, fact in close if isinstance(fact.value, Limit)}
    is_of_cost = question.want is AnswerType.PRICE and not question.topics & {"free", "minimum"}
    if is_of_cost and kinds == {"free_threshold"}:
        return None
    parts = [_stated(policy, fact, question) for policy, fact in close]
    # A heading may state a limit itself, and then stand again before the sentence below it.
    distinct = [p for p in parts if not any(o.text.startswith(f"{p.text}: ") for o in parts)]
    return joined(distinct, "\n")


def answer_about_surcharges(question: Question, corpus: Corpus) -> DraftAnswer | None:
    """The sentences that name the same surcharge as the question, and have all its keywords."""
    if question.want not in (AnswerType.PRICE, AnswerType.AMOUNT):
        return None
    language, wording = corpus.index.language, question.wording
    asked = padded(question.text, language)
    extra = re.compile(rf"{wording.pattern('hints.extra').pattern} \w+")

    def answers(fact: Fact) -> bool:
        if not isinstance(limit := fact.value, Limit) or limit.kind != "surcharge":
            return False
        sentence = fold(fact.evidence[0].quote)
        names = wording.pattern("limit.cue.surcharge").findall(fold(limit.condition))
        is_named = any(padded(name, language) in asked for name in names + extra.findall(sentence))
        terms = _terms(fact, language)
        return is_named and all(w.credit(terms) or question.is_vague(w) for w in question.subject)

    found = [
        _stated(policy, fact, question)
        for policy in corpus.knowledge.of_type(EntityType.POLICY)
        for fact in filter(answers, policy.facts_of("limits"))
    ]
    return joined(found, "\n") if 0 < len(found) <= _LISTED else None


def _is_wanted(fact: Fact, question: Question) -> bool:
    is_time = isinstance(fact.value, Limit) and fact.value.unit in _TIME
    if question.want in (AnswerType.DURATION, AnswerType.DATE):
        return is_time
    if question.want is AnswerType.HOURS:  # "How late can I cancel?"
        return is_time and "cancellation" in question.topics
    if question.want in (AnswerType.PRICE, AnswerType.AMOUNT):
        return not is_time
    only_warranty = [word.topic for word in question.subject] == ["warranty"]
    return not question.want and (only_warranty or question.mentions("hints.policy"))


def _fit(
    policy: Entity, fact: Fact, question: Question, words: list[Word], corpus: Corpus
) -> float:
    """The share of the question that a limit accounts for, or 0 if it is about something else."""
    if not isinstance(fact.value, Limit) or fact.value.kind not in _TOPICS:
        return 0
    needed, allowed = _TOPICS[fact.value.kind]
    needed = needed or {policy.text("kind")}
    # "It broke. How long do I have?" names its topic aside, and "what does it cost?" does not.
    leading = [word for word in words if word.topic and not word.aside] or words
    if not any(word.topic in needed for word in leading):
        return 0
    language = corpus.index.language
    terms = _terms(fact, language) + padded(_section(policy, fact), language)
    # The fee for shipping is not that for "express shipping".
    if question.want is AnswerType.PRICE and question.is_narrower_than(
        terms, implied=needed | allowed
    ):
        return 0
    credits = [max(w.credit(terms), _IMPLIED * (w.topic in needed | allowed)) for w in words]
    if any(
        w.is_missed(c) or (w.topic and not w.aside and not c)
        for w, c in zip(words, credits, strict=True)
    ):
        return 0
    unmet = [w for w, c in zip(words, credits, strict=True) if not (c or w.aside)]
    is_another_method = "shipping" in needed and question.has_qualifier_beyond(terms, language)
    if is_another_method or corpus.names_other_offers(terms, unmet):
        return 0
    # "Express delivery to Europe" is not the express delivery that is listed under "UK".
    sections = " ".join(_section(policy, other) for other in _of_same_kind(policy, fact))
    if unmet and any(word.credit(padded(sections, language)) for word in unmet):
        return 0
    return share(words, credits)


def _terms(fact: Fact, language: str) -> str:
    condition = fact.value.condition if isinstance(fact.value, Limit) else ""
    return padded(f"{condition} {fact.evidence[0].quote}", language)


def _of_same_kind(policy: Entity, fact: Fact) -> list[Fact]:
    def kind(each: Fact) -> str:
        return each.value.kind if isinstance(each.value, Limit) else ""

    return [other for other in policy.facts_of("limits") if kind(other) == kind(fact)]


def _section(policy: Entity, fact: Fact) -> str:
    """The heading above a limit, if its page has a limit of the same kind under another."""
    own = fact.evidence[0]
    others = (other.evidence[0] for other in _of_same_kind(policy, fact))
    has_rival = any(other.url == own.url and other.context != own.context for other in others)
    return own.context.rpartition(" > ")[2] if has_rival and " > " in own.context else ""


def _stated(policy: Entity, fact: Fact, question: Question) -> DraftAnswer:
    """The site's sentence, which keeps the conditions that a bare number would lose."""
    quote, wording = squash(fact.evidence[0].quote), question.wording
    if quote and len(quote) <= MAX_ANSWER_LENGTH:
        section = _section(policy, fact)
        text = quote if fold(section) in fold(quote) else f"{section.rstrip(':')}: {quote}"
        told = replace(from_facts(text, policy, [fact]), extractive=True)
    else:
        text = wording.reply("named", name=policy.name, value=spoken(fact.value, wording))
        told = from_facts(text, policy, [fact])
    return joined([told, *disagreement(policy, fact, wording)], "\n")
