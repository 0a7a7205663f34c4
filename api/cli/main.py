"""The entry point: it runs one command, and turns expected errors into exit codes."""

import gc
import sys
from collections.abc import Sequence
from functools import partial
from io import TextIOWrapper
from typing import Annotated

import typer
from pydantic.alias_generators import to_snake

from ...core.errors import AgentLayerError, with_field_names
from ...core.process import collect_rarely
from .common import refresh_exports
from .menu import Menu
from .output import note, say

_TYPER_WAS_INTERRUPTED = 130

app = typer.Typer(
    name="agentlayer",
    cls=Menu,
    help="Turn a website into quoted facts, context files and MCP tools for AI agents.",
    epilog="Begin with `agentlayer demo`. Every command takes --json and --help.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "token_normalize_func": str.lower,
    },
)


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from ...core.product import VERSION

        say(VERSION)
        raise typer.Exit


def run(words: Sequence[str]) -> None:
    try:
        app(words, prog_name="agentlayer")
    except AgentLayerError as error:
        note(f"Error: {with_field_names(str(error), partial(_typed_flag, words))}")
        sys.exit(error.exit_code)
    except SystemExit as ended:
        if ended.code != _TYPER_WAS_INTERRUPTED:
            raise
        note("Interrupted. What was stored before is still whole.")
        sys.exit(1)
    finally:
        refresh_exports()


def _typed_flag(words: Sequence[str], field: str) -> str:
    """`--max-pages` for `maxPages`, and `--expires` for `expiresAt`, if the user typed it."""
    spelt_out = f"--{to_snake(field).replace('_', '-')}"
    flags = (word.partition("=")[0].lower() for word in words if word[2:3].isalpha())
    return next((flag for flag in flags if spelt_out.startswith(flag)), "")


def main() -> None:
    collect_rarely()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        run(sys.argv[1:])
    finally:
        gc.freeze()  # spares the search for garbage at the exit
