"""The Python API."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from ..core.access import LOCAL, Caller
from ..core.answers import Answer, SearchResults
from ..core.changes import ChangeFeed, ChangeQuery
from ..core.corrections import CorrectionReport, MadeCorrection, NewCorrection
from ..core.errors import AgentLayerError
from ..core.review import Decision, Merge, NewAnswer, NewEntity, ReviewItem
from ..core.settings import Settings
from ..core.shape import Json, known
from ..core.site import SiteSummary
from ..service.actions.action import Call
from ..service.actions.registry import perform
from ..service.changes.feed import site_changes
from ..service.common.runtime import Runtime
from ..service.common.sites import find_site, list_sites, open_site, summary_of
from ..service.common.snapshot import Snapshot
from ..service.corrections import additions, corrections
from ..service.corrections.decisions import decide
from ..service.corrections.review import review_items
from ..service.publishing.fresh_exports import refresh_exports

T = TypeVar("T")


class AgentLayer:
    """The product as a library. It shares its data and its settings with the command."""

    Error = AgentLayerError
    """What every method raises for an expected failure."""

    def __init__(self, home: str | Path | None = None) -> None:
        self._runtime = Runtime(Settings.load(**known({"home": home})))

    def analyse(
        self, url: str, *, slug: str | None = None, private: bool | None = None, **config: Any
    ) -> SiteSummary:
        """Crawl and publish a site. `config` takes crawl settings such as `max_pages`."""
        from ..service.pipeline.analyse import Analysis, analyse

        visibility = None if private is None else "private" if private else "public"
        request = {"url": url, "slug": slug, "visibility": visibility, "config": config}
        snapshot = _outside_any_loop(partial(analyse, self._runtime, Analysis.parse(request)))
        refresh_exports(self._runtime)
        return summary_of(self._runtime, snapshot.site)

    def sites(self) -> list[SiteSummary]:
        """Every site, private ones included."""
        return list_sites(self._runtime, LOCAL)

    def search(
        self, site: str, query: str, *, limit: int = 5, phrasings: Sequence[str] = ()
    ) -> SearchResults:
        """The best facts and passages of the site with this slug."""
        arguments = {"query": query, "limit": limit, "phrasings": phrasings}
        return self._perform(site, "search_site", arguments)

    def ask(self, site: str, question: str, *, phrasings: Sequence[str] = ()) -> Answer:
        """An answer with quotes. If `answered` is false, `closest` may still hold it."""
        return self._perform(
            site, "answer_question", {"question": question, "phrasings": phrasings}
        )

    def call(self, site: str, action: str, arguments: Mapping[str, Any] | None = None) -> Json:
        """Any action of the site, at the tier `restricted`. It takes and gives the API's JSON."""
        return self._perform(site, action, dict(arguments or {})).to_json()

    def changes(
        self, site: str, *, after: str | None = None, severity: str = "info", limit: int = 100
    ) -> ChangeFeed:
        """Changes of this severity or worse, oldest first. `after` is an earlier `cursor`."""
        query = ChangeQuery.parse(known({"after": after, "severity": severity, "limit": limit}))
        return site_changes(self._runtime, find_site(self._runtime, LOCAL, site), query)

    def review(self, site: str) -> list[ReviewItem]:
        """What waits for the owner, most useful first."""
        return review_items(self._runtime, LOCAL, site)

    def accept(
        self, site: str, *ids: str, kind: str | None = None, name: str = "", value: object = None
    ) -> list[CorrectionReport]:
        """Accept review items, or all of a kind. One may be mended, or a question answered."""
        wanted = {"decision": "accept", "ids": ids, "kind": kind, "name": name, "value": value}
        return self._publish(decide, site, [Decision.parse(wanted)])

    def reject(self, site: str, *ids: str, kind: str | None = None) -> list[CorrectionReport]:
        """Reject review items, or all of a kind."""
        wanted = {"decision": "reject", "ids": ids, "kind": kind}
        return self._publish(decide, site, [Decision.parse(wanted)])

    def dismiss(self, site: str, *ids: str) -> list[CorrectionReport]:
        """End conflicts whose values are all right."""
        wanted = Decision.parse({"decision": "dismiss", "ids": ids})
        return self._publish(decide, site, [wanted])

    def correct(
        self, site: str, entity: str, field: str = "", value: object = None, **how: object
    ) -> MadeCorrection:
        """Correct a fact. `how` takes `add`, `exact`, `reject`, `hide`, `url` and `quote`."""
        request = NewCorrection.parse({"entity": entity, "field": field, "value": value} | how)
        return self._publish(corrections.correct, site, request)

    def answer(self, site: str, question: str, answer: str) -> CorrectionReport:
        """Publish the owner's answer."""
        request = NewAnswer.parse({"question": question, "answer": answer})
        return self._publish(additions.publish_answers, site, [request])[0]

    def add(self, site: str, type: str, name: str, **fields: object) -> CorrectionReport:
        """Add a product, service, location or notice, with fields such as `price` or `street`."""
        source = {key: fields.pop(key) for key in ("url", "quote") if key in fields}
        if type.strip().lower() == "notice" and not fields:
            return self._publish(corrections.correct, site, NewCorrection.of_notice(name, **source))
        request = NewEntity.parse({"type": type, "name": name, "fields": fields} | source)
        return self._publish(additions.add_entities, site, [request])[0]

    def merge(self, site: str, entity: str, into: str) -> CorrectionReport:
        """Merge an offer into the one that it repeats."""
        request = Merge.parse({"entity": entity, "into": into})
        return self._publish(additions.merge_offers, site, [request])[0]

    def corrections(self, site: str) -> list[CorrectionReport]:
        """Every correction, addition and decision."""
        return corrections.list_corrections(self._runtime, LOCAL, site)

    def undo(self, site: str, *ids: str) -> list[CorrectionReport]:
        """Take corrections back."""
        return self._publish(corrections.undo_corrections, site, ids)

    def close(self) -> None:
        self._runtime.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _publish(self, change: Callable[[Runtime, Caller, str, Any], T], site: str, what: Any) -> T:
        """Make an owner's change, and write again any export that is kept fresh."""
        made = change(self._runtime, LOCAL, site, what)
        refresh_exports(self._runtime)
        return made

    def _perform(self, site: str, action: str, arguments: Json) -> Any:
        call = Call(self._runtime, LOCAL, open_site(self._runtime, LOCAL, site))
        return perform(call, action, arguments)


def _outside_any_loop(crawl: Callable[[], Snapshot]) -> Snapshot:
    """A crawl runs an event loop of its own, and a notebook's thread has one already."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as other_thread:
            return other_thread.submit(crawl).result()
    return crawl()
