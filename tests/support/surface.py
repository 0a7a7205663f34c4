"""All that a program may rely on, as pairs of a place and something that it takes or gives."""

import inspect
from typing import get_type_hints

from pydantic import TypeAdapter

from agentlayer import AgentLayer
from agentlayer.api.mcp import library, resources
from agentlayer.core.access import LOCAL
from agentlayer.core.site import CrawlConfig
from agentlayer.core.values import FIELDS
from agentlayer.service.actions.action import Call, input_schema
from agentlayer.service.actions.registry import ACTIONS
from agentlayer.service.common.sites import open_site
from agentlayer.service.publishing.reads import SiteReader

NEEDS = "needs"
_WITHOUT_SCHEMAS = [
    *("context.json", "company.json", "products.json", "services.json", "policies.json"),
    *("faqs.json", "actions.json", "pages", "entities", "conflicts", "graph"),
]
_PINNED_ELSEWHERE = {*FIELDS, "value", "inputSchema"} - {"links", "facts"}


def surface(demo):
    parts = (_routes(demo), _files(demo), _fields(), _tools(), _resources(demo), _python())
    return {pair for part in parts for pair in part}


def _routes(demo):
    spec = demo.client.get("/openapi.json").json()
    shared = spec["components"]["schemas"]
    for path, operations in spec["paths"].items():
        for method, operation in operations.items():
            yield from ((f"{method.upper()} {path}", x) for x in _operation(operation, shared))


def _operation(operation, shared):
    yield f"operation {operation['operationId']}"
    for parameter in operation.get("parameters", ()):
        if parameter["in"] != "path":
            yield from _outline(parameter["in"], parameter["schema"], shared, parameter["name"])
            yield from [f"{NEEDS} {parameter['name']}"] if parameter["required"] else []
    for body in operation.get("requestBody", {}).get("content", {}).values():
        yield from _outline("takes", body["schema"], shared)
    for status, reply in operation["responses"].items():
        if status != "default":
            yield " ".join(["status", status, *sorted(reply.get("content", ()))])
            for content in reply.get("content", {}).values():
                yield from _outline("gives", content.get("schema", {}), shared)


def _files(demo):
    for name in _WITHOUT_SCHEMAS:
        yield from ((f"GET /ai/{{site}}/{name}", f"gives {key}") for key in _keys(demo.get(name)))


def _keys(data, path=""):
    if isinstance(data, list):
        for item in data:
            yield from _keys(item, f"{path}[]")
    elif isinstance(data, dict):
        for key, inner in data.items():
            yield f"{path}.{key}".lstrip(".")
            if key not in _PINNED_ELSEWHERE and (key != "facts" or isinstance(inner, list)):
                yield from _keys(inner, f"{path}.{key}")


def _fields():
    for name, field in FIELDS.items():
        schema = TypeAdapter(field.type).json_schema(mode="serialization")
        yield "fields of entities", f"holds {name}: {field.holds.name.lower()}"
        yield from (("fields of entities", x) for x in _outline("gives", schema, path=name))
    yield from (("a site's config", x) for x in _outline("takes", input_schema(CrawlConfig)))


def _tools():
    for name, action in ACTIONS.items():
        lines = [f"tier {action.tier}", *_outline("takes", action.input_schema)]
        lines += _outline("gives", action.output_schema)
        yield from ((f"action and MCP tool {name}", line) for line in lines)
    for tool in library.list_tools():
        yield from ((f"MCP tool {tool.name}", x) for x in _outline("takes", tool.input_schema))


def _resources(demo):
    site = SiteReader(Call(demo.runtime, LOCAL, open_site(demo.runtime, LOCAL, "site")), "")
    yield from (("MCP resources", resource.uri) for resource in resources.list_resources(site))
    yield "MCP resources", resources.entity_template(site).uri_template


def _python():
    for name, member in vars(AgentLayer).items():
        if name == "__init__" or not name.startswith("_"):
            yield "AgentLayer", name
            if inspect.isfunction(member):
                yield from ((f"AgentLayer.{name}", line) for line in _method(member))


def _method(method):
    _, *parameters = inspect.signature(method).parameters.values()
    for place, parameter in enumerate(parameters, 1):
        is_positional = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        yield f"takes {parameter.name}" + (f", in place {place}" if is_positional else "")
        if parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD:
            yield f"{NEEDS} {parameter.name}"
    result = TypeAdapter(get_type_hints(method)["return"])
    yield from _outline("gives", result.json_schema(by_alias=False, mode="serialization"))


def _outline(verb, schema, shared=None, path=""):
    """A line for each key, with its type, and for each word that it may hold."""
    shared = shared or schema.get("$defs", {})
    schema = shared.get(schema.get("$ref", "").rpartition("/")[2], {}) | schema
    for choice in schema.get("anyOf", ()):
        yield from _outline(verb, choice, shared, path)
    if path and schema.get("type") not in (None, "null", "array") and "properties" not in schema:
        yield f"{verb} {path}: {schema['type']}"
    yield from (f"{verb} {path} = {word}" for word in schema.get("enum", ()))
    if "items" in schema:
        yield from _outline(verb, schema["items"], shared, f"{path}[]")
    for key, inner in schema.get("properties", {}).items():
        place = f"{path}.{key}".lstrip(".")
        yield from list(_outline(verb, inner, shared, place)) or [f"{verb} {place}"]
        if verb == "takes" and key in schema.get("required", ()):
            yield f"{NEEDS} {place}"
