"""A site's settings, and deleting it."""

from datetime import timedelta

from babel.dates import format_timedelta
from pydantic.alias_generators import to_snake
from starlette.responses import Response

from ....core.access import Tier
from ....core.errors import InvalidInput
from ....core.shape import Json
from ....service.actions.rules import action_settings
from ....service.operations.management import SiteChange, delete_site, update_site
from ..routing import page_router, redirect, submit
from ..site_view import OwnSite, SiteView

router = page_router("/sites/{slug}")
_INTERVAL_HOURS = (1, 6, 24, 7 * 24, 30 * 24)
_SITE_FIELDS = ("name", "url", "visibility", "publicUrl", "paused")
"""The other fields of the form are crawl settings."""
_SWITCHES = ("respectRobots", "paused")
_LISTS = ("include", "exclude")


@router.get("/settings")
def settings(view: OwnSite) -> Response:
    acting, site = view.visit.acting, view.site
    requests = (a.name for a in action_settings(*acting, site.slug) if a.min_tier != Tier.PUBLIC)
    destinations = ["default", *requests]
    intervals = {site.config.recrawl_interval_ms, *(h * 3_600_000 for h in _INTERVAL_HOURS)}
    return view.show(
        "settings",
        shown=_stored_values(view, destinations),
        intervals={
            str(ms): format_timedelta(timedelta(milliseconds=ms), threshold=1, locale="en")
            for ms in sorted(intervals)
        },
        destinations=destinations,
    )


def _stored_values(view: SiteView, destinations: list[str]) -> dict[str, str]:
    """Each field of the form, as the browser would send it back."""
    site = view.site
    config: Json = view.details.config
    values = {name: getattr(site, to_snake(name)) for name in _SITE_FIELDS} | config
    addresses = values.pop("webhooks")
    values |= {f"webhooks.{name}": addresses.get(name, "") for name in destinations}
    return {name: _as_text(value) for name, value in values.items()}


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else ""
    return "\n".join(value) if isinstance(value, list) else str(value)


@router.post("/settings")
def save(view: OwnSite) -> Response:
    def act() -> Response:
        if edits := view.visit.edits():
            update_site(*view.visit.acting, view.site.slug, _change(edits))
        return view.after_saving("settings", changed=bool(edits))

    return submit(view.visit, act, lambda: settings(view))


def _change(edits: dict[str, str]) -> SiteChange:
    change: Json = {"config": {}}
    for name, text in edits.items():
        value = bool(text) if name in _SWITCHES else text
        if name in _SITE_FIELDS:
            change[name] = value
        elif name in _LISTS:
            change["config"][name] = [line.strip() for line in text.splitlines() if line.strip()]
        elif name.startswith("webhooks."):
            change["config"].setdefault("webhooks", {})[name.removeprefix("webhooks.")] = text
        else:
            change["config"][name] = value
    return SiteChange.parse(change)


@router.post("/delete")
def delete(view: OwnSite) -> Response:
    def act() -> Response:
        if view.visit.form.get("slug", "").lower() != view.site.slug:
            raise InvalidInput(f"To delete this site, type its slug: {view.site.slug}")
        delete_site(*view.visit.acting, view.site.slug)
        return redirect("/", "removed")

    return submit(view.visit, act, lambda: settings(view))
