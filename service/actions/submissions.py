"""Recorded requests, for the site's owner."""

import csv
import io
from collections.abc import Iterable, Iterator

from ...core.access import Caller, Scope
from ...core.actions import OrderedItem, Submission
from ...core.clock import rfc3339
from ...core.urls import slugify
from ...store.actions import Submissions
from ..access.audit import audit
from ..common.runtime import Runtime
from ..common.sites import managed_site

_BATCH_SIZE = 500
_ARGUMENTS = (
    *("name", "email", "phone", "company", "message"),
    *("service", "preferredTime", "deliveryAddress"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def list_submissions(
    runtime: Runtime, caller: Caller, slug: str, limit: int = 200, before: str | None = None
) -> list[Submission]:
    """The newest first. `before` is the id of a submission."""
    site = managed_site(runtime, caller, slug, Scope.READ)
    edge = before and slugify(before).replace("-", "_")
    return runtime.store.submissions(site).newest(limit, edge)


def submissions_csv(runtime: Runtime, caller: Caller, slug: str) -> Iterator[str]:
    site = managed_site(runtime, caller, slug, Scope.READ)
    audit(runtime, caller, "submissions.exported", site)
    return _lines(runtime.store.submissions(site))


def _lines(stored: Submissions) -> Iterator[str]:
    # Without the BOM, Excel reads UTF-8 as the local code page.
    yield "\ufeff" + _csv([("id", "at", "action", *_ARGUMENTS, "items", "actor")])
    batch = stored.newest(_BATCH_SIZE)
    while batch:
        yield _csv(map(_row, batch))
        batch = stored.newest(_BATCH_SIZE, before=batch[-1].id)


def _row(submission: Submission) -> list[str]:
    cells = [submission.id, rfc3339(submission.at), submission.action]
    cells += [submission.arguments.get(name, "") for name in _ARGUMENTS]
    cells += ["\n".join(map(_item_text, submission.items)), submission.actor]
    # A spreadsheet would run such a cell as a formula.
    return [f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell for cell in cells]


def _item_text(item: OrderedItem) -> str:
    notes = ", ".join(str(note) for note in (item.variant, item.sku, item.price) if note)
    return f"{item.quantity} × {item.name}" + (f" ({notes})" if notes else "")


def _csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()
