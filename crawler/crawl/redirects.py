"""Redirects inside a site. Every hop must pass the scope and robots.txt, as a link would."""

from dataclasses import replace

from scrapy.http import Response

from ...core.skips import Skip
from ..plan import CrawlPlan, FetchResult, Outcome
from ..selection.picker import Picker
from ..selection.priority import CandidateUrl
from ..selection.scope import CrawlScope
from ..selection.url_forms import without_noise
from ..selection.url_registry import UrlRegistry
from ..selection.visit_log import VisitLog
from ..transport.fetching import Chain, Fetcher, FetchFailed, Stopped, redirect_target, request_for
from ..transport.rechecks import validators


class Redirects:
    def __init__(
        self,
        plan: CrawlPlan,
        scope: CrawlScope,
        registry: UrlRegistry,
        picker: Picker,
        visit_log: VisitLog,
        fetcher: Fetcher,
    ) -> None:
        self._plan, self._scope, self._fetcher = plan, scope, fetcher
        self._registry, self._picker, self._visit_log = registry, picker, visit_log

    async def follow(
        self, candidate: CandidateUrl, reply: Response | FetchFailed
    ) -> tuple[CandidateUrl, Response | None]:
        """The page at the end, and its reply. With no reply, the visit log has the reason."""
        chain, passed = Chain(candidate.url), {candidate.url: candidate}
        try:
            if isinstance(reply, FetchFailed):
                raise reply
            while target := redirect_target(reply):
                own = self._scope.own_spelling(target)
                name = without_noise(own)
                reason = Skip.REDIRECT if reply.status in (301, 308) else Skip.TEMPORARY_REDIRECT
                visit = self._checked(FetchResult(Outcome.MOVED, reason, name))
                self._visit_log.settle(candidate.url, visit)
                if visit.reason != reason or self._registry.refusal(name):
                    return candidate, None
                # One page of a site may insist on https or `www` when the others do not.
                address = target if name in passed else own
                onward = passed.get(name) or self._registry.claim(
                    name, candidate.depth, candidate.group
                )
                self._registry.join(candidate, name)
                if not onward:
                    return candidate, None
                candidate = passed[name] = onward
                self._visit_log.settle(name, FetchResult(Outcome.NOT_VISITED, Skip.REDIRECT))
                headers = chain.step(reply, address) | validators(self._plan, name)
                reply = await self._fetcher.get(request_for(address, headers))
        except FetchFailed as error:
            outcome = Outcome.NOT_VISITED if isinstance(error, Stopped) else Outcome.FAILED
            self._visit_log.settle(candidate.url, FetchResult(outcome, str(error)))
            return candidate, None
        return candidate, reply

    def queue(self, candidate: CandidateUrl, visit: FetchResult) -> None:
        """Queues the target of a `meta` refresh or a script, whose page has cost a download."""
        target = without_noise(self._scope.own_spelling(visit.target))
        self._visit_log.settle(candidate.url, self._checked(replace(visit, target=target)))
        if onward := self._registry.offer(
            target, candidate.depth, candidate.url, group=candidate.group
        ):
            self._registry.join(candidate, onward.url)
            onward.worth = max(onward.worth, candidate.worth)
            onward.from_home |= candidate.from_home
            self._picker.gave_no_page(candidate.url)
            self._picker.queue(onward)

    def _checked(self, visit: FetchResult) -> FetchResult:
        if not self._scope.holds(visit.target):
            if visit.reason == Skip.REDIRECT:
                return replace(visit, reason=Skip.OFF_SITE)
            return FetchResult(Outcome.FAILED, Skip.OFF_SITE)
        refusal = self._registry.refusal(visit.target)
        if refusal is Skip.SIDE_EFFECT:
            return FetchResult(Outcome.FAILED, Skip.LOGIN)
        if refusal:
            self._visit_log.note(visit.target, FetchResult(Outcome.WITHHELD, refusal))
        return visit
