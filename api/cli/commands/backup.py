"""The command that copies the data."""

from typing import Annotated

import typer

from ....core.clock import now
from ....core.paths import typed_path
from ..common import AsJson
from ..output import say, say_json

app = typer.Typer()


@app.command()
def backup(
    folder: Annotated[
        str | None,
        typer.Argument(metavar="FOLDER", help="A new folder; by default one named for the time."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a consistent copy of the data. The server may keep running."""
    from ....core.settings import Settings
    from ....service.operations.backup import back_up

    target = typed_path(folder or f"agentlayer-backup-{now():%Y%m%d-%H%M%S}").resolve()
    files = back_up(Settings.load(), target)
    if as_json:
        say_json({"folder": str(target), "files": files})
    else:
        say(f"Copied {', '.join(files)} to {target}.")
