"""The report for a site's owner: one HTML file that loads nothing and runs no script."""

from pathlib import Path

from markupsafe import Markup

from ...core.claims import EntityType
from ...core.entities import Entity
from ...core.values import Limit
from ...publish.changes import headline
from ...publish.items import fields_of
from ...service.operations.report import Report
from .templating import assets, environment

_MARK = '<meta name="generator" content="Agent Layer report">'
_STYLE_SHEETS = ("base.css", "parts.css", "report.css")


def report_html(report: Report) -> str:
    knowledge = report.knowledge
    offers = knowledge.of_type(EntityType.PRODUCT, EntityType.SERVICE)
    return (
        environment()
        .get_template("report.html")
        .render(
            **vars(report),
            mark=Markup(_MARK),
            style=Markup("\n".join(assets()[name].decode() for name in _STYLE_SHEETS)),
            headline=headline,
            limits_of=_limits_of,
            company=knowledge.organisation,
            places=knowledge.of_type(EntityType.LOCATION),
            offers=sorted(offers, key=lambda offer: not offer.fact("price")),
            policies=knowledge.of_type(EntityType.POLICY),
            faqs=knowledge.of_type(EntityType.FAQ),
        )
    )


def _limits_of(policy: Entity) -> list[Limit]:
    """Those that agents are given, except any whose kind is unknown."""
    limits = fields_of(policy).get("limits", ())
    return [Limit.model_validate(limit) for limit in limits if limit["kind"] != "other"]


def is_report(path: Path) -> bool:
    """Whether the file is an earlier report, or empty, so that replacing it loses nothing."""
    with path.open("rb") as file:
        start = file.read(1000)
    return not start or _MARK.encode() in start
