"""The limits of a policy: a return window, a delivery cost or time, a warranty's length."""

from dataclasses import replace

from ...core.claims import EntityType
from ...core.entities import Entity, Fact, Knowledge
from ...core.values import Limit
from ...language.text import squash
from ..finding import MAX_ANSWER_LENGTH, Finding, from_facts, joined
from ..index import Index
from ..passages import padded, share
from ..question import Question, Want
from .phrasing import disagreement, spoken

MIN_FIT = 0.5
_LISTED = 3
_TIE = 0.15
_TIME = {"hours", "days", "business_days", "weeks", "months", "years"}


def answer_about_policies(question: Question, index: Index, knowledge: Knowledge) -> Finding | None:
    """A policy's kind is also the name of its list of synonyms."""
    kinds = {word.topic for word in question.subject if not word.aside} & {
        policy.text("kind") for policy in knowledge.of_type(EntityType.POLICY)
    }
    words = [w for w in question.subject if not question.wording.lists("hints.policy", w.text)]
    fits: list[tuple[float, Entity, Fact]] = []
    for policy in knowledge.of_type(EntityType.POLICY):
        kind = policy.text("kind")
        for fact in policy.facts_of("limits") if kind in kinds else ():
            cut = padded(f"{fact.value} {fact.evidence[0].quote}", index.language)
            credits = [max(word.credit(cut), 0.8 * (word.topic == kind)) for word in words]
            lacks_name = any(w.exact and not c for w, c in zip(words, credits, strict=True))
            if _is_wanted(fact, question) and not lacks_name:
                fits.append((share(words, credits), policy, fact))
    fits.sort(key=lambda fit: -fit[0])
    if not fits or fits[0][0] < (MIN_FIT if question.want else 0.75):
        return None
    close = [(policy, fact) for fit, policy, fact in fits[:_LISTED] if fit >= fits[0][0] - _TIE]
    return joined(part for policy, fact in close for part in _told(policy, fact, question))


def _is_wanted(fact: Fact, question: Question) -> bool:
    is_time = isinstance(fact.value, Limit) and fact.value.unit in _TIME
    if question.want in (Want.DURATION, Want.DATE):
        return is_time
    if question.want in (Want.PRICE, Want.AMOUNT):
        return not is_time
    return not question.want and question.mentions("hints.policy")


def _told(policy: Entity, fact: Fact, question: Question) -> list[Finding]:
    """The site's sentence, which keeps the conditions that a bare number would lose."""
    quote = squash(fact.evidence[0].quote)
    if quote and len(quote) <= MAX_ANSWER_LENGTH and not fact.stated:
        told = replace(from_facts(quote, policy, [fact]), extractive=True)
    else:
        value = spoken(fact.value, question.wording)
        told = from_facts(
            question.wording.reply("named", name=policy.name, value=value), policy, [fact]
        )
    return [joined([told, *disagreement(policy, fact, question.wording)])]
