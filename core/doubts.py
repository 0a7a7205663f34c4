"""Why a claim may be wrong. A doubtful claim is offered to the owner instead of being published."""

from enum import StrEnum


class Doubt(StrEnum):
    """Each value is the reason as the owner reads it."""

    NAME = "These words may not be its name."
    LONE_AMOUNT = "Nothing else on the page says that this amount is a price."
    CONTACT = "The text around it does not say that this is the business's own."
    PART_ADDRESS = "It has no postcode, so it may be a landmark or an area served."
    WHOSE_HOURS = "These may be the hours of one service, event or other place."
    DEFAULT_HOURS = "Only the markup gives these hours, and they are a plug-in's default."
    LIMIT = "The sentence may not be one of the business's terms."


CLEARED_BY_AGREEMENT = frozenset({Doubt.LONE_AMOUNT})
"""Doubts that end when another page or method gives the same value in other words."""
