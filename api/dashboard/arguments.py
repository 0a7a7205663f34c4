"""A form for any action, from its JSON Schema."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from ...core.errors import InvalidInput
from ...core.shape import Json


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
