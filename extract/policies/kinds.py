"""The kinds of limit, the cue that gives each, and the setting in which a sentence is read."""

from typing import NamedTuple

from ...language.lexicon import Lexicon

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


class LimitKind(NamedTuple):
    policy: str
    """Empty for the policy of the page that says it."""
    kind: str


OTHER = LimitKind("", "other")
NOTICE = LimitKind("cancellation", "notice")
BOOKING_NOTICE = LimitKind("terms", "booking_notice")
REFUND = LimitKind("cancellation", "refund")
SURCHARGE = LimitKind("payment", "surcharge")
FREE_THRESHOLD = LimitKind("shipping", "free_threshold")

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
_CUED = (meaning for by_cue in MEANINGS.values() for meaning in by_cue.values())
_UNCUED = (BOOKING_NOTICE, REFUND, SURCHARGE, FREE_THRESHOLD)
LIMIT_KINDS = tuple(dict.fromkeys(meaning.kind for meaning in (*_CUED, *_UNCUED)))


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
    is_refunding: bool = False
    """What leads up to the sentence speaks of refunds, and not of charges."""
    column: str = ""
    """The head of the table's column that holds the figure."""
