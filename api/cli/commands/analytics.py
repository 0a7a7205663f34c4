"""The command that shows agents' traffic."""

from typing import Annotated

import typer

from ....core.access import LOCAL
from ..common import AsJson, Slug, open_runtime
from ..output import say, say_json, say_table

app = typer.Typer()


@app.command(rich_help_panel="Look at sites")
def analytics(
    site: Slug,
    days: Annotated[int, typer.Option(help="How far back to look.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Show what agents asked in vain, and what they read."""
    from ....service.access.analytics import site_analytics

    report = site_analytics(open_runtime(), LOCAL, site, days)
    if as_json:
        say_json(report)
        return
    if report.unanswered:
        say_table(("TIMES", "UNANSWERED"), ((q.count, q.question) for q in report.unanswered))
    else:
        say("No question went unanswered.")
    tables = {
        "AGENT": [(tally.requests, tally.name) for tally in report.agents],
        "FILE": [(tally.requests, tally.name) for tally in report.files],
        "ACTION": [(tally.requests, tally.name) for tally in report.actions],
        "DAY": [(day.requests, day.day) for day in report.days],
    }
    for heading, rows in tables.items():
        if rows:
            say()
            say_table(("REQUESTS", heading), rows)
    say(f"\nRequests since {report.since}: {report.requests}")
    if saved := report.tokens_saved:
        say(f"Tokens saved: about {saved.estimate:,}. {saved.method}")
