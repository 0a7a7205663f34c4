"""Where the start URL leads. Each origin on the way has its robots.txt read first."""

from contextlib import suppress
from typing import NamedTuple

from scrapy.http import Response

from ...core.errors import ConsentRefused, CrawlFailed, Unreadable
from ...core.skips import IF_YOURS, Skip
from ...core.urls import origin_of, path_of
from ..discovery.robots import Robots, fetch_robots
from ..judging.markers import read_markers, tree_within_limits
from ..limits import MAX_WAIT_SECONDS
from ..plan import CrawlPlan
from ..selection.scope import is_login
from ..selection.url_forms import without_noise
from ..transport.fetching import Chain, Fetcher, FetchFailed, page_of, redirect_target, request_for
from ..transport.pace import Pace
from ..transport.rechecks import validators


class Landing(NamedTuple):
    url: str
    response: Response
    robots: Robots
    passed: list[str]
    """The URLs that redirected to it."""


async def find_landing(plan: CrawlPlan, fetcher: Fetcher, pace: Pace) -> Landing:
    url, headers, chain = plan.url, {}, Chain(plan.url)
    passed: list[str] = []
    rules: dict[str, Robots] = {}
    try:
        while True:
            if (origin := origin_of(url)) not in rules:
                respected = plan.config.respect_robots
                rules[origin] = await fetch_robots(fetcher, origin, respected=respected)
            _require_consent(rules[origin], url)
            delay = rules[origin].crawl_delay
            pace.obey(delay if delay <= MAX_WAIT_SECONDS else 0)
            name = without_noise(url) if passed else url
            response = await fetcher.get(request_for(url, headers | validators(plan, name)))
            if not (target := redirect_target(response) or _refresh_target(response)):
                if delay > MAX_WAIT_SECONDS:
                    pace.stop(Skip.ASKED_TO_WAIT)
                return Landing(name, response, rules[origin], [u for u in passed if u != name])
            if is_login(path_of(target)) and not is_login(path_of(plan.url)):
                raise ConsentRefused(f"{plan.url} redirects to a login.")
            passed.append(url)
            url, headers = target, chain.step(response, target)
    except FetchFailed as error:
        raise CrawlFailed(f"Cannot reach {url}: {error}.") from None


def _require_consent(robots: Robots, url: str) -> None:
    if objection := robots.objection(url):
        how = "" if objection is Skip.ROBOTS else " (Content-Signal: ai-input=no)"
        raise ConsentRefused(f"robots.txt does not allow crawling {url}{how}. {IF_YOURS}")


def _refresh_target(response: Response) -> str:
    with suppress(Unreadable):  # reading the page will give the reason
        if response.status == 200:
            page = page_of(response.url, response)
            return read_markers(page, tree_within_limits(page)).refresh
    return ""
