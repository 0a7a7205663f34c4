"""The report for a site's owner."""

from typing import Annotated

import typer
from typer import Argument, Option

from ....core.access import LOCAL
from ....core.errors import Clash, Unavailable
from ....core.paths import typed_path
from ....core.shape import known
from ..common import AsJson, Slug, open_runtime
from ..output import say, say_json

app = typer.Typer()


@app.command()
def report(
    site: Slug,
    file: Annotated[str, Argument(metavar="FILE", help="The HTML file to write.")],
    by: Annotated[
        str | None, Option(metavar="NAME", help="Who prepared it, if not AGENTLAYER_AGENCY_NAME.")
    ] = None,
    days: Annotated[
        int | None, Option(metavar="N", help="The period for questions and changes (30).")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace a file that is no report.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a report for the site's owner, as one HTML file."""
    from ....service.operations.report import ReportRequest, site_report
    from ...dashboard.report import is_report, report_html

    request = ReportRequest.parse(known({"by": by, "days": days}))
    html, path = report_html(site_report(open_runtime(), LOCAL, site, request)), typed_path(file)
    try:
        if path.is_file() and not force and not is_report(path):
            raise Clash(f"{path} is not a report. Choose another file, or replace it with --force.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(html, "utf-8")
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}.") from None
    if as_json:
        say_json({"file": str(path)})
    else:
        say(f"Wrote {path}. Open it in a browser to read or print it.")
