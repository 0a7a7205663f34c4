"""What most commands share. The service is imported late, so that `--help` is quick."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.access import LOCAL
from ...core.errors import AgentLayerError
from ...core.shape import known
from ...core.typed import ungrouped

if TYPE_CHECKING:
    from ...service.actions.action import Call
    from ...service.common.runtime import Runtime


_opened: list["Runtime"] = []


def whole_number(typed: str | int) -> int:
    """An option's parser, which takes 1000, 1,000 and 1.000 alike."""
    digits = str(ungrouped(typed)).strip()
    if not digits.isdecimal():
        raise typer.BadParameter("it must be a whole number, such as 1000.")
    return int(digits)


def not_blank(typed: str | None) -> str | None:
    """For an option whose absence means "no bound". A script's unset variable must not lift it."""
    if typed is not None and not typed.strip():
        raise typer.BadParameter("it is empty.")
    return typed and typed.strip()


def as_slug(typed: str | None) -> str | None:
    """An address stands for the slug that `analyse` makes of it."""
    from ...core.urls import slug_for, typed_url

    text = not_blank(typed)
    return slug_for(typed_url(text)) if text and ("." in text or ":" in text) else text


AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Slug = Annotated[
    str, typer.Argument(metavar="SITE", callback=as_slug, help="A slug that `list` shows.")
]


def open_runtime(**settings: object) -> "Runtime":
    from ...core.settings import Settings
    from ...service.common.runtime import Runtime

    runtime = Runtime(Settings.load(**known(settings)))
    _opened.append(runtime)
    return runtime


def refresh_exports() -> None:
    """After a command, write again any kept export that it has outdated."""
    while _opened:
        from ...service.publishing import fresh_exports

        with suppress(AgentLayerError):  # the command has reported a database that is down
            fresh_exports.refresh_exports(_opened.pop())


def local_call(slug: str) -> "Call":
    """A published site, opened by the operator."""
    from ...service.actions.action import Call
    from ...service.common.sites import open_site

    runtime = open_runtime()
    return Call(runtime, LOCAL, open_site(runtime, LOCAL, slug))
