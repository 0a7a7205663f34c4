"""What agents read, what they asked in vain, and what that saved them."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from ...core.access import Caller, Scope
from ...core.analytics import AgentRequest, Analytics, Day, Tally, TokensSaved, Unanswered
from ...core.clock import now
from ...core.errors import InvalidInput
from ...core.site import Site
from ...publish.context import BYTES_PER_TOKEN
from ...search.index.terms import query_terms
from ..common.runtime import Runtime
from ..common.sites import managed_site

MAX_DAYS = 3650
MAX_ROWS = 100
_MAX_WORDINGS = 5000
_SAMPLED_PAGES = 10


def record_visit(
    runtime: Runtime,
    caller: Caller,
    site: Site,
    kind: Literal["file", "action"],
    name: str,
    size: int,
    unanswered: str = "",
) -> None:
    runtime.recorder.note(
        AgentRequest(site.id, now(), caller.user_agent, kind, name, size, unanswered)
    )


def site_analytics(runtime: Runtime, caller: Caller, slug: str, days: int = 30) -> Analytics:
    site = managed_site(runtime, caller, slug, Scope.READ)
    if not 1 <= days <= MAX_DAYS:
        raise InvalidInput(f"days: must be from 1 to {MAX_DAYS}")
    runtime.recorder.flush()
    traffic, since = runtime.store.traffic, now().date() - timedelta(days=days - 1)

    def tallies(column: str, **equal: str) -> tuple[Tally, ...]:
        rows = traffic.requests_by(column, site.id, since, **equal)
        return tuple(Tally(name=name, requests=count) for name, count in rows[:MAX_ROWS])

    by_day = sorted(traffic.requests_by("day", site.id, since))
    requests = sum(count for _, count in by_day)
    language = runtime.snapshot(site).revision.language if site.revision else ""
    return Analytics(
        unanswered=grouped(traffic.questions(site.id, since, _MAX_WORDINGS), language)[:MAX_ROWS],
        site=site.slug,
        since=since,
        requests=requests,
        agents=tallies("agent"),
        files=tallies("name", kind="file"),
        actions=tallies("name", kind="action"),
        days=tuple(Day(day=day, requests=count) for day, count in by_day),
        tokens_saved=_tokens_saved(runtime, site, requests, traffic.bytes_served(site.id, since)),
    )


def grouped(wordings: Iterable[tuple[str, int, datetime]], language: str) -> tuple[Unanswered, ...]:
    """Wordings with the same telling words are one question. The most asked must come first."""
    groups: dict[frozenset[str], list[tuple[str, int, datetime]]] = {}
    for wording in wordings:
        groups.setdefault(frozenset(query_terms(wording[0], language)), []).append(wording)
    questions = (
        Unanswered(
            question=group[0][0],
            count=sum(count for _, count, _ in group),
            last_asked=max(at for _, _, at in group),
            also_asked_as=tuple(text for text, _, _ in group[1:6]),
        )
        for group in groups.values()
    )
    return tuple(sorted(questions, key=lambda q: (q.count, q.last_asked), reverse=True))


def _tokens_saved(runtime: Runtime, site: Site, requests: int, served: int) -> TokensSaved | None:
    if not (requests and site.revision):
        return None
    pages, blobs = runtime.snapshot(site).pages.read, runtime.store.blobs(site)
    sample = pages[:: max(1, len(pages) // _SAMPLED_PAGES)]
    sizes = sorted(len(blobs.get(page.body_digest)) for page in sample)
    typical = sizes[len(sizes) // 2]
    return TokensSaved(
        estimate=max(0, requests * typical - served) // BYTES_PER_TOKEN,
        method=(
            f"An estimate. It assumes that each request replaced fetching one typical page "
            f"({typical} bytes), less the bytes served, at {BYTES_PER_TOKEN} bytes a token."
        ),
    )
