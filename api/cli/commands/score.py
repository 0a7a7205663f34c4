"""The readiness score, and its use as a gate."""

from typing import Annotated

import typer

from ....core.errors import AgentLayerError, InvalidInput
from ....core.readiness import Readiness
from ..common import AsJson, Slug, local_call
from ..output import say, say_json, say_prose, say_table

app = typer.Typer()
_MARGIN = " " * 7
_FIXES_SHOWN = 5
_EXAMPLES_SHOWN = 3
_HISTORY_SHOWN = 10


@app.command()
def score(
    site: Slug,
    full: Annotated[
        bool, typer.Option("--full", help="Show every check and fix, with text to paste.")
    ] = False,
    minimum: Annotated[
        str, typer.Option("--min", metavar="N", help="Exit with 1 if the score is below N.")
    ] = "0",
    as_json: AsJson = False,
) -> None:
    """Score a site's readiness for agents, and rank the fixes."""
    from ....service.readiness.scores import readiness_of

    floor = _floor(minimum)
    call = local_call(site)
    readiness = readiness_of(call.runtime, call.snapshot, full=full)
    if as_json:
        say_json(readiness)
    else:
        say(f"{call.snapshot.revision.name}: {readiness.score:g} of 100, grade {readiness.grade}\n")
        if readiness.caveat:
            say(f"{readiness.caveat}\n")
        _say_pillars(readiness)
        if full:
            _say_details(readiness)
        _say_fixes(readiness, full)
    if readiness.score < floor:
        raise AgentLayerError(f"The score {readiness.score:g} is below {floor:g}.")


def _floor(typed: str) -> float:
    try:
        floor = float(typed.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        floor = -1
    if not 0 <= floor <= 100:
        raise InvalidInput(f"--min takes a number from 0 to 100, not {typed[:20]!r}.")
    return floor


def _say_pillars(readiness: Readiness) -> None:
    rows = ((pillar.name, f"{pillar.weight:.0%}", pillar.score) for pillar in readiness.pillars)
    say_table(("PILLAR", "WEIGHT", "SCORE"), rows)


def _say_details(readiness: Readiness) -> None:
    checks = (check for pillar in readiness.pillars for check in pillar.checks)
    say()
    say_table(
        ("CHECK", "RESULT", "EVIDENCE"),
        ((check.title, check.status.replace("_", " "), check.evidence.text) for check in checks),
    )
    verdicts = {True: "yes", False: "no", None: "could not check"}
    say()
    say_table(
        ("QUESTION", "ANSWERED", "WHERE"),
        ((q.question, verdicts[q.answerable], q.url) for q in readiness.answerability.questions),
    )
    say()
    say_table(
        ("READ AT", "REVISION", "SCORE"),
        ((s.as_of, s.revision, s.score) for s in readiness.history[-_HISTORY_SHOWN:]),
    )


def _say_fixes(readiness: Readiness, full: bool) -> None:
    say("\nWhat to fix, by the points it would add:" if readiness.fixes else "\nNothing to fix.")
    for fix in readiness.fixes if full else readiness.fixes[:_FIXES_SHOWN]:
        say()
        say_prose(f"{fix.title}. {fix.evidence.text}", f"{fix.points:+5.1f}  ")
        say_prose(fix.fix, _MARGIN)
        examples = fix.evidence.examples[: None if full else _EXAMPLES_SHOWN]
        for example in examples:
            say_prose(f"{example.url} {example.note}", f"{_MARGIN}- ")
        if more := len(fix.evidence.examples) + fix.evidence.more_examples - len(examples):
            say(f"{_MARGIN}and {more} more")
        for snippet in fix.snippets if full else ():
            say(f"\n{_MARGIN}To paste into {snippet.url}\n\n{snippet.text}")
            if snippet.note:
                say_prose(snippet.note, _MARGIN)
    if readiness.fixes and not full:
        say("\n--full shows every check and fix, with the text to paste.")
