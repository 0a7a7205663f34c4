"""Forms that show a refusal beside its control, and lead back to where they were."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlencode

from starlette.responses import RedirectResponse, Response

from ...core.errors import InvalidInput, NotFound
from ...service.corrections.batch import ItemRefused
from . import fact_words
from .messages import refusal
from .paths import site_path
from .site_view import SiteView


@dataclass(frozen=True)
class Fault:
    """Why a form was refused, and at which of its controls."""

    control: str
    message: str


def attempt(
    view: SiteView,
    act: Callable[[], Response],
    again: Callable[[Fault], Response],
    controls: Callable[[], Sequence[str]],
) -> Response:
    """`controls` names the control behind each item that `act` sends."""
    try:
        return act()
    except (InvalidInput, NotFound) as error:
        number, message = (
            (error.number, error.cause) if isinstance(error, ItemRefused) else (1, str(error))
        )
        named, _, rest = message.partition(": ")
        if f"_label.{named}" in view.visit.form:
            control, message = named, rest[:1].upper() + rest[1:]
        else:
            control = next(iter(controls()[number - 1 :]), "")
        view.visit.status = error.status
        return again(Fault(control, refusal(message, view.visit.form)))


def show(
    view: SiteView, tab: str, template: str, fault: Fault | None, **context: object
) -> Response:
    return view.show(tab, template, fault=fault, said=fact_words, **context)


def back_to(view: SiteView, *path: str, at: str = "", **query: str) -> Response:
    """`at` is the id of the element to scroll to."""
    wanted = urlencode({name: value for name, value in query.items() if value})
    url = site_path(view.site.slug, *path) + (wanted and f"?{wanted}") + (at and f"#{at}")
    return RedirectResponse(url, HTTPStatus.SEE_OTHER)
