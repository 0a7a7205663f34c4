"""What `analyse` and `rebuild` print when they end."""

from collections import Counter

from ...service.runtime import Runtime
from ...service.sites import summary_of
from ...service.snapshot import Snapshot
from .output import say, say_json


def report_run(runtime: Runtime, snapshot: Snapshot, as_json: bool) -> None:
    summary, revision = summary_of(runtime, snapshot.site), snapshot.revision
    skipped = Counter(page.reason for page in snapshot.pages.skipped)
    if as_json:
        say_json(summary.to_json() | ({"skipped": skipped} if skipped else {}))
        return
    say(f"Published {summary.slug} ({summary.name}), revision {revision.number}.")
    say(f"  Read     {revision.coverage.pages_read} of {revision.coverage.pages_known} known pages")
    if skipped:
        say(f"  Skipped  {_counted(skipped)}")
    say(f"  Found    {_counted(Counter(revision.counts)) or 'no typed facts; search still works'}")
    say(f'  Next     agentlayer ask {summary.slug} "your question"')


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.most_common(8))
