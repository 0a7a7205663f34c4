"""Printing. Results go to stdout; progress and errors go to stderr."""

import json
import shutil
import signal
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from ...core.clock import rfc3339
from ...core.printable import UNPRINTABLE, printable
from ...core.progress import OnProgress, Progress
from ...core.shape import Shape, compact_json


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    # A shell's background job ignores SIGINT, and asyncio then cannot cancel its tasks in order.
    on_sigint = signal.signal(signal.SIGINT, signal.default_int_handler)
    on_sigterm = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, on_sigint)
        signal.signal(signal.SIGTERM, on_sigterm)


def plain(text: object) -> str:
    """Without control and direction characters."""
    return printable(str(text))


def say(text: object = "") -> None:
    print(plain(text), flush=True)


def say_prose(text: str, lead: str = "") -> None:
    """On a terminal, wrapped between words and aligned after `lead`. URLs stay whole."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    wrapper = textwrap.TextWrapper(
        width, lead, " " * len(lead), break_long_words=False, break_on_hyphens=False
    )
    say(wrapper.fill(text))


def note(text: object) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def say_json(data: object) -> None:
    text = compact_json(data.to_json() if isinstance(data, Shape) else data)
    say(UNPRINTABLE.sub(lambda found: json.dumps(found[0])[1:-1], text))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns, never wrapped or cut, so that URLs can be copied and piped."""
    lines = [list(headings), *(list(map(_cell, row)) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        say("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return rfc3339(value)
    return "-" if value in (None, "") else " ".join(plain(value).split())


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """Around a run, which SIGTERM then stops as Ctrl-C does. Shown on a terminal only."""
    from rich import console, progress

    terminal = console.Console(stderr=True)
    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        console=terminal,
        transient=True,
        disable=not terminal.is_terminal,
    )
    task = bar.add_task("Starting", total=None)

    def show(step: Progress) -> None:
        bar.update(task, description=step.stage.title(), completed=step.done, total=step.total)

    with sigterm_as_ctrl_c(), bar:
        yield show
