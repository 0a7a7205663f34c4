"""What a named product or plan includes, its specifications, and the company's own figures."""

from ...core.entities import Fact
from ..index.chunks import full_name
from ..index.terms import padded
from ..query.question import PROPERTIES, AnswerType, Question
from ..ranking.corpus import Corpus
from ..ranking.values import states
from .draft import DraftAnswer, from_facts, joined

_MAX_MATCHES = 3
_WANTS_OF_LABELS = (None, AnswerType.AMOUNT, AnswerType.YEAR, AnswerType.DATE)


def answer_about_details(question: Question, corpus: Corpus) -> DraftAnswer | None:
    """Its description, all of its features, or the lines that have all other keywords."""
    offers = corpus.named_offers(question)
    if len(offers) != 1 or question.want is AnswerType.PRICE:
        return None
    (offer,), language, want = offers, corpus.index.language, question.want
    name = full_name(offer, corpus.knowledge)
    own = padded(f"{name} {offer.text('sku')}", language)
    words = [
        word
        for word in (*question.subject, *(question.cues if want in PROPERTIES else ()))
        if not word.credit(own)
        and not question.is_vague(word)
        and not question.wording.lists("hints.features", word.text)
    ]

    def answers(fact: Fact) -> bool:
        line = _line(fact)
        has_words = all(word.credit(padded(line, language)) for word in words)
        return has_words and (not want or bool(states(want, line, language)))

    if words:
        facts = list(filter(answers, offer.facts_of("features") + offer.facts_of("specs")))
        facts = facts if len(facts) <= _MAX_MATCHES else []
    elif question.mentions("hints.features"):
        facts = offer.facts_of("features")
    else:  # "What is the FW10?"
        is_bare = all(w.credit(own) for w in question.words) and not question.mentions(
            "hints.where"
        )
        facts = offer.facts_of("description") if is_bare else []
    if not facts or (want and not words):
        return None
    first, *rest = facts
    parts = [from_facts(f"{name}: {_line(first)}", offer, [first])]
    return joined([*parts, *(from_facts(_line(fact), offer, [fact]) for fact in rest)], "; ")


def answer_by_label(question: Question, corpus: Corpus) -> DraftAnswer | None:
    """A fact of the company, such as "Employees: 18", whose label is all that is asked."""
    owner, language = corpus.knowledge.organisation, corpus.index.language
    if not owner or not question.subject or question.want not in _WANTS_OF_LABELS:
        return None
    for fact in owner.facts_of("facts"):
        label = padded(fact.part, language)
        is_specific = question.want or len(question.subject) > 1  # not "Who founded it?"
        if (
            is_specific
            and len(label.split()) <= len(question.subject)
            and all(word.credit(label) for word in question.subject)
        ):
            return from_facts(_line(fact), owner, [fact])
    return None


def _line(fact: Fact) -> str:
    return f"{fact.part}: {fact.value}" if fact.field in ("specs", "facts") else str(fact.value)
