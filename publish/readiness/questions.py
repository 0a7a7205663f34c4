"""The standard questions for each kind of business, and where a site answers them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ...core.claims import EntityType
from ...core.entities import Entity, Fact
from ...core.page import PageType
from ...core.readiness import Answerability, StandardQuestion
from ...core.values import CompanyLink, Limit
from .inspection import Inspection, Kind, stated

_MOST_OFFERS = 0.8

FindAnswer = Callable[[Inspection], str | None]
"""Gives the URL of the page that answers a question, or "" if none does.

None means that the site has a figure which was not understood, and which may be the answer.
"""


class _Question(NamedTuple):
    text: str
    find: FindAnswer
    page_type: PageType
    """Where sites usually answer it."""
    kinds: tuple[Kind, ...] = ()
    """The kinds of business that are asked. Empty means all."""
    needs_lexicon: bool = True
    """Its answer is recognised by the words of the site's language."""


def _first_url(facts: Iterable[Fact]) -> str:
    return next((fact.evidence[0].url for fact in facts), "")


def _company(*fields: str) -> FindAnswer:
    return lambda site: _first_url(site.company(*fields))


def _stated_for_most(offers: Sequence[Entity], *fields: str) -> str:
    urls = [url for offer in offers if (url := _first_url(stated(offer, *fields)))]
    return urls[0] if urls and len(urls) >= _MOST_OFFERS * len(offers) else ""


def _prices(offers: Callable[[Inspection], Sequence[Entity]]) -> FindAnswer:
    def find(site: Inspection) -> str | None:
        url = _stated_for_most(offers(site), "price", "priceNote")
        unpriced = (offer for offer in offers(site) if not stated(offer, "price", "priceNote"))
        return url or (None if site.shows_untyped_prices(unpriced) else "")

    return find


def _stock(site: Inspection) -> str:
    return _stated_for_most(site.products, "availability")


def _policy(kind: str) -> FindAnswer:
    return lambda site: policy.url if (policy := site.policy(kind)) else ""


def _limit(policy: str, *kinds: str) -> FindAnswer:
    def url_of(site: Inspection, *wanted: str) -> str:
        limits = stated(site.policy(policy), "limits")
        return _first_url(
            x for x in limits if isinstance(x.value, Limit) and x.value.kind in wanted
        )

    return lambda site: url_of(site, *kinds) or (None if url_of(site, "other") else "")


def _about(site: Inspection) -> str:
    pages = (page.url for page in site.pages if page.type is PageType.ABOUT)
    return _first_url(site.company("description")) or next(pages, "")


def _payment(site: Inspection) -> str:
    return next((url for url, traits in site.traits.items() if traits.names_payment), "")


def _cancelling(site: Inspection) -> str:
    """A cancellation policy, an FAQ on it, or a page of terms. A trial's length is not enough."""
    faqs = site.knowledge.of_type(EntityType.FAQ)
    topics = (fact for faq in faqs for fact in stated(faq, "topic"))
    return (
        _policy("cancellation")(site)
        or _first_url(fact for fact in topics if fact.value == "cancellation")
        or _first_url(stated(site.policy("terms"), "keyPoints"))
    )


def contact_url(site: Inspection) -> str:
    """The page with a booking link, else a contact form, else an e-mail address or a phone."""
    booking = (
        fact
        for fact in site.company("links")
        if isinstance(fact.value, CompanyLink) and fact.value.kind in ("booking", "quote")
    )
    forms = (page.url for page in site.pages if site.traits[page.url].has_contact_form)
    return _first_url(booking) or next(forms, "") or _first_url(site.company("emails", "phones"))


_SHOP, _CATALOGUE, _LOCAL = (Kind.SHOP,), (Kind.CATALOGUE,), (Kind.LOCAL,)
_PLANS, _SERVICES = (Kind.SUBSCRIPTION,), (Kind.SERVICES,)
_CONTACT, _POLICY, _PRICING = PageType.CONTACT, PageType.POLICY, PageType.PRICING
_DELIVERY_TIME = _limit("shipping", "delivery_time", "dispatch_time")
_QUESTIONS = (
    _Question("What does this business do?", _about, PageType.ABOUT, needs_lexicon=False),
    _Question("How do I reach a person?", _company("emails", "phones"), _CONTACT, (), False),
    _Question("Where is the business based?", _company("street", "city"), _CONTACT),
    _Question("What happens to my personal data?", _policy("privacy"), _POLICY),
    _Question(
        "What do the products cost?",
        _prices(lambda site: site.products),
        _PRICING,
        _SHOP + _CATALOGUE,
        needs_lexicon=False,
    ),
    _Question("Is it in stock?", _stock, PageType.LISTING, _SHOP),
    _Question(
        "What does delivery cost?", _limit("shipping", "fee", "free_threshold"), _POLICY, _SHOP
    ),
    _Question("How long does delivery take?", _DELIVERY_TIME, _POLICY, _SHOP),
    _Question("How long do I have to return it?", _limit("returns", "window"), _POLICY, _SHOP),
    _Question("How long is the warranty?", _limit("warranty", "duration"), _POLICY, _CATALOGUE),
    _Question("How can I pay?", _payment, _POLICY, _SHOP + _PLANS),
    _Question("What do the plans cost?", _prices(lambda site: site.plans), _PRICING, _PLANS),
    _Question("How do I cancel a plan?", _cancelling, _POLICY, _PLANS),
    _Question("What do the services cost?", _prices(lambda s: s.services), _PRICING, _SERVICES),
    _Question(
        "How do I book or get a quote?",
        contact_url,
        _CONTACT,
        _SERVICES + _LOCAL + _CATALOGUE,
        needs_lexicon=False,
    ),
    _Question("When are you open?", _company("hours", "hoursNotes"), _CONTACT, _LOCAL),
)


def answerability(site: Inspection) -> Answerability:
    """Ask the site the questions that fit its kinds of business."""

    def ask(question: _Question) -> StandardQuestion:
        if url := question.find(site):
            return StandardQuestion(question=question.text, answerable=True, url=url)
        is_unreadable = question.needs_lexicon and not site.has_lexicon
        is_in_doubt = url is None or question.find(site.with_doubts)
        is_unknown = is_unreadable or is_in_doubt or site.may_have_missed(question.page_type)
        return StandardQuestion(question=question.text, answerable=None if is_unknown else False)

    fitting = (q for q in _QUESTIONS if not q.kinds or set(q.kinds) & set(site.kinds))
    kinds = tuple(kind.value for kind in site.kinds)
    return Answerability(kinds=kinds, questions=tuple(map(ask, fitting)))
