"""The audit log, with filters, and with names in place of ids."""

from collections.abc import Iterator
from typing import NamedTuple

from starlette.responses import Response

from ....core.access import AuditEntry
from ....core.shape import Json
from ....service.access.audit import audit_entries, audit_events
from ....service.access.keys import list_keys
from ....service.common.sites import managed_sites, summary_of
from ..paging import ROWS, newest_part, whole_number
from ..rendering import render
from ..routing import page_router
from ..visit import SignedIn
from ..wording import words

router = page_router()


class Detail(NamedTuple):
    name: str
    value: object
    before: object = None


@router.get("/audit")
def audit(visit: SignedIn) -> Response:
    wanted = {name: visit.query(name) or None for name in ("site", "event", "actor")}
    before = whole_number(visit.query("before")) or None
    entries = audit_entries(*visit.acting, ROWS + 1, before, **wanted)
    sites = (summary_of(visit.runtime, site) for site in managed_sites(*visit.acting))
    keys = list_keys(*visit.acting)
    actors = {key.actor: key.name or key.prefix for key in keys}
    return render(
        visit,
        "audit",
        part=newest_part(visit, entries, lambda entry: entry.id),
        actors=actors | {"local": "This machine", "anonymous": "No key"},
        targets={key.id: actors[key.actor] for key in keys},
        sites={site.slug: site.name or site.slug for site in sites},
        events={event: words(event.replace(".", " ")) for event in audit_events(*visit.acting)},
        details_of=details_of,
    )


def details_of(entry: AuditEntry) -> list[Detail]:
    """Each value that an entry holds, with the one that it replaced if that was logged."""
    details = dict(entry.details)
    before = dict(_flat(details.pop("before", {})))
    values = dict.fromkeys(before, "") | dict(_flat(details))
    return [Detail(name, value, before.get(name)) for name, value in values.items()]


def _flat(data: Json) -> Iterator[tuple[str, object]]:
    for name, value in data.items():
        if name in ("config", "arguments") and isinstance(value, dict):
            yield from _flat(value)
        else:
            yield name, value
