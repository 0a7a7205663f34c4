"""What `analyse` and `rebuild` print when they end."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...core.shape import known
from ...core.site import CrawlCounts
from ...core.skips import Skip
from ...service.changes.feed import alerts_of_run
from ...service.common.runtime import Runtime
from ...service.common.sites import summary_of
from ...service.common.snapshot import Snapshot
from .output import say, say_json, say_prose

_SHOWN = 6
_ROUTINE = (Skip.NOT_A_PAGE, Skip.REDIRECT, Skip.TRACKING)
_ADVICE = {
    (Skip.OVER_BUDGET, Skip.TRANSLATION): "Raise --max-pages, or run again to read more pages.",
    (Skip.OUTSIDE,): "Start from a shorter address to read the pages outside this one's path.",
    (Skip.HASH_ROUTE,): "Pages behind #/ routes cannot be read: give each a path of its own.",
    (Skip.IMAGE, Skip.FRAME): "Put prices, menus and hours in the page as text, to have them read.",
    (Skip.TOO_DEEP,): "Raise --max-depth to follow longer chains of links.",
    (Skip.BOT_CHECK, "HTTP 403"): "Have the site's firewall let the user agent AgentLayer in.",
    ("HTTP 401",): "Put the site's password in AGENTLAYER_SITE_CREDENTIALS.",
    (Skip.ASKED_TO_WAIT, Skip.OVERLOADED, "HTTP 429"): "Run again later, with a higher --delay-ms.",
    (Skip.TIMED_OUT,): "Raise --timeout-ms for the slow pages.",
    (Skip.NOINDEX, Skip.NO_AI_INPUT): "If the site is yours, --ignore-robots reads every page.",
}


def report_run(runtime: Runtime, snapshot: Snapshot, as_json: bool) -> None:
    summary, revision = summary_of(runtime, snapshot.site), snapshot.revision
    survey, coverage = snapshot.pages.survey, revision.coverage
    skipped = Counter(page.reason for page in snapshot.pages.skipped)
    alerts, advice = alerts_of_run(runtime, snapshot), list(_advice(snapshot, skipped))
    if as_json:
        account = {
            "skipped": skipped,
            "traps": survey.traps,
            "notRendered": survey.not_rendered,
            "warning": revision.warning,
            "advice": advice,
        }
        say_json(summary.to_json() | known(account))
        return
    say(f"Published {summary.slug} ({summary.name}), revision {revision.number}.")
    by_interest = sorted(skipped.most_common(), key=lambda entry: entry[0] in _ROUTINE)
    crawl = revision.last_crawl or CrawlCounts(read=coverage.pages_read, kept=0, failed=0)
    grade = "provisional" if summary.provisional else f"grade {summary.grade}"
    lines = {
        "Warning": revision.warning,
        "Read": f"{crawl.read} of {coverage.pages_known} known pages",
        "Kept": crawl.kept and f"{crawl.kept} from earlier, which this run did not confirm",
        "Failed": crawl.failed and _some([page.url for page in snapshot.pages.failed], 3),
        "Skipped": _some([f"{reason} ({count})" for reason, count in by_interest]),
        "Cut off": _some(survey.traps, 3),
        "Scripts": survey.not_rendered and f"not run on {_some(survey.not_rendered, 3)}",
        "No text": _some(
            [f"{url} shows {media.url}" for url, media in survey.unread_media.items()], 3
        ),
        "Found": ", ".join(f"{name} ({n})" for name, n in Counter(revision.counts).most_common())
        or "no typed facts; search still works",
        "Review": revision.waiting and f"{revision.waiting} waiting for your decision",
        "Score": summary.grade and f"{summary.score:g} of 100, {grade}",
        "Changes": ", ".join(f"{count} {severity}" for severity, count in sorted(alerts.items())),
    }
    for label, text in lines.items():
        if text:
            say_prose(text, f"  {label:8} ")
    steps = [*advice[:3], f'agentlayer ask {summary.slug} "your question"']
    commands = {"review": revision.waiting, "changes": alerts, "pages": skipped, "score": True}
    steps += [f"agentlayer {name} {summary.slug}" for name, useful in commands.items() if useful]
    for number, step in enumerate(steps):
        say_prose(step, f"  {'' if number else 'Next':8} ")


def _advice(snapshot: Snapshot, skipped: Counter[str]) -> Iterator[str]:
    survey = snapshot.pages.survey
    if survey.render_problem:
        yield survey.render_problem
    elif survey.not_rendered and snapshot.site.config.render == "never":
        yield "Use --render auto for the pages that need JavaScript."
    for reasons, advice in _ADVICE.items():
        if any(skipped[reason] for reason in reasons):
            yield advice


def _some(items: Sequence[str], shown: int = _SHOWN) -> str:
    more = f", and {len(items) - shown} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + more
