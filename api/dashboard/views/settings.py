"""A site's settings and webhooks, and deleting it."""

from datetime import timedelta

from babel.dates import format_timedelta
from starlette.responses import Response

from ....core.access import Tier
from ....core.errors import InvalidInput
from ....core.shape import Json
from ....core.webhooks import NewWebhook, Webhook
from ....service.actions.rules import action_settings
from ....service.operations.management import SiteChange, delete_site, update_site
from ....service.webhooks.subscriptions import (
    create_webhook,
    delete_webhook,
    delivery_log,
    list_webhooks,
)
from ..routing import page_router, redirect, submit
from ..site_view import OwnSite, SiteView
from ..visit import Visit

router = page_router("/sites/{slug}")
_INTERVAL_HOURS = (1, 6, 24, 7 * 24, 30 * 24)
_NUMBERS = ("maxPages", "maxDepth", "concurrency", "delayMs", "timeoutMs", "recrawlIntervalMs")


@router.get("/settings")
def settings(view: OwnSite) -> Response:
    return _page(view)


def _page(view: SiteView, created: Webhook | None = None) -> Response:
    acting, site, writes = view.visit.acting, view.site, view.visit.may("write")
    requests = (a.name for a in action_settings(*acting, site.slug) if a.min_tier != Tier.PUBLIC)
    intervals = {site.config.recrawl_interval_ms, *(h * 3_600_000 for h in _INTERVAL_HOURS)}
    return view.show(
        "settings",
        own_name=site.name,
        intervals={
            str(ms): format_timedelta(timedelta(milliseconds=ms), threshold=1, locale="en")
            for ms in sorted(intervals)
        },
        destinations=["default", *requests],
        created=created,
        webhooks=writes and [w for w in list_webhooks(*acting) if w.site in ("", site.slug)],
        deliveries=writes and delivery_log(*acting, slug=site.slug, limit=10),
    )


@router.post("/settings")
def save(view: OwnSite) -> Response:
    def act() -> Response:
        visit = view.visit
        wanted = {"name": visit.form.get("name", ""), "config": _config(visit)}
        change = SiteChange.parse(wanted | visit.filled("url", "visibility"))
        update_site(*visit.acting, view.site.slug, change)
        return view.go("settings", done="saved")

    return submit(view.visit, act, lambda: _page(view))


def _config(visit: Visit) -> Json:
    form = visit.form
    config: Json = visit.filled(*_NUMBERS, "render")
    for name in ("include", "exclude"):
        config[name] = [line.strip() for line in form.get(name, "").splitlines() if line.strip()]
    addresses = visit.filled(*(name for name in form if name.startswith("webhook.")))
    config["webhooks"] = {name.removeprefix("webhook."): url for name, url in addresses.items()}
    return config | ({"respectRobots": "respectRobots" in form} if visit.may("operator") else {})


@router.post("/webhooks")
def add_webhook(view: OwnSite) -> Response:
    def act() -> Response:
        wanted = view.visit.filled("url", "minSeverity") | {"site": view.site.slug}
        created = create_webhook(*view.visit.acting, NewWebhook.parse(wanted))
        view.visit.form = {}
        return _page(view, created)

    return submit(view.visit, act, lambda: _page(view))


@router.post("/webhooks/{webhook}/remove")
def remove_webhook(view: OwnSite, webhook: str) -> Response:
    delete_webhook(*view.visit.acting, webhook)
    return view.go("settings", done="removed")


@router.post("/delete")
def delete(view: OwnSite) -> Response:
    def act() -> Response:
        if view.visit.form.get("slug", "").lower() != view.site.slug:
            raise InvalidInput(f"To delete this site, type its slug: {view.site.slug}")
        delete_site(*view.visit.acting, view.site.slug)
        return redirect("/", "removed")

    return submit(view.visit, act, lambda: _page(view))
