"""The site that a request is about, and how to show one of its tabs."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends
from starlette.responses import Response

from ...core.access import Scope
from ...core.site import Site, SiteDetails
from ...service.common.sites import managed_site
from ...service.common.snapshot import Snapshot
from ...service.operations.management import RunRequest, site_details, start_run
from .paths import site_path
from .rendering import render
from .routing import redirect
from .visit import SignedIn, Visit


@dataclass(frozen=True)
class SiteView:
    visit: Visit
    details: SiteDetails
    site: Site

    @property
    def is_read(self) -> bool:
        return bool(self.details.revision)

    @property
    def snapshot(self) -> Snapshot:
        return self.visit.runtime.snapshot(self.site)

    def show(self, tab: str, template: str = "", /, **context: object) -> Response:
        frame = {"site": self.details, "tab": tab, "here": self.path()}
        return render(self.visit, f"site/{template or tab}", **frame, **context)

    def waiting(self, tab: str) -> Response:
        """The tab's placeholder, for a site that has not been read yet."""
        return self.show(tab, "frame")

    def after_saving(self, tab: str, *, changed: bool) -> Response:
        """Go back to the tab, and start a run if "Save and read again" sent its form."""
        if self.visit.form.get("_then") == "run":
            start_run(*self.visit.acting, self.site.slug, RunRequest())
        return self.go(tab, done="saved" if changed else "unchanged")

    def path(self, *rest: str) -> str:
        return site_path(self.site.slug, *rest)

    def go(self, *rest: str, done: str = "") -> Response:
        """Redirect to a page of this site. `done` names the notice to show there."""
        return redirect(self.path(*rest), done)


def _site_view(visit: SignedIn, slug: str) -> SiteView:
    # First, so that a run that ends meanwhile is still followed, and the page then reloaded.
    details = site_details(*visit.acting, slug)
    request = visit.request
    is_change = request.method == "POST" and not request.url.path.endswith("/playground")
    site = managed_site(*visit.acting, slug, Scope.WRITE if is_change else Scope.READ)
    return SiteView(visit, details, site)


OwnSite = Annotated[SiteView, Depends(_site_view)]
