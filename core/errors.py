"""Expected failures. The doors turn them into exit codes, problem details and `isError`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

MAX_MESSAGE_LENGTH = 2000
_PLAIN_FAULTS = {
    "missing": "is required",
    "extra_forbidden": "is not known",
    "tuple_type": "must be a list",
    "list_type": "must be a list",
    "dict_type": "must be an object",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
}
"""For Pydantic's faults whose own messages speak of Python's types and classes."""
_FAULTY_FIELD = re.compile(r"(?:^|(?<=; ))(?:config\.)?([a-z]\w*)(?:\.\d+)?(?=: )")


class AgentLayerError(Exception):
    """A failure whose message tells the user the cause."""

    status = 500
    exit_code = 1


class InvalidInput(AgentLayerError):
    status = 422
    exit_code = 2

    @classmethod
    def of(cls, error: ValidationError) -> "InvalidInput":
        return cls.of_faults(error.errors())

    @classmethod
    def of_faults(cls, faults: Iterable[Mapping[str, Any]]) -> "InvalidInput":
        def told(fault: Mapping[str, Any]) -> str:
            place = ".".join(map(str, fault["loc"]))
            cause = _PLAIN_FAULTS.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
            if fault["type"].endswith("too_short") and fault["ctx"]["min_length"] == 1:
                cause = "must not be empty"
            return f"{place}: {cause}" if place else cause

        return cls("; ".join(map(told, faults)))


class Denied(AgentLayerError):
    """The caller may not do this.

    `links` are the site's own pages to send a person to instead. `tier` is one that would do.
    """

    def __init__(
        self, message: str, links: Sequence[Mapping[str, str]] = (), tier: str = ""
    ) -> None:
        super().__init__(message)
        self.links, self.tier = links, tier


class Unauthenticated(Denied):
    """There is no key, or it is not valid."""

    status = 401


class Forbidden(Denied):
    status = 403


class NotFound(AgentLayerError):
    status = 404


class UnknownTool(NotFound):
    """No tool or action of this name is on offer."""


class Clash(AgentLayerError):
    """The request contradicts what is stored, or another process got there first."""

    status = 409


class Gone(AgentLayerError):
    """It was there once, and is no longer kept."""

    status = 410


class Unreadable(AgentLayerError):
    """One page or file cannot be read. That never fails a run."""

    status = 422


class CrawlFailed(AgentLayerError):
    status = 502


class ConsentRefused(CrawlFailed):
    """The site says that it does not want to be read, or it is behind a login."""


class Unavailable(AgentLayerError):
    """Something that the product relies on, such as its database or its port, cannot be used."""

    status = 503


def public_message(error: Exception) -> str:
    """What a remote caller may be told."""
    if not isinstance(error, AgentLayerError):
        return "Something went wrong. The server's log has the cause."
    # It may repeat input that UTF-8 cannot hold, such as half a surrogate pair.
    return str(error)[:MAX_MESSAGE_LENGTH].encode(errors="replace").decode()


def with_field_names(message: str, name_of: Callable[[str], str]) -> str:
    """`name_of` gets `maxPages` for "config.maxPages: …", and gives "" to leave it."""
    return _FAULTY_FIELD.sub(lambda field: name_of(field[1]) or field[0], message)
