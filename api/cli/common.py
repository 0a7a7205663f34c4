"""What most commands share. The service is imported late, so that `--help` is quick."""

from typing import TYPE_CHECKING, Annotated

import typer

from ...core.access import LOCAL

if TYPE_CHECKING:
    from ...service.actions.action import Call
    from ...service.runtime import Runtime

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Slug = Annotated[str, typer.Argument(metavar="SITE", help="The site's slug, as `list` shows it.")]


def open_runtime(**settings: object) -> "Runtime":
    from ...core.settings import Settings
    from ...service.runtime import Runtime

    return Runtime(Settings.load(**settings))


def local_call(slug: str) -> "Call":
    """A published site, opened by the operator."""
    from ...service.actions.action import Call
    from ...service.sites import open_site

    runtime = open_runtime()
    return Call(runtime, LOCAL, open_site(runtime, LOCAL, slug))
