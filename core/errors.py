"""Expected failures. The doors turn them into exit codes, problem details and `isError`."""

from collections.abc import Mapping, Sequence

from pydantic import ValidationError


class AgentLayerError(Exception):
    """A failure whose message tells the user the cause."""

    status = 500
    exit_code = 1


class InvalidInput(AgentLayerError):
    status = 422
    exit_code = 2

    @classmethod
    def of(cls, error: ValidationError, prefix: str = "") -> "InvalidInput":
        faults = (
            (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()
        )
        return cls("; ".join(f"{prefix}{at}: {why}" if at else why for at, why in faults))


class Denied(AgentLayerError):
    """The caller may not do this. `links` are the site's own pages to send a person to instead."""

    def __init__(self, message: str, links: Sequence[Mapping[str, str]] = ()) -> None:
        super().__init__(message)
        self.links = links


class Unauthenticated(Denied):
    """There is no key, or it is not valid."""

    status = 401


class Forbidden(Denied):
    status = 403


class NotFound(AgentLayerError):
    status = 404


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


class Unavailable(AgentLayerError):
    """Something that the product relies on, such as its database or its port, cannot be used."""

    status = 503
