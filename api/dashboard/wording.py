"""Template filters and labels that put values into words."""

import json
import re
from datetime import date, datetime
from urllib.parse import unquote, urlsplit

from babel.dates import format_timedelta
from markupsafe import Markup, escape
from pydantic import TypeAdapter, ValidationError

from ...core.access import Tier
from ...core.changes import Change
from ...core.claims import EntityType, Method
from ...core.clock import now
from ...core.destinations import MAILTO
from ...core.entities import Entity
from ...core.readiness import Readiness
from ...core.values import FIELDS, Limit, Money, value_text
from ...core.webhooks import masked
from ...language.text import shorten
from ...publish.alerts import REQUEST_NAMES

PLURALS = {
    EntityType.ORGANISATION: "Company",
    EntityType.PRODUCT: "Products",
    EntityType.SERVICE: "Services",
    EntityType.CATEGORY: "Categories",
    EntityType.POLICY: "Policies",
    EntityType.FAQ: "FAQs",
    EntityType.LOCATION: "Locations",
}
TONES = {
    EntityType.PRODUCT: "good",
    EntityType.SERVICE: "blue",
    EntityType.POLICY: "fair",
    EntityType.FAQ: "plum",
    EntityType.LOCATION: "blue",
}
METHODS = {
    Method.OWNER: "the owner's correction",
    Method.CATALOGUE: "from the shop's catalogue",
    Method.MARKUP: "from markup",
    Method.LABELLED: "a labelled value",
    Method.PROSE: "from the text",
    Method.MODEL: "found by a model",
}
TIERS = {
    Tier.PUBLIC: "Public: read facts",
    Tier.AUTHENTICATED: "Authenticated: send enquiries",
    Tier.RESTRICTED: "Restricted: request orders",
}
VISIBILITIES = {"public": "Anyone", "private": "Only your organisation's keys"}
REQUESTS = REQUEST_NAMES
SETTINGS = {
    "name": "Name",
    "url": "Address",
    "visibility": "Who may read it",
    "publicUrl": "Own domain",
    "paused": "Paused",
    "recrawlIntervalMs": "Read again every",
    "maxPages": "Most pages to read",
    "maxDepth": "Most links deep",
    "render": "Use a browser",
    "concurrency": "Requests at once",
    "delayMs": "Pause between requests (ms)",
    "timeoutMs": "Timeout (ms)",
    "include": "Only these paths",
    "exclude": "Never these paths",
    "respectRobots": "Obey robots.txt",
    "webhookFormat": "A webhook gets",
}
"""The label of each of a site's settings."""
SEVERITIES = {"critical": "Critical", "notable": "Notable or critical", "info": "Of any severity"}
FORMATS = {"json": "Signed JSON", "slack": "Slack", "email": "Email"}
WEBHOOK_FORMATS = {"json": "Signed JSON, for a program", "slack": "Plain words, for Slack"}
EVENTS = {
    "site.changed": "Changes",
    "crawl.failed": "Trouble reading the site",
    "submission.created": "A submission",
}
_ACRONYMS = {"faq": "FAQ", "sku": "SKU", "gtin": "GTIN"}


def words(name: str) -> str:
    """Such as "List price" for `listPrice` or `list_price`."""
    return _ACRONYMS.get(name) or re.sub("(?<=[a-z])(?=[A-Z])|_", " ", name).capitalize()


def number(value: float) -> str:
    return f"{value:,}".removesuffix(".0")


def ago(moment: datetime) -> str:
    gap = moment - now()
    if abs(gap.total_seconds()) < 60:
        return "in a moment" if gap.total_seconds() > 2 else "just now"
    return format_timedelta(gap, add_direction=True, locale="en")


def day(moment: date) -> str:
    return f"{moment.day} {moment:%b %Y}"


def exact_time(moment: datetime) -> str:
    return f"{day(moment)}, {moment:%H:%M} UTC"


def place(url: str, whole: bool = False) -> str:
    """A URL as people read it: its path, or with `whole` its host too."""
    parts = urlsplit(url)
    path = unquote(parts.path + (f"?{parts.query}" if parts.query else ""))
    return shorten(parts.netloc + path.rstrip("/") if whole or path in ("", "/") else path, 90)


def destination(url: str) -> str:
    return "an email address" if url == masked(MAILTO) else url.removeprefix(MAILTO)


def tone(score: float) -> str:
    return "good" if score >= 80 else "fair" if score >= 50 else "poor"


def gain(readiness: Readiness) -> float:
    """The points gained since the earliest score that can be compared with this one."""
    alike = [s for s in readiness.history if s.method == readiness.method and not s.provisional]
    return round(readiness.score - alike[0].score, 1) if alike and not readiness.provisional else 0


def shown(value: object, field: str = "") -> str:
    """A fact's value as text. It may be given as JSON, as events and corrections hold it."""
    if field == "availability":
        return words(str(value))
    if field in FIELDS:
        try:
            value = TypeAdapter(FIELDS[field].type).validate_python(value)
        except ValidationError:
            value = _several(value, field)
    if isinstance(value, Money):
        return re.sub(r"\d{4,}(?=\.\d\d)", lambda digits: f"{int(digits[0]):,}", str(value))
    return value_text(value) if isinstance(value, tuple) else str(_several(value, ""))


def _several(value: object, field: str) -> object:
    """A whole list or map, such as a week's hours, on one line."""
    if isinstance(value, dict):
        inner = (
            (name, shown(v, field if isinstance(v, list) else "")) for name, v in value.items()
        )
        return "; ".join(f"{name}: {text}" for name, text in inner)
    return "; ".join(shown(v, field) for v in value) if isinstance(value, list) else value


def address(place: Entity) -> str:
    fields = ("name", "street", "postalCode", "city", "region", "country")
    return ", ".join(dict.fromkeys(filter(None, map(place.text, fields))))


def limit(value: Limit) -> str:
    """Such as "Delivery time: 2–3 business days"."""
    return f"{words(value.kind)}:{str(value).removeprefix(value.kind)}"


def happening(change: Change) -> str:
    return f"{words(change.field or change.entity.partition('/')[0])} {change.type}"


def with_code(text: str) -> Markup:
    """Escaped text, in which backticks mark code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def pretty(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2)
