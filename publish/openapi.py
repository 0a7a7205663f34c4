"""A site's actions as OpenAPI 3.1."""

import json

from ..core.actions import OfferedAction
from ..core.shape import Json
from .publication import Publication


def openapi(site: Publication) -> Json:
    schemas: Json = {}
    paths = {f"/actions/{a.name}": {"post": _operation(a, schemas)} for a in site.actions}
    return {
        "openapi": "3.1.0",
        "info": {"title": f"Actions of {site.links.slug}", "version": str(site.revision.number)},
        "servers": [{"url": site.links.to("").rstrip("/")}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def _operation(action: OfferedAction, schemas: Json) -> Json:
    def content(schema: Json) -> Json:
        moved = json.loads(json.dumps(schema).replace('"#/$defs/', '"#/components/schemas/'))
        schemas.update(moved.pop("$defs", {}))
        return {"application/json": {"schema": moved}}

    return {
        "operationId": action.name,
        "description": action.description,
        "requestBody": {"required": True, "content": content(action.input_schema)},
        "responses": {
            "200": {"description": "The result", "content": content(action.output_schema)},
            "default": {
                "description": "RFC 9457 problem details",
                "content": {"application/problem+json": {}},
            },
        },
    }
