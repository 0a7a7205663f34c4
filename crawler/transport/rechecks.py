"""How a page that an earlier run read is asked for again."""

from ..plan import CrawlPlan
from .browser import RENDERED_TYPE


def validators(plan: CrawlPlan, url: str) -> dict[str, str]:
    """Headers that let the site answer 304. A page that is due to be rendered gets none."""
    known, render = plan.known.get(url), plan.config.render
    if not known:
        return {}
    if render == "auto" and url in plan.earlier_survey.needs_javascript:
        return {}
    if render == "always" and "html" in known.record.content_type:
        return {}
    return {"If-None-Match": known.record.etag, "If-Modified-Since": known.record.last_modified}


def was_rendered(plan: CrawlPlan, url: str) -> bool:
    return url in plan.known and plan.known[url].record.content_type == RENDERED_TYPE
