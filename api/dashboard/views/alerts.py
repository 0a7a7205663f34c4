"""A site's alerts: who gets them, test messages, and the log of deliveries."""

from starlette.responses import Response

from ....core.errors import Unavailable
from ....core.webhooks import NewWebhook, Webhook
from ....service.webhooks import subscriptions
from ..paging import part_of
from ..routing import once, page_router, submit
from ..site_view import OwnSite, SiteView

router = page_router("/sites/{slug}/alerts")
_MAX_DELIVERIES = 500


@router.get("")
def alerts(view: OwnSite) -> Response:
    return _page(view)


def _page(view: SiteView, created: Webhook | None = None) -> Response:
    visit, slug = view.visit, view.site.slug
    webhooks = subscriptions.list_webhooks(*visit.acting)
    deliveries = subscriptions.delivery_log(*visit.acting, slug=slug, limit=_MAX_DELIVERIES)
    return view.show(
        "alerts",
        created=created,
        webhooks=[webhook for webhook in webhooks if webhook.site in ("", slug)],
        has_relay=bool(visit.runtime.settings.smtp_url),
        part=part_of(visit, deliveries, view.path("alerts")),
    )


@router.post("")
def add_webhook(view: OwnSite) -> Response:
    visit = view.visit

    def act() -> Response:
        wanted = visit.filled("url", "minSeverity", "format")
        wanted["site"] = "" if visit.form.get("covers") == "all" else view.site.slug
        created = subscriptions.create_webhook(*visit.acting, NewWebhook.parse(wanted))
        visit.form = {}
        return _page(view, created)

    repeated = "This form was sent before, so the address was not added again."
    return submit(visit, once(visit, act, repeated), lambda: _page(view))


@router.post("/{webhook}/test")
def send_test(view: OwnSite, webhook: str) -> Response:
    def act() -> Response:
        attempt = subscriptions.send_test(*view.visit.acting, webhook)
        if not attempt.succeeded:
            raise Unavailable(f"The test message was not delivered: {attempt.problem}.")
        return view.go("alerts", done="tested")

    return submit(view.visit, act, lambda: _page(view))


@router.post("/{webhook}/remove")
def remove_webhook(view: OwnSite, webhook: str) -> Response:
    subscriptions.delete_webhook(*view.visit.acting, webhook)
    return view.go("alerts", done="removed")


@router.post("/deliveries/{delivery}/replay")
def replay(view: OwnSite, delivery: str) -> Response:
    def act() -> Response:
        subscriptions.replay_delivery(*view.visit.acting, delivery)
        return view.go("alerts", done="queued")

    return submit(view.visit, act, lambda: _page(view))
