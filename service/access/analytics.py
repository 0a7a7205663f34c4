"""What agents read, what they asked in vain, and what that saved them."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import islice
from typing import TYPE_CHECKING, Literal
from weakref import WeakKeyDictionary

from ...core.access import Caller, Scope
from ...core.analytics import AgentRequest, Analytics, Day, Tally, TokensSaved, Unanswered
from ...core.claims import EntityType, Method
from ...core.clock import now
from ...core.digest import digest
from ...core.errors import InvalidInput
from ...core.site import Site
from ...publish.publication import BYTES_PER_TOKEN
from ...search.index.terms import query_terms
from ..common.runtime import Runtime
from ..common.sites import managed_site

if TYPE_CHECKING:
    from ..common.snapshot import Snapshot

MAX_DAYS = 3650
MAX_ROWS = 100
_MAX_WORDINGS = 5000
_SAMPLED_PAGES = 10

_tried: "WeakKeyDictionary[Snapshot, dict[str, bool]]" = WeakKeyDictionary()


def record_visit(
    runtime: Runtime,
    caller: Caller,
    site: Site,
    kind: Literal["file", "action"],
    name: str,
    size: int,
    unanswered: str = "",
    unsure: bool = False,
) -> None:
    runtime.recorder.note(
        AgentRequest(site.id, now(), caller.user_agent, kind, name, size, unanswered, unsure)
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
    return Analytics(
        unanswered=open_questions(runtime, site, days),
        site=site.slug,
        since=since,
        requests=requests,
        agents=tallies("agent"),
        files=tallies("name", kind="file"),
        actions=tallies("name", kind="action"),
        days=tuple(Day(day=day, requests=count) for day, count in by_day),
        tokens_saved=_tokens_saved(runtime, site, requests, traffic.bytes_served(site.id, since)),
    )


def open_questions(runtime: Runtime, site: Site, days: int = 30) -> tuple[Unanswered, ...]:
    """What agents asked in vain, less what has since been answered or dismissed."""
    runtime.recorder.flush()
    since = now().date() - timedelta(days=days - 1)
    wordings = runtime.store.traffic.questions(site.id, since, _MAX_WORDINGS)
    if not wordings or not site.revision:
        return ()
    snapshot = runtime.snapshot(site)
    language = snapshot.revision.language
    corrections = runtime.store.corrections.of(site)
    dismissed = {correction.item for correction in corrections}
    changed_at = max([snapshot.revision.as_of, *(correction.at for correction in corrections)])
    answered = [
        set(query_terms(faq.name, language))
        for faq in snapshot.knowledge.of_type(EntityType.FAQ)
        if any(fact.evidence[0].method is Method.OWNER for fact in faq.facts_of("answer"))
    ]

    def is_open(asked: Unanswered) -> bool:
        terms = set(query_terms(asked.question, language))
        is_answered = any(terms <= own and bool(terms) == bool(own) for own in answered)
        return not is_answered and question_id(asked.question, language) not in dismissed

    return tuple(
        asked
        for asked in islice(filter(is_open, grouped(wordings, language)), MAX_ROWS)
        if asked.last_asked > changed_at or not _has_answer(snapshot, asked.question)
    )


def _has_answer(site: "Snapshot", question: str) -> bool:
    """Whether asking again would get an answer. It is tried once for each revision."""
    from ...search.answers.answering import Inquiry  # slow to import
    from ...search.ranking.corpus import Corpus

    tried = _tried.setdefault(site, {})
    if question not in tried:
        tried[question] = bool(Inquiry(Corpus(site.index, site.knowledge), question).answer)
    return tried[question]


def question_id(question: str, language: str) -> str:
    """The same for all the wordings that count as one question."""
    return digest(" ".join(["question", *sorted(set(query_terms(question, language)))]))[:10]


def grouped(wordings: Iterable[Unanswered], language: str) -> tuple[Unanswered, ...]:
    """Join wordings that have the same keywords into one question. Give the most asked first."""
    groups: dict[frozenset[str], list[Unanswered]] = {}
    for wording in wordings:
        groups.setdefault(frozenset(query_terms(wording.question, language)), []).append(wording)
    questions = (
        Unanswered(
            question=group[0].question,
            count=sum(wording.count for wording in group),
            unsure=sum(wording.unsure for wording in group),
            last_asked=max(wording.last_asked for wording in group),
            also_asked_as=tuple(wording.question for wording in group[1:6]),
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
