"""Managing sites: their settings, runs, pages and corrections."""

from datetime import datetime
from urllib.parse import quote

from fastapi import Request, Response
from pydantic import Field

from ....core.access import Scope
from ....core.corrections import CorrectionReport, MadeCorrection, NewCorrection
from ....core.page import PageList, PageType
from ....core.progress import Progress
from ....core.shape import Json, Shape
from ....core.site import SiteDetails, SiteStatus
from ....publish.publication import PAGE_SIZE
from ....service.common.sites import managed_site
from ....service.corrections import corrections
from ....service.operations import management
from ....service.operations.management import RunRequest, SiteChange
from ..dependencies import KeyHolder, PageState, ReadRouter, TheRuntime, base_url_of
from ..paging import Offset, page_from, page_shape

router = ReadRouter(prefix="/api/v1/sites", tags=["management"])


class Pipeline(Shape):
    """The part of a site's details that is about its runs."""

    status: SiteStatus
    progress: Progress | None = None
    revision: int = 0
    warning: str = ""
    last_error: str = ""
    last_run_at: datetime | None = None
    next_run_at: datetime | None = None


class CrawledPage(Shape):
    url: str
    type: PageType | None = None
    title: str = ""
    checked_at: datetime | None = None
    reason: str = Field(default="", description="Why it was skipped.")


@router.get("", response_model=page_shape("sites", SiteDetails))
def list_sites(
    request: Request, runtime: TheRuntime, caller: KeyHolder, offset: Offset = 0
) -> Json:
    rest = management.all_site_details(runtime, caller, offset, PAGE_SIZE + 1)
    return page_from(request, "sites", rest, offset)


@router.post("", status_code=201)
def create_site(
    request: Request, response: Response, runtime: TheRuntime, caller: KeyHolder, site: SiteChange
) -> SiteDetails:
    created = management.create_site(runtime, caller, site)
    response.headers["Location"] = f"{base_url_of(request)}{router.prefix}/{quote(created.slug)}"
    return created


@router.get("/{site}")
def get_site(runtime: TheRuntime, caller: KeyHolder, site: str) -> SiteDetails:
    return management.site_details(runtime, caller, site)


@router.patch("/{site}")
def update_site(
    runtime: TheRuntime, caller: KeyHolder, site: str, change: SiteChange
) -> SiteDetails:
    return management.update_site(runtime, caller, site, change)


@router.delete("/{site}", status_code=204)
def delete_site(runtime: TheRuntime, caller: KeyHolder, site: str) -> None:
    management.delete_site(runtime, caller, site)


@router.get("/{site}/pipeline", response_model=Pipeline)
def get_pipeline(runtime: TheRuntime, caller: KeyHolder, site: str) -> SiteDetails:
    return management.site_details(runtime, caller, site)


@router.post("/{site}/pipeline", status_code=202, response_model=Pipeline)
def start_run(
    runtime: TheRuntime, caller: KeyHolder, site: str, run: RunRequest | None = None
) -> SiteDetails:
    return management.start_run(runtime, caller, site, run or RunRequest())


@router.get("/{site}/pages", response_model=page_shape("pages", CrawledPage))
def list_crawled_pages(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    site: str,
    state: PageState = "read",
    offset: Offset = 0,
) -> Json:
    own = managed_site(runtime, caller, site, Scope.READ)
    pages = runtime.snapshot(own).pages if own.revision else PageList()
    listed = pages.read if state == "read" else pages.skipped
    return page_from(request, "pages", listed[offset:], offset)


@router.get("/{site}/corrections", response_model=page_shape("corrections", CorrectionReport))
def list_corrections(
    request: Request, runtime: TheRuntime, caller: KeyHolder, site: str, offset: Offset = 0
) -> Json:
    found = corrections.list_corrections(runtime, caller, site)
    return page_from(request, "corrections", found[offset:], offset)


@router.post("/{site}/corrections", status_code=201)
def create_correction(
    runtime: TheRuntime, caller: KeyHolder, site: str, correction: NewCorrection
) -> MadeCorrection:
    return corrections.correct(runtime, caller, site, correction)


@router.delete("/{site}/corrections/{correction}", status_code=204)
def undo_correction(runtime: TheRuntime, caller: KeyHolder, site: str, correction: str) -> None:
    corrections.undo_corrections(runtime, caller, site, [correction])
