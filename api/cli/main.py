"""The entry point: it gathers the commands, and turns expected errors into exit codes."""

import sys
from typing import Annotated

import typer

from ...core.errors import AgentLayerError
from ...core.product import VERSION
from ..discovery import modules_of
from . import commands
from .output import note

app = typer.Typer(
    name="agentlayer",
    help="Turn a website into quoted facts, context files and MCP tools for AI agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in modules_of(commands):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(VERSION)


def main() -> None:
    try:
        app(prog_name="agentlayer")
    except AgentLayerError as error:
        note(f"Error: {error}")
        sys.exit(error.exit_code)
