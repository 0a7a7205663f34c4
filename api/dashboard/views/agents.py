"""What agents may do, trying it, what they did, and how to connect one."""

import json
from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from starlette.responses import Response, StreamingResponse

from ....core.analytics import Day
from ....core.claims import EntityType
from ....core.errors import InvalidInput
from ....core.shape import Json
from ....core.urls import origin_of
from ....publish.publication import Links
from ....service.access.analytics import site_analytics
from ....service.actions.action import Call
from ....service.actions.registry import offered_actions, perform
from ....service.actions.rules import RuleChange, action_settings, set_action_rule
from ....service.actions.submissions import list_submissions, submissions_csv
from ...rest.dependencies import base_url_of
from ..paging import ROWS, newest_part, whole_number
from ..routing import page_router, submit
from ..site_view import OwnSite, SiteView

_FIRST_ACTION = "answer_question"


class Argument(NamedTuple):
    name: str
    required: bool
    hint: str
    options: dict[str, str]
    is_list: bool
    example: str
    """The JSON to type, for a list of objects."""


def arguments_of(schema: Json) -> list[Argument]:
    def plain(part: Json) -> Json:
        inner = next((p for p in part.get("anyOf", ()) if p.get("type") != "null"), part)
        return schema.get("$defs", {}).get(inner.get("$ref", "").rpartition("/")[2], inner) | part

    def argument(name: str, own: Json) -> Argument:
        choices = ("true", "false") if own.get("type") == "boolean" else own.get("enum", ())
        is_list = own.get("type") == "array"
        needed = plain(own.get("items", {})).get("required", ())
        how = "Keys separated by commas, or JSON." if needed else "Separate them with commas."
        notes = [own.get("description", ""), how if is_list else ""]
        return Argument(
            name=name,
            required=name in schema.get("required", ()),
            hint=" ".join(notes).replace("`", "").strip(),
            options={"": "Any"} | {choice: choice for choice in choices} if choices else {},
            is_list=is_list,
            example=json.dumps([dict.fromkeys(needed, "…")], ensure_ascii=False) if needed else "",
        )

    return [argument(name, plain(own)) for name, own in schema.get("properties", {}).items()]


def values_of(arguments: list[Argument], form: Mapping[str, str]) -> Json:
    """Numbers and booleans stay text, which the action's own model reads."""
    return {a.name: _value(a, form[a.name]) for a in arguments if form.get(a.name)}


def _value(argument: Argument, typed: str) -> object:
    if not argument.is_list:
        return typed
    if not typed.startswith("["):
        entries = [entry.strip() for entry in typed.split(",") if entry.strip()]
        return [{"key": entry} for entry in entries] if argument.example else entries
    try:
        return json.loads(typed)
    except (ValueError, RecursionError):
        raise InvalidInput(f"{argument.name}: this is not valid JSON.") from None


router = page_router("/sites/{slug}")


@router.api_route("/playground", methods=["GET", "POST"])
def playground(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("playground")
    visit, snapshot = view.visit, view.snapshot
    actions = {action.name: action for action in offered_actions(visit.runtime, snapshot)}
    chosen = visit.query("action", _FIRST_ACTION)
    action = actions.get(chosen)
    arguments = arguments_of(action.input_schema) if action else []

    def show(reply: Json | None = None) -> Response:
        form = {"actions": actions, "chosen": chosen, "action": action, "arguments": arguments}
        return view.show("playground", reply=reply, example=_example_question(view), **form)

    def act() -> Response:
        values = values_of(arguments, visit.form)
        return show(perform(Call(*visit.acting, snapshot), chosen, values).to_json())

    return submit(visit, act, show) if visit.form else show()


def _example_question(view: SiteView) -> str:
    faqs = view.snapshot.knowledge.of_type(EntityType.FAQ)
    return faqs[0].name if faqs else "What is your phone number?"


@router.get("/actions")
def actions(view: OwnSite) -> Response:
    if not view.is_read:
        return view.waiting("actions")
    return view.show("actions", settings=action_settings(*view.visit.acting, view.site.slug))


@router.post("/actions/{action}")
def set_action(view: OwnSite, action: str) -> Response:
    def act() -> Response:
        wanted = view.visit.filled("tier") | {"enabled": "enabled" in view.visit.form}
        set_action_rule(*view.visit.acting, view.site.slug, action, RuleChange.parse(wanted))
        return view.go("actions", done="saved")

    return submit(view.visit, act, lambda: actions(view))


@router.get("/submissions")
def submissions(view: OwnSite) -> Response:
    visit = view.visit
    rows = list_submissions(*visit.acting, view.site.slug, ROWS + 1, visit.query("before") or None)
    return view.show("submissions", part=newest_part(visit, rows, lambda row: row.id))


@router.get("/submissions.csv")
def download(view: OwnSite) -> Response:
    lines = submissions_csv(*view.visit.acting, view.site.slug)
    saved_as = {"Content-Disposition": 'attachment; filename="submissions.csv"'}
    return StreamingResponse(lines, headers=saved_as, media_type="text/csv")


@router.get("/traffic")
def traffic(view: OwnSite) -> Response:
    count = whole_number(view.visit.query("days")) or 30
    analytics = site_analytics(*view.visit.acting, view.site.slug, count)
    requests = {day.day: day.requests for day in analytics.days}
    dates = (analytics.since + timedelta(days=n) for n in range(count))
    days = [Day(day=date, requests=requests.get(date, 0)) for date in dates]
    return view.show("traffic", analytics=analytics, days=days)


@router.get("/connect")
def connect(view: OwnSite) -> Response:
    links = Links(base_url_of(view.visit.request), view.site.slug)
    return view.show("connect", links=links, origin=origin_of(view.site.url))
