"""Managing sites: their settings, runs, pages and corrections."""

from typing import Literal
from urllib.parse import quote

from fastapi import Request, Response

from ....core.access import Scope
from ....core.corrections import CorrectionReport, NewCorrection
from ....core.page import PageList, PageRecord, SkippedPage
from ....core.shape import Json, known
from ....core.site import SiteDetails
from ....publish.listing import PAGE_SIZE, paged
from ....service import management
from ....service.changes.corrections import correct, list_corrections, undo_correction
from ....service.management import RunRequest, SiteChange
from ....service.sites import managed_site
from ..dependencies import KeyHolder, Offset, TheRuntime, base_url_of
from ..read_router import ReadRouter

router = ReadRouter(prefix="/api/v1/sites", tags=["management"])
_OF_A_RUN = ("status", "progress", "revision", "warning", "lastError", "lastRunAt", "nextRunAt")
_OF_A_PAGE = {"url", "type", "title", "checked_at", "missing", "reason"}


@router.get("")
def sites(request: Request, runtime: TheRuntime, caller: KeyHolder, offset: Offset = 0) -> Json:
    found = management.all_site_details(runtime, caller, offset, PAGE_SIZE + 1)
    link = f"{_url(request)}?offset={offset + PAGE_SIZE}"
    return paged("sites", found, SiteDetails.to_json, 0, lambda _: link)


@router.post("", status_code=201)
def new_site(
    request: Request, response: Response, runtime: TheRuntime, caller: KeyHolder, site: SiteChange
) -> Json:
    created = management.create_site(runtime, caller, site)
    response.headers["Location"] = f"{_url(request)}/{quote(created.slug)}"
    return created.to_json()


@router.get("/{site}")
def one_site(runtime: TheRuntime, caller: KeyHolder, site: str) -> Json:
    return management.site_details(runtime, caller, site).to_json()


@router.patch("/{site}")
def change_site(runtime: TheRuntime, caller: KeyHolder, site: str, change: SiteChange) -> Json:
    return management.update_site(runtime, caller, site, change).to_json()


@router.delete("/{site}", status_code=204)
def delete_site(runtime: TheRuntime, caller: KeyHolder, site: str) -> None:
    management.delete_site(runtime, caller, site)


@router.get("/{site}/pipeline")
def pipeline(runtime: TheRuntime, caller: KeyHolder, site: str) -> Json:
    return _of_the_run(management.site_details(runtime, caller, site))


@router.post("/{site}/pipeline", status_code=202)
def start_run(
    runtime: TheRuntime, caller: KeyHolder, site: str, run: RunRequest | None = None
) -> Json:
    return _of_the_run(management.start_run(runtime, caller, site, run or RunRequest()))


@router.get("/{site}/pages")
def site_pages(
    request: Request,
    runtime: TheRuntime,
    caller: KeyHolder,
    site: str,
    state: Literal["read", "skipped"] = "read",
    offset: Offset = 0,
) -> Json:
    own = managed_site(runtime, caller, site, Scope.READ)
    pages = runtime.snapshot(own).pages if own.revision else PageList()
    listed = pages.read if state == "read" else pages.skipped
    link = f"{_url(request)}?state={state}&offset="
    return paged("pages", listed, _page, offset, lambda end: f"{link}{end}")


@router.get("/{site}/corrections")
def corrections(
    request: Request, runtime: TheRuntime, caller: KeyHolder, site: str, offset: Offset = 0
) -> Json:
    found, link = list_corrections(runtime, caller, site), f"{_url(request)}?offset="
    return paged("corrections", found, CorrectionReport.to_json, offset, lambda n: f"{link}{n}")


@router.post("/{site}/corrections", status_code=201)
def new_correction(
    runtime: TheRuntime, caller: KeyHolder, site: str, correction: NewCorrection
) -> Json:
    return correct(runtime, caller, site, correction).to_json()


@router.delete("/{site}/corrections/{correction}", status_code=204)
def undo(runtime: TheRuntime, caller: KeyHolder, site: str, correction: str) -> None:
    undo_correction(runtime, caller, site, correction)


def _url(request: Request) -> str:
    return f"{base_url_of(request)}{quote(request.scope['path'])}"


def _of_the_run(site: SiteDetails) -> Json:
    details = site.to_json()
    return known({name: details.get(name) for name in _OF_A_RUN})


def _page(page: PageRecord | SkippedPage) -> Json:
    return page.model_dump(mode="json", include=_OF_A_PAGE, exclude_defaults=True)
