"""Why a claim may be wrong. A doubtful claim is offered to the owner instead of being published."""

from enum import StrEnum


class Doubt(StrEnum):
    """Each value is the reason as the owner reads it."""

    NAME = "These words may not be its name."
    LONE_AMOUNT = "Nothing else on the page says that this amount is a price."


CLEARED_BY_AGREEMENT = frozenset({Doubt.LONE_AMOUNT})
"""Doubts that end when another page or method gives the same value in other words."""
