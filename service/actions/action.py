"""How an action is declared. Its JSON Schema, OpenAPI operation and MCP tool derive from this."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from ...core.access import Caller, Tier
from ...core.actions import ActionEvidence
from ...core.entities import Entity
from ...core.errors import InvalidInput
from ...core.shape import Input, Json, Shape, known
from ...language.text import name_key
from ..common.runtime import Runtime
from ..common.snapshot import Snapshot


class _Plain(GenerateJsonSchema):
    """What is unknown is left out, so no field is null or has an empty default."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return known(super().default_schema(schema))

    # Titles would repeat the names of fields and classes, at a cost in the model's tokens.
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        return _untitled(super().model_schema(schema))


def input_schema(arguments: type[BaseModel]) -> Json:
    schema = arguments.model_json_schema(schema_generator=_Plain)
    return _inlined(schema, schema.pop("$defs", {}))


def output_schema(result: type[BaseModel]) -> Json:
    return result.model_json_schema(mode="serialization", schema_generator=_Plain)


def _untitled(schema: Json) -> Json:
    return {keyword: value for keyword, value in schema.items() if keyword != "title"}


def _inlined(part: Any, definitions: Json) -> Any:
    """Without references, which some MCP clients cannot follow."""
    if isinstance(part, list):
        return [_inlined(inner, definitions) for inner in part]
    if not isinstance(part, dict):
        return part
    whole = _untitled(definitions.get(part.get("$ref", "").rpartition("/")[2], {})) | part
    return {key: _inlined(inner, definitions) for key, inner in whole.items() if key != "$ref"}


Arguments = TypeVar("Arguments", bound=Input)


@dataclass(frozen=True)
class Call:
    """Who calls an action, and on which site."""

    runtime: Runtime
    caller: Caller
    snapshot: Snapshot


@dataclass(frozen=True)
class Action(Generic[Arguments]):
    name: str
    description: str
    """Our own words only. An agent trusts a tool's description, so crawled text stays out."""
    arguments: type[Arguments]
    result: type[Shape]
    run: Callable[[Call, Arguments], Shape]
    evidence: Callable[[Snapshot], list[ActionEvidence]]
    """A site offers the action only if this finds some."""
    tier: Tier = Tier.PUBLIC
    """The lowest that an owner may set."""
    writes: bool = False
    link_kinds: tuple[str, ...] = ()
    """The site's own links at which a person can do the same, best first."""

    @cached_property
    def input_schema(self) -> Json:
        return input_schema(self.arguments)

    @cached_property
    def output_schema(self) -> Json:
        return output_schema(self.result)

    def parse(self, sent: Json) -> Arguments:
        """Models often send null or "" for what they mean to leave out."""
        try:
            read = {name: self._listed(name, value) for name, value in sent.items()}
            return self.arguments.parse(known(read))
        except InvalidInput as error:
            names = ", ".join(self.input_schema["properties"]) or "no arguments"
            raise InvalidInput(f"{str(error).rstrip('.')}. `{self.name}` takes {names}.") from None

    def _listed(self, name: str, value: object) -> object:
        is_list = self.input_schema["properties"].get(name, {}).get("type") == "array"
        return as_list(value) if is_list else value


def as_list(value: object) -> object:
    """Some clients send a list as its JSON text, or a list of one as its only item."""
    if not isinstance(value, str) or not value.strip():
        return value
    if not value.lstrip().startswith("["):
        return [value]
    with suppress(ValueError, RecursionError):
        return json.loads(value)
    return value


class PagedResult(Shape):
    as_of: datetime
    next_offset: int | None = Field(default=None, description="There is more from this offset.")


def named(entities: Sequence[Entity], typed: str) -> list[Entity]:
    """Those with this key, or else with this SKU, GTIN or name. Several mean it is ambiguous."""
    key = typed.strip().lower()
    if exact := [e for e in entities if key in (e.key, e.key.partition("/")[2])]:
        return exact
    wanted = name_key(typed)
    return [
        entity
        for entity in entities
        if wanted
        and wanted in map(name_key, (entity.name, entity.text("sku"), entity.text("gtin")))
    ]
