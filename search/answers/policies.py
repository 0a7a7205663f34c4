"""The limits of a policy: a return window, a delivery cost or time, a warranty's length."""

from dataclasses import replace

from ...core.claims import EntityType
from ...core.entities import Entity, Fact
from ...core.values import Limit
from ...language.text import squash
from ..index.fts import Index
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
        (_fit(policy, fact, question, words, corpus.index), policy, fact)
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
    return joined((_told(policy, fact, question) for policy, fact in close), "\n")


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


def _fit(policy: Entity, fact: Fact, question: Question, words: list[Word], index: Index) -> float:
    if not isinstance(fact.value, Limit) or fact.value.kind not in _TOPICS:
        return 0
    needed, allowed = _TOPICS[fact.value.kind]
    needed = needed or {policy.text("kind")}
    # "It broke. How long do I have?" names its topic aside, and "what does it cost?" does not.
    leading = [word for word in words if word.topic and not word.aside] or words
    if not any(word.topic in needed for word in leading):
        return 0
    cut = padded(f"{fact.value.condition} {fact.evidence[0].quote}", index.language)
    # The fee for shipping is not that for "express shipping".
    if question.want is AnswerType.PRICE and question.is_narrower_than(
        cut, implied=needed | allowed
    ):
        return 0
    credits = [max(w.credit(cut), _IMPLIED * (w.topic in needed | allowed)) for w in words]
    if any(
        w.is_missed(c) or (w.topic and not w.aside and not c)
        for w, c in zip(words, credits, strict=True)
    ):
        return 0
    return share(words, credits)


def _told(policy: Entity, fact: Fact, question: Question) -> DraftAnswer:
    """The site's sentence, which keeps the conditions that a bare number would lose."""
    quote, wording = squash(fact.evidence[0].quote), question.wording
    if quote and len(quote) <= MAX_ANSWER_LENGTH:
        told = replace(from_facts(quote, policy, [fact]), extractive=True)
    else:
        text = wording.reply("named", name=policy.name, value=spoken(fact.value, wording))
        told = from_facts(text, policy, [fact])
    return joined([told, *disagreement(policy, fact, wording)], "\n")
