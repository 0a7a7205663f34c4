"""How an action is declared. Its JSON Schema, OpenAPI operation and MCP tool derive from this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from ...core.access import Caller, Tier
from ...core.actions import ActionEvidence
from ...core.shape import Input, Json, Shape
from ..runtime import Runtime
from ..snapshot import Snapshot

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
        schema = self.arguments.model_json_schema()
        return _inlined(schema, schema.pop("$defs", {}))

    @cached_property
    def output_schema(self) -> Json:
        return self.result.model_json_schema(mode="serialization")


def _inlined(part: Any, definitions: Json) -> Any:
    """Without references, which some MCP clients cannot follow."""
    if isinstance(part, list):
        return [_inlined(inner, definitions) for inner in part]
    if not isinstance(part, dict):
        return part
    named = definitions.get(part.get("$ref", "").rpartition("/")[2], {})
    # A default of None means "left out", and is no value of the field's own type.
    kept = ((k, v) for k, v in (named | part).items() if k != "$ref" and v is not None)
    return {k: _inlined(v, definitions) for k, v in kept}
