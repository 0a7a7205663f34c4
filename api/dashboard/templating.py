"""The Jinja environment, with its filters, shared macros and static files."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader

from ...core.clock import now, rfc3339
from ...core.digest import digest
from ...core.site import SiteStatus
from ...language.text import sentences, shorten
from . import wording
from .messages import refusal, without_flags
from .paths import entity_path, site_path

_FILTERS = (
    digest,
    refusal,
    rfc3339,
    shorten,
    without_flags,
    wording.address,
    wording.ago,
    wording.day,
    wording.destination,
    wording.exact_time,
    wording.gain,
    wording.happening,
    wording.limit,
    wording.number,
    wording.place,
    wording.pretty,
    wording.shown,
    wording.tone,
    wording.with_code,
    wording.words,
)


@cache
def assets() -> dict[str, bytes]:
    folder = files("agentlayer.api.dashboard") / "static"
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@cache
def _asset_path(name: str) -> str:
    return f"/static/{name}?v={digest(assets()[name])[:8]}"


@cache
def environment() -> Environment:
    loader = PackageLoader("agentlayer.api.dashboard")
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.filters |= {function.__name__: function for function in _FILTERS}
    templates.filters["first_sentence"] = lambda text: sentences(text)[0]
    templates.filters["pair"] = lambda tally: (tally.name, tally.requests)
    templates.tests["web_url"] = lambda url: str(url).startswith(("https://", "http://"))
    templates.tests["past"] = lambda moment: moment <= now()
    templates.tests["busy"] = lambda site: site.status in (SiteStatus.QUEUED, SiteStatus.RUNNING)
    shared = {name: value for name, value in vars(wording).items() if name.isupper()}
    shared |= {"asset": _asset_path, "site_path": site_path, "entity_path": entity_path}
    macros = {"ui": "parts.html", "charts": "charts.html"}
    shared |= {name: templates.get_template(file).module for name, file in macros.items()}
    shared["icon"] = vars(templates.get_template("icons.html").module)["icon"]
    templates.globals.update(shared)
    return templates
