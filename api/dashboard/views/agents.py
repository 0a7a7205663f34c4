"""What agents may do, and what they did."""

from collections import defaultdict
from datetime import timedelta

from starlette.responses import Response

from ....core.analytics import Day
from ....core.shape import Json
from ....service.access.analytics import site_analytics
from ....service.actions.rules import RuleChange, action_settings, set_action_rule
from ..paging import whole_number
from ..routing import page_router, submit
from ..site_view import OwnSite

router = page_router("/sites/{slug}")


@router.get("/actions")
def actions(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("actions")
    settings = action_settings(*view.visit.acting, view.site.slug)
    shown = {f"{action.name}.tier": action.tier for action in settings}
    shown |= {f"{action.name}.enabled": "on" if action.enabled else "" for action in settings}
    return view.show("actions", settings=settings, shown=shown)


@router.post("/actions")
def save_actions(view: OwnSite) -> Response:
    def act() -> Response:
        edits: dict[str, Json] = defaultdict(dict)
        for name, value in view.visit.edits().items():
            action, _, field = name.partition(".")
            edits[action][field] = bool(value) if field == "enabled" else value
        changes = {action: RuleChange.parse(edit) for action, edit in edits.items()}
        for action, change in changes.items():
            set_action_rule(*view.visit.acting, view.site.slug, action, change)
        return view.after_saving("actions", changed=bool(changes))

    return submit(view.visit, act, lambda: actions(view))


@router.get("/traffic")
def traffic(view: OwnSite) -> Response:
    count = whole_number(view.visit.query("days")) or 30
    analytics = site_analytics(*view.visit.acting, view.site.slug, count)
    requests = {day.day: day.requests for day in analytics.days}
    dates = (analytics.since + timedelta(days=n) for n in range(count))
    days = [Day(day=date, requests=requests.get(date, 0)) for date in dates]
    return view.show("traffic", analytics=analytics, days=days)
