"""The requests that agents have sent."""

from starlette.responses import Response, StreamingResponse

from ....service.actions import submissions
from ..paging import ROWS, newest_part
from ..routing import once, page_router, submit
from ..site_view import OwnSite

router = page_router("/sites/{slug}")


@router.get("/submissions")
def submission_list(view: OwnSite) -> Response:
    visit, before = view.visit, view.visit.query("before") or None
    rows = submissions.list_submissions(*visit.acting, view.site.slug, ROWS + 1, before)
    part = newest_part(visit, rows, lambda row: row.id, view.path("submissions"))
    return view.show("submissions", part=part)


@router.get("/submissions.csv")
def download(view: OwnSite) -> Response:
    lines = submissions.submissions_csv(*view.visit.acting, view.site.slug)
    saved_as = {"Content-Disposition": 'attachment; filename="submissions.csv"'}
    return StreamingResponse(lines, headers=saved_as, media_type="text/csv")


@router.post("/submissions/{submission}/resend")
def resend(view: OwnSite, submission: str) -> Response:
    def act() -> Response:
        submissions.resend_submission(*view.visit.acting, view.site.slug, submission)
        return view.go("submissions", done="queued")

    repeated = "This was already sent again."
    return submit(view.visit, once(view.visit, act, repeated), lambda: submission_list(view))


@router.post("/submissions/{submission}/delete")
def delete(view: OwnSite, submission: str) -> Response:
    submissions.delete_submission(*view.visit.acting, view.site.slug, submission)
    return view.go("submissions", done="removed")
