"""What holds for every route: the JSON conventions, HTTP's rules and the formats' specs."""

import re
from xml.etree import ElementTree

import pytest
from openapi_spec_validator import validate

from support.keys import bearer, make_key

ATOM = "{http://www.w3.org/2005/Atom}"
# Their keys are the site's own words or JSON Schema's, and a closed day is an empty list.
FREE_FORM = {"specs", "facts", "hours", "inputSchema", "config", "value"}


@pytest.fixture(scope="module")
def owner(demo):
    return bearer(make_key(demo, "operator"))


def departures(data, is_reply=True):
    if isinstance(data, list):
        for item in data:
            yield from departures(item, is_reply=False)
    elif isinstance(data, dict):
        for place, (key, value) in enumerate(data.items()):
            may_be_empty = key == "value" or (is_reply and place == 0)  # the list that it is for
            wrong = {
                "not camelCase": not re.fullmatch("[a-z]+([A-Z][a-z]+)*", key),
                "empty": value in (None, "", [], {}) and not may_be_empty,
                "not UTC": re.search("^at$|At$|asOf|Seen$", key) and not value.endswith("Z"),
                "relative": re.search("^url$|Url$", key) and not value.startswith("http"),
            }
            yield from (f"{key} is {what}" for what in wrong if wrong[what])
            if not (key in FREE_FORM and isinstance(value, dict)):
                yield from departures(value, is_reply=False)


def test_every_json_reply_keeps_the_conventions(demo, owner):
    paths = demo.client.get("/openapi.json").json()["paths"]
    reads = [path.replace("{site}", "site") for path in paths if "get" in paths[path]]
    replies = {
        path: demo.client.get(path, params={"q": "pump"}, headers=owner)
        for path in reads
        if "{" not in path
        and path not in ("/openapi.json", "/ai/site/openapi.json", "/domains/check")
    }
    in_json = {p: r.json() for p, r in replies.items() if "json" in r.headers["content-type"]}
    assert len(in_json) > 25 and all(reply.is_success for reply in replies.values())
    assert [(path, x) for path, data in in_json.items() for x in departures(data)] == []


@pytest.mark.parametrize("path", ["/openapi.json", "/ai/site/openapi.json"])
def test_openapi_is_valid_and_says_that_errors_are_problems(demo, path):
    spec = demo.client.get(path).json()
    validate(spec)
    operations = [operation for item in spec["paths"].values() for operation in item.values()]
    assert all("default" in o["responses"] and "422" not in o["responses"] for o in operations)
    assert len({operation["operationId"] for operation in operations}) == len(operations)


@pytest.mark.parametrize(
    ("messy", "clean"),
    [
        ("entities/?type=%20Product", "entities?type=product"),
        ("pages?state=Skipped&offset=", "pages?state=skipped"),
        ("changes?severity=&after=&since=", "changes"),
        ("search?q=pump&limit=&kind=", "search?q=pump"),
    ],
)
def test_a_messy_url_gives_the_same(demo, messy, clean):
    one, other = (demo.client.get(f"/ai/site/{x}", follow_redirects=False) for x in (messy, clean))
    assert (one.status_code, one.json()) == (200, other.json())


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "detail"),
    [
        ("GET", "/ai/nobody/context.json", None, 404, "There is no site 'nobody'."),
        ("GET", "/ai/site/entities/product/none", None, 404, "There is no entity"),
        ("GET", "/ai/site/prices.json", None, 404, "There is no such route. See http"),
        ("GET", "/ai/site/search", None, 422, "q: is required"),
        ("GET", "/ai/site/search?q=a&limit=0", None, 422, "limit: "),
        ("POST", "/api/v1/keys", '{"scopes": "read"}', 422, "scopes: must be a list"),
        ("POST", "/api/v1/keys", '{"nme": "a"}', 422, "nme: is not known"),
        ("POST", "/api/v1/keys", "[]", 422, "body: must be an object"),
        ("POST", "/api/v1/keys", '{"name', 400, "The body is not JSON"),
    ],
)
def test_errors_are_problem_details(demo, owner, method, path, body, status, detail):
    headers = owner | {"Content-Type": "application/json"}
    reply = demo.client.request(method, path, content=body, headers=headers)
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.status_code == reply.json()["status"] == status
    assert reply.json()["detail"].startswith(detail)


def test_a_wrong_method_is_told_every_right_one(demo, owner):
    reply = demo.client.put("/api/v1/sites/site", headers=owner)
    assert (reply.status_code, reply.headers["allow"]) == (405, "DELETE, GET, HEAD, PATCH")


def test_the_atom_feed_has_what_rfc_4287_requires(demo):
    reply = demo.client.get("/ai/site/changes.atom")
    feed = ElementTree.fromstring(reply.content)
    assert reply.headers["content-type"] == "application/atom+xml"
    assert all(
        feed.findtext(ATOM + tag) for tag in ("id", "title", "updated", f"author/{ATOM}name")
    )
    assert [link.get("rel") for link in feed.iter(f"{ATOM}link")] == ["self", "alternate"]


def test_the_list_of_public_sites_holds_nothing_of_the_owners(demo):
    (site,) = demo.client.get("/.well-known/ai-agent-layer").json()["sites"]
    assert set(site) == {"slug", "name", "url", "revision", "asOf", "links"}
    assert demo.client.get(site["links"]["context"]).json()["site"] == "site"
