"""Recorded requests, for the site's owner: listing, exporting, resending and deleting them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from pydantic import Field

from ...core.access import Caller, Scope
from ...core.actions import Submission
from ...core.clock import rfc3339
from ...core.errors import Clash, NotFound
from ...core.printable import printable
from ...core.site import Site
from ...core.urls import slugify
from ...core.webhooks import Delivery, masked
from ..access.audit import audit
from ..common.runtime import Runtime
from ..common.sites import managed_site
from ..webhooks.messages import queue_submission

_BATCH_SIZE = 500
_ARGUMENTS = (
    *("name", "email", "phone", "company", "message"),
    *("service", "preferredTime", "deliveryAddress"),
)
# A spreadsheet that expects another separator begins a cell at a semicolon, a tab or a new line.
_FORMULA = re.compile(r"""(^|[;\t\r\n])([ "]*[=+\-@＝＋－＠])""")
_ALTERED_AS_A_NUMBER = re.compile(r"0[\d ./-]+|\d{12,}")


class SubmissionReport(Submission):
    sender: str = Field(description="The name of the key that sent it.")
    delivery: Delivery | None = Field(default=None, description="The latest, if it was sent on.")


def list_submissions(
    runtime: Runtime, caller: Caller, slug: str, limit: int = 200, before: str | None = None
) -> list[SubmissionReport]:
    """The newest first. `before` is the id of a submission."""
    site = managed_site(runtime, caller, slug, Scope.READ)
    found = runtime.store.submissions(site).newest(limit, before and _stored_id(before))
    return _reports(runtime, site, found)


def delete_submission(runtime: Runtime, caller: Caller, slug: str, submission_id: str) -> None:
    """Its deliveries go too, sent or not, because they hold the same personal details."""
    site, submission = _find(runtime, caller, slug, submission_id)
    with runtime.store.transaction():
        runtime.store.submissions(site).remove(submission)
        runtime.store.outbox.remove_of_submission(submission.id)
    audit(runtime, caller, "submission.deleted", site, target=submission.id)


def resend_submission(runtime: Runtime, caller: Caller, slug: str, submission_id: str) -> None:
    """Queue it for the address that the site has now, which may have been mended since."""
    site, submission = _find(runtime, caller, slug, submission_id)
    if not queue_submission(runtime, site, submission):
        raise Clash("The site has no address for submissions. Give it one in its settings.")
    audit(runtime, caller, "submission.resent", site, target=submission.id)


def submissions_csv(runtime: Runtime, caller: Caller, slug: str) -> Iterator[str]:
    site = managed_site(runtime, caller, slug, Scope.READ)
    audit(runtime, caller, "submissions.exported", site)
    return _lines(runtime, site)


def _stored_id(typed: str) -> str:
    return slugify(typed).replace("-", "_")


def _find(runtime: Runtime, caller: Caller, slug: str, typed_id: str) -> tuple[Site, Submission]:
    site = managed_site(runtime, caller, slug, Scope.WRITE)
    if submission := runtime.store.submissions(site).find(_stored_id(typed_id)):
        return site, submission
    raise NotFound("There is no submission with that id.")


def _reports(runtime: Runtime, site: Site, found: Sequence[Submission]) -> list[SubmissionReport]:
    senders = {key.actor: key.name or key.prefix for key in runtime.store.keys.of(site.org_id)}
    senders |= {"local": "this machine", "anonymous": "a caller with no key"}
    deliveries = runtime.store.outbox.of_submissions([submission.id for submission in found])

    def report(submission: Submission) -> SubmissionReport:
        delivery = deliveries.get(submission.id)
        return SubmissionReport(
            **dict(submission),
            sender=senders.get(submission.actor, "another organisation's key"),
            delivery=delivery and delivery.replace(url=masked(delivery.url)),
        )

    return list(map(report, found))


def _lines(runtime: Runtime, site: Site) -> Iterator[str]:
    headings = ("id", "at", "action", *_ARGUMENTS, "items", "actor", "sender", "delivery")
    # Without the BOM, Excel reads UTF-8 as the local code page.
    yield "\ufeff" + _csv([headings])
    stored = runtime.store.submissions(site)
    batch = stored.newest(_BATCH_SIZE)
    while batch:
        yield _csv(map(_row, _reports(runtime, site, batch)))
        batch = stored.newest(_BATCH_SIZE, before=batch[-1].id)


def _row(report: SubmissionReport) -> list[str]:
    cells = [report.id, rfc3339(report.at), report.action]
    cells += [report.arguments.get(name, "") for name in _ARGUMENTS]
    cells += ["\n".join(map(str, report.items)), report.actor, report.sender]
    cells.append(report.delivery.status if report.delivery else "")
    return list(map(_as_text, cells))


def _as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula, or strip of its zero."""
    cell = printable(cell)
    if _ALTERED_AS_A_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return _FORMULA.sub(r"\1'\2", cell)


def _csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()
